#include "editing/merging.hpp"

#include <algorithm>
#include <ranges>

#include "book/error.hpp"
#include "editing/merge_learned_games.hpp"
#include "editing/unfinished_games.hpp"
#include "learning/learning_batch.hpp"
#include "selection/weights_setting.hpp"
#include "storage/game_ratings.hpp"
#include "storage/table_merge.hpp"
#include "storage/undo.hpp"

namespace book {
namespace {

template <Table... kTables>
void merge_partition(Transaction& transaction, LayeredBook& inputs, KeyPartition partition) {
    (merge_table<kTables>(transaction, inputs.layers(), partition.first(), partition.last()), ...);
}

template <Table... kTables>
void copy_from_first_book(Transaction& transaction, LayeredBook& inputs) {
    (merge_table<kTables>(transaction, inputs.layers() | std::views::take(1)), ...);
}

/// Returns the number of games that one input has from format version 1, under that version's fingerprint,
/// and another from a later import.
std::uint64_t count_shared_version_1_games(LayeredBook& inputs, KeyPartition partition) {
    struct Version1Game {
        Key key;
        const Store* store;
        decltype(ImportedGame::plies) plies;
    };
    std::vector<Version1Game> version_1_games;
    for (Store& store : inputs.layers()) {
        for (Cursor<Table::games> cursor(store, partition.first());
             cursor.next() && cursor.key() <= partition.last();) {
            const ImportedGame game = cursor.get_record();
            if (game.version_1_fingerprint == 0)
                version_1_games.push_back({cursor.key(), &store, game.plies});
        }
    }
    if (version_1_games.empty()) return 0;
    std::ranges::sort(version_1_games, {}, &Version1Game::key);
    std::uint64_t shared_game_count = 0;
    for (Store& store : inputs.layers()) {
        for (Cursor<Table::games> cursor(store); cursor.next();) {
            const ImportedGame game = cursor.get_record();
            if (game.version_1_fingerprint == 0) continue;
            const auto is_shared = [&](const Version1Game& other) {
                return other.store != &store && game.overlaps({other.plies});
            };
            if (std::ranges::any_of(std::ranges::equal_range(version_1_games, game.version_1_fingerprint, {},
                                                             &Version1Game::key),
                                    is_shared))
                ++shared_game_count;
        }
    }
    return shared_game_count;
}

/// Merges the table `games`. Returns the number of games whose moves would be counted twice.
std::uint64_t merge_imported_games(Transaction& transaction, LayeredBook& inputs, KeyPartition partition) {
    std::uint64_t shared_game_count = count_shared_version_1_games(inputs, partition);
    merge_table<Table::games>(transaction, inputs.layers(), partition.first(), partition.last(),
                              [&](const auto& existing, const auto& incoming) {
                                  if (existing.front().overlaps(incoming.front())) ++shared_game_count;
                              });
    return shared_game_count;
}

/// Copies the settings of the first of `inputs`, and keeps the other settings of the output.
void merge_settings(Transaction& transaction, LayeredBook& inputs, const MergeOptions& options) {
    const ResolvedSettings layered = inputs.resolve_settings({});
    const bool follows_weights = (options.over && layered.min_external_rating != layered.min_rating) ||
                                 !inputs.top().get_setting(kFollowsWeightsSetting).empty();
    transaction.set_setting(kFollowsWeightsSetting, follows_weights ? "1" : "");
    // This mode describes the ratings, which the merge replaces.
    if (transaction.store().get_setting("mode") == to_string(Mode::polyglot) &&
        inputs.top().get_setting("mode").empty())
        transaction.set_setting("mode", "");
    for (const Setting& setting : inputs.top().get<Table::settings>(kSingletonKey))
        transaction.set_setting(setting.name, setting.value);
}

/// Adds the reviews of all `inputs` to those of the output.
void add_reviews(Transaction& transaction, LayeredBook& inputs, KeyPartition partition) {
    for (Store& store : inputs.layers()) {
        RecordBatch<Table::reviews> batch;
        for (Cursor<Table::reviews> cursor(store, partition.first());
             cursor.next() && cursor.key() <= partition.last();)
            batch.add(cursor.key(), cursor.records());
        transaction.merge(batch);
    }
}

void flatten_moves(Transaction& transaction, LayeredBook& inputs) {
    TableRewriter<Table::moves> writer(transaction);
    for (LayeredCursor cursor(inputs); cursor.next();) writer.add(cursor.key(), cursor.entries());
    writer.finish();
}

/// Keeps the outdated ratings of `inputs` unless counts were summed, which would mix two formulas.
void carry_outdated_ratings(Transaction& transaction, LayeredBook& inputs, const MergeOptions& options) {
    const auto is_outdated = [](Store& store) { return store.get_metadata().has_outdated_ratings; };
    const auto has_games = [](Store& store) { return store.get_metadata().game_count > 0; };
    if (std::ranges::none_of(inputs.layers(), is_outdated)) return;
    const bool was_outdated = transaction.metadata().has_outdated_ratings;
    transaction.set_has_outdated_ratings(true);
    if (options.over || std::ranges::count_if(inputs.layers(), has_games) < 2) return;
    update_outdated_ratings(transaction);
    transaction.set_has_outdated_ratings(was_outdated);  // An undo would restore the output's own ratings.
}

/// Calls `write_moves()`, and replays the learned games of `output` in the positions whose moves it changed.
template <class WriteMoves>
void rebase_learning(Transaction& transaction, LayeredBook& output, WriteMoves write_moves) {
    Store& store = transaction.store();
    RecordBatch<Table::moves> old_entries;
    for (const Key key : store.get_keys(Table::learning))
        old_entries.add(key, store.get_view<Table::moves>(key));
    write_moves();
    std::vector<Key> changed_keys;
    for (BatchCursor cursor(old_entries); cursor.next();) {
        if (store.get_view<Table::moves>(cursor.key()) != cursor.records())
            changed_keys.push_back(cursor.key());
    }
    replay_learned_games(transaction, output, changed_keys, 0);
}

}  // namespace

SharedGamesError::SharedGamesError(std::uint64_t game_count)
    : Error(ErrorCode::bad_input, "the books share " + std::to_string(game_count) +
                                      (game_count == 1 ? " game" : " games") +
                                      ", which would count twice; import the games into one book instead") {}

void merge_books(Transaction& transaction, LayeredBook& output, LayeredBook& inputs,
                 const MergeOptions& options) {
    assert(&transaction.store() == &output.top());
    const LayeredBook::ReadScope read_scope(inputs);
    const auto has_learned_games = [](Store& store) { return !store.is_empty(Table::learned_games); };
    if (options.partition.count > 1 &&
        (options.over || std::ranges::any_of(inputs.layers(), has_learned_games))) {
        throw Error(ErrorCode::invalid_argument,
                    "a key range cannot be merged as layers, or from books that have learned games");
    }

    const std::uint64_t shared_game_count = merge_imported_games(transaction, inputs, options.partition);
    if (shared_game_count > 0 && !options.over && !options.keep_duplicates)
        throw SharedGamesError(shared_game_count);
    static_assert(std::ranges::count(kTableInfos, true, &TableInfo::is_content) == 9 + 3,
                  "this function must write every content table but the three of stored games");
    merge_partition<Table::comments, Table::evaluations, Table::names, Table::roots>(transaction, inputs,
                                                                                     options.partition);
    // Flattening omits the counts of hidden moves.
    const bool is_incomplete = options.over || std::ranges::any_of(inputs.layers(), has_incomplete_counts);
    rebase_learning(transaction, output, [&] {
        options.over ? flatten_moves(transaction, inputs)
                     : merge_partition<Table::moves>(transaction, inputs, options.partition);
        carry_outdated_ratings(transaction, inputs, options);
        // A key range lacks some moves of a game, so the merge that joins the ranges removes it.
        if (!options.over && !options.keep_duplicates && options.partition.count == 1)
            remove_superseded_games(transaction, is_incomplete);
    });
    merge_settings(transaction, inputs, options);
    add_reviews(transaction, inputs, options.partition);
    transaction.set_count_effect(is_incomplete ? LogEntry::CountEffect::incomplete
                                               : LogEntry::CountEffect::complete);

    std::vector<Store*> learning_sources;
    for (Store& store : inputs.layers()) learning_sources.push_back(&store);
    if (options.over) learning_sources.resize(1);
    if (!has_learned_games(output.top())) {
        transaction.reserve_learned_game_ids(inputs.top().get_metadata().last_learned_game_id);
        copy_from_first_book<Table::learning, Table::learned_games>(transaction, inputs);
        learning_sources.erase(learning_sources.begin());
    }
    merge_learned_games(transaction, output, learning_sources);
}

void replace_with_moves(Transaction& transaction, LayeredBook& output,
                        const RecordBatch<Table::moves>& moves) {
    rebase_learning(transaction, output, [&] { transaction.replace(moves); });
    transaction.set_setting(kFollowsWeightsSetting, "");
    for (const Table table : kAllTables) {
        const bool is_kept = table == Table::moves || table == Table::settings || table == Table::learning ||
                             table == Table::learned_games;
        if (get_table_info(table).is_content && !is_kept) transaction.clear(table);
    }
    transaction.set_count_effect(LogEntry::CountEffect::complete);
}

}  // namespace book
