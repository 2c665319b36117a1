#pragma once

#include <memory>

#include "formats/stored_games/game_query.hpp"
#include "operations/reachability_cache.hpp"
#include "operations/serve_options.hpp"
#include "operations/trainer.hpp"
#include "selection/layered_book.hpp"
#include "web/server/external_book_pool.hpp"
#include "web/server/import_monitor.hpp"

namespace bookctl {

/// Gives concurrent requests access to the served books. Each request reopens them, so it sees all changes by
/// other processes, and no file stays open between requests.
class BookProvider {
public:
    /// Throws `book::Error` if a book or the model cannot be opened.
    explicit BookProvider(ServeOptions options);

    [[nodiscard]] const BookPaths& book_paths() const noexcept { return options_.book_paths; }
    /// The settings from the command line, which a request can override.
    [[nodiscard]] const book::Settings& settings() const noexcept { return options_.settings; }
    [[nodiscard]] bool is_read_only() const noexcept { return options_.read_only || layers_.front().pool; }
    [[nodiscard]] ReachabilityCache& reachability_cache() noexcept { return reachability_cache_; }
    [[nodiscard]] formats::GameCache& game_cache() noexcept { return game_cache_; }
    [[nodiscard]] Trainer& trainer() noexcept { return *trainer_; }
    [[nodiscard]] ImportMonitor& import_monitor() noexcept { return import_monitor_; }
    /// Whether the book stored its games when the server started. It opens no file, so it cannot fail.
    [[nodiscard]] bool stored_games_at_startup() const noexcept { return stored_games_at_startup_; }
    /// The provider of the reference book for coverage; null if there is none.
    [[nodiscard]] BookProvider* reference_provider() const noexcept { return reference_provider_.get(); }
    /// Null if there is none.
    [[nodiscard]] const MoveSource* model() const noexcept { return model_.get(); }

    /// Opens all layers for reading and holds a snapshot of them for its lifetime.
    class ReadSession {
    public:
        explicit ReadSession(BookProvider& provider);
        ReadSession(const ReadSession&) = delete;
        ReadSession& operator=(const ReadSession&) = delete;
        ~ReadSession();

        [[nodiscard]] book::LayeredBook& layered_book() noexcept { return layered_book_; }
        /// Returns an opaque string that changes whenever any layer changes.
        [[nodiscard]] std::string get_revision();
        /// Like `get_revision`, but a review or a cached evaluation does not change it.
        [[nodiscard]] std::string get_moves_revision();

    private:
        book::Store open_layer(std::size_t layer_index);

        BookProvider* provider_;
        /// For each layer, read before it was opened.
        std::vector<std::string> file_versions_;
        book::LayeredBook layered_book_;
        std::optional<book::LayeredBook::ReadScope> read_scope_;
    };

private:
    struct Layer {
        std::filesystem::path path;
        std::unique_ptr<ExternalBookPool> pool;  ///< Null for a book in the native format.
    };

    ServeOptions options_;
    std::unique_ptr<const MoveSource> model_;
    std::vector<Layer> layers_;  ///< The top layer is first.
    ReachabilityCache reachability_cache_;
    formats::GameCache game_cache_;
    bool stored_games_at_startup_ = false;
    std::unique_ptr<Trainer> trainer_;
    ImportMonitor import_monitor_;
    std::unique_ptr<BookProvider> reference_provider_;
};

}  // namespace bookctl
