#include "operations/get_book_info.hpp"

#include "formats/stored_games/game_query.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

BookInfo get_book_info(const std::filesystem::path& path) {
    book::LayeredBook layered_book(open_book(path, book::Store::Access::read));
    return {.format_version = layered_book.top().get_format_version(),
            .file_size = std::filesystem::file_size(path),
            .statistics = compute_statistics(layered_book.top()),
            .settings = layered_book.resolve_settings({}),
            .stores_games = formats::stores_games(layered_book)};
}

}  // namespace bookctl
