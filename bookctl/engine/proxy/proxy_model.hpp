#pragma once

#include <functional>
#include <memory>

#include "engine/move_source.hpp"
#include "engine/proxy/proxy_options.hpp"
#include "engine/proxy/proxy_response.hpp"
#include "selection/selection.hpp"

namespace bookctl {

/// Returns null if `path` is empty. Throws `book::Error` if the model cannot be loaded.
using ModelOpener = std::function<std::unique_ptr<const MoveSource>(
    const std::filesystem::path& path, std::optional<int> elo, const WarningCallback&)>;

/// Samples the proxy's moves from a move-prediction model.
class ProxyModel {
public:
    explicit ProxyModel(ModelOpener opener) : opener_(std::move(opener)) {}

    /// Applies `options`. If it throws, the previous model stays.
    void configure(const ProxyModelOptions& options, const WarningCallback& on_warning);
    /// Reseeds the move selection, randomly if `seed` is nullopt.
    void set_seed(std::optional<std::uint64_t> seed);
    [[nodiscard]] bool is_loaded() const noexcept { return source_ != nullptr; }

    /// Samples among the legal moves `candidates`, which must not be empty. The model must be loaded.
    ProxyResponse pick_move(const book::Game& game, std::span<const book::Move> candidates);

private:
    ModelOpener opener_;
    ProxyModelOptions options_;
    std::unique_ptr<const MoveSource> source_;
    book::Rng rng_;
};

}  // namespace bookctl
