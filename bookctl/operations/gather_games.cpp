#include "operations/gather_games.hpp"

#include "formats/split/split.hpp"
#include "operations/open_book.hpp"

namespace bookctl {
namespace {

void erase_counted_moves(const std::filesystem::path& book_path, book::PositionMoveSet& moves) {
    book::Store store(book_path, book::Store::Access::read);
    const book::Snapshot snapshot(store);
    std::erase_if(moves, [&](const auto& position_move) {
        const std::vector<book::MoveEntry> entries = store.get_entries(position_move.first);
        const book::MoveEntry* entry = find_move(entries, position_move.second);
        return entry != nullptr && entry->counts.games() > 0;
    });
}

}  // namespace

GatherResult gather_games(const GatherOptions& options) {
    book::Store store = open_book(options.path, book::Store::Access::create);
    GatherResult result;
    formats::ImportOptions import_options = options.import;
    import_options.unique_move_filter = [&](book::PositionMoveSet& moves) {
        result.needs_other_parts = !moves.empty() && options.other_part_paths.empty();
        for (const std::filesystem::path& path : options.other_part_paths) erase_counted_moves(path, moves);
    };
    result.report = gather_part(store, options.split_files, options.part_index, import_options);
    return result;
}

}  // namespace bookctl
