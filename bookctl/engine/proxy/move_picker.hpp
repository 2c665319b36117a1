#pragma once

#include "engine/proxy/proxy_book.hpp"
#include "engine/proxy/proxy_model.hpp"

namespace bookctl {

/// Decides whether the book, the model or the engine answers a `go` command.
struct MovePicker {
    ProxyBook& proxy_book;
    ProxyModel& model;
    const UciProxyOptions& options;

    /// Returns nullopt if the engine is to search `game`, which requires that there is one. `is_game_move` is
    /// false for analysis, which bypasses the book.
    [[nodiscard]] std::optional<ProxyResponse> pick_response(const book::Game& game, const uci::Go& go,
                                                             bool is_game_move) const;

private:
    /// Whether `game` is within `ProxyModelOptions::plies` of the end of the book, or of the first move.
    [[nodiscard]] bool is_within_model_plies(const book::Game& game) const;
};

}  // namespace bookctl
