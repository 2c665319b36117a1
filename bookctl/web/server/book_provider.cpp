#include "web/server/book_provider.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "operations/create_book.hpp"
#include "platform/file_version.hpp"

namespace bookctl {

BookProvider::BookProvider(ServeOptions options)
    : options_(std::move(options)), model_(open_model(options_.model)) {
    const auto add_layer = [this](const std::filesystem::path& path) {
        layers_.push_back(
            {path, needs_conversion(path) ? std::make_unique<ExternalBookPool>(path) : nullptr});
    };
    // Opened first, so that an error in its path creates no book.
    if (options_.reference_path)
        reference_provider_ =
            std::make_unique<BookProvider>(ServeOptions{.book_paths = {*options_.reference_path}});
    if (options_.create_if_missing) create_empty_book(book_paths().path);
    add_layer(book_paths().path);
    std::ranges::for_each(book_paths().lower_layer_paths, add_layer);
    trainer_ = std::make_unique<Trainer>(is_read_only() ? std::nullopt : std::optional(book_paths().path));
    ReadSession session(*this);  // Reports an unreadable book at startup.
    stored_games_at_startup_ = formats::stores_games(session.layered_book());
}

BookProvider::ReadSession::ReadSession(BookProvider& provider)
    : provider_(&provider), layered_book_(open_layer(0)) {
    for (std::size_t i = 1; i < provider.layers_.size(); ++i) layered_book_.add_lower_layer(open_layer(i));
    read_scope_.emplace(layered_book_);
}

BookProvider::ReadSession::~ReadSession() {
    read_scope_.reset();
    for (std::size_t i = 0; i < file_versions_.size(); ++i) {
        if (const auto& pool = provider_->layers_[i].pool)
            pool->release(std::move(layered_book_.layers()[i]), file_versions_[i]);
    }
}

book::Store BookProvider::ReadSession::open_layer(std::size_t layer_index) {
    const auto& [path, pool] = provider_->layers_[layer_index];
    file_versions_.push_back(platform::get_file_version(path));
    return pool ? pool->acquire(file_versions_.back()) : open_book(path, book::Store::Access::read);
}

std::string BookProvider::ReadSession::get_revision() {
    std::string revision;
    for (std::size_t i = 0; i < file_versions_.size(); ++i) {
        // Both parts are needed: timestamps are coarse, and a replacement file may have the same metadata.
        const book::BookMetadata metadata = layered_book_.layers()[i].get_metadata();
        revision += fmt::format("{}.{}.{}.{};", file_versions_[i], metadata.last_log_id,
                                metadata.moves_revision, metadata.learning_revision);
    }
    return revision;
}

std::string BookProvider::ReadSession::get_moves_revision() {
    std::string revision;
    for (std::size_t i = 0; i < file_versions_.size(); ++i) {
        book::Store& store = layered_book_.layers()[i];
        const book::BookMetadata metadata = store.get_metadata();
        const book::ContentIds ids = store.get_content_ids();
        // A converted external book has no content ids.
        revision += provider_->layers_[i].pool
                        ? file_versions_[i] + ";"
                        : fmt::format("{}.{}.{}.{}.{};", ids.book, ids.moves, metadata.last_log_id,
                                      metadata.moves_revision, metadata.learning_revision);
    }
    return revision;
}

}  // namespace bookctl
