#include "editing/unfinished_games.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/key_sort.hpp"
#include "book/chess/position.hpp"
#include "storage/write_buffer.hpp"

namespace book {
namespace {

struct UniqueMove {
    std::size_t ply;
    Color side;
    std::pair<Key, Move> position_move;
};

struct UnfinishedRecord {
    Key fingerprint;
    ImportedGame game;
    UnfinishedGame details;
    std::array<bool, 2> is_superseded{};                    ///< By color.
    std::optional<std::vector<UniqueMove>> unique_moves{};  ///< Those that no other game in the book has.
};

/// Calls `visit(ply, side, key, move)` for each move of `record` that is included in the counts.
template <class Visit>
void for_each_counted_move(const UnfinishedRecord& record, Visit visit) {
    const UnfinishedGame& details = record.details;
    Position position = details.fen.empty() ? Position() : Position::from_fen(details.fen);
    PositionMoveSet played_moves;  // A repeated move is counted once.
    for (std::size_t ply = 0; ply < details.moves.size(); ++ply) {
        const Move move = details.moves[ply];
        if (!position.is_legal(move)) throw_decode_error();
        const Color side = position.side_to_move();
        if (played_moves.emplace(position.key(), move).second && ply < record.game.plies[index(side)])
            visit(ply, side, position.key(), move);
        position.play(move);
    }
}

/// Returns whether the counts prove that `other` lacks a move of `record`. A signature can miss that.
bool lacks_counted_move(Store& store, UnfinishedRecord& record, const ImportedGame& other) {
    if (!record.unique_moves) {
        std::vector<UniqueMove>& moves = record.unique_moves.emplace();
        for_each_counted_move(record, [&](std::size_t ply, Color side, Key key, Move move) {
            if (ply >= record.details.ply_count) return;
            const std::vector<MoveEntry> entries = store.get_entries(key);
            const MoveEntry* entry = find_move(entries, move);
            if (entry != nullptr && entry->counts.games() == 1) moves.push_back({ply, side, {key, move}});
        });
    }
    return std::ranges::any_of(*record.unique_moves, [&](const UniqueMove& move) {
        return move.ply < other.plies[index(move.side)];
    });
}

/// Returns whether `other` is a more complete version of `record`. Precondition: they have the same pairing,
/// and the signature line of `record` is a prefix of that of `other`.
bool is_superseded_by(const UnfinishedRecord& record, Key other_fingerprint, const ImportedGame& other) {
    const std::uint8_t end_time = record.game.signature.end_time;
    if (end_time != 0 && end_time != other.signature.end_time) return false;
    if (!other.unfinished) return true;
    // The fingerprint breaks ties, so that one of two equally complete versions remains.
    const auto get_rank = [](const UnfinishedGame& game, const GameSignature& signature, Key fingerprint) {
        return std::tuple(game.ply_count, signature.end_time != 0, game.result != Result::unknown,
                          fingerprint);
    };
    if (get_rank(record.details, record.game.signature, record.fingerprint) >=
        get_rank(*other.unfinished, other.signature, other_fingerprint))
        return false;
    const std::vector<Move>& moves = record.details.moves;
    const std::vector<Move>& other_moves = other.unfinished->moves;
    const auto common_count = static_cast<std::ptrdiff_t>(
        std::min<std::uint64_t>({moves.size(), other_moves.size(), record.details.ply_count}));
    return std::equal(moves.begin(), moves.begin() + common_count, other_moves.begin());
}

void mark_superseded_sides(Store& store, std::span<UnfinishedRecord> records, bool has_incomplete_counts) {
    using RecordsByLine = std::multimap<std::uint64_t, UnfinishedRecord*>;
    std::unordered_map<std::uint64_t, RecordsByLine> records_by_pairing;
    for (UnfinishedRecord& record : records)
        records_by_pairing[record.game.signature.pairing].emplace(record.game.signature.line, &record);

    for (Cursor<Table::games> cursor(store); cursor.next();) {
        const ImportedGame other = cursor.get_record();
        const auto found = records_by_pairing.find(other.signature.pairing);
        if (found == records_by_pairing.end()) continue;
        std::uint64_t prefix_mask = 0;
        for (bool is_whole_line = false; !is_whole_line;
             prefix_mask = ~(~prefix_mask << GameSignature::kBitsPerCheckpoint)) {
            const std::uint64_t prefix = other.signature.line & prefix_mask;
            is_whole_line = prefix == other.signature.line;
            for (auto [entry, end] = found->second.equal_range(prefix); entry != end;) {
                UnfinishedRecord& record = *entry->second;
                if (is_superseded_by(record, cursor.key(), other) &&
                    (has_incomplete_counts || !lacks_counted_move(store, record, other))) {
                    for (std::size_t color = 0; color < other.plies.size(); ++color)
                        record.is_superseded[color] |= other.plies[color] > 0;
                }
                const bool is_done = record.is_superseded[0] && record.is_superseded[1];
                entry = is_done ? found->second.erase(entry) : std::next(entry);
            }
        }
    }
}

/// Applies `filter` to the unique moves of `records`. Returns whether it erased any.
bool filter_unique_moves(std::span<UnfinishedRecord> records, const UniqueMoveFilter& filter) {
    PositionMoveSet moves;
    for (const UnfinishedRecord& record : records) {
        if (!record.unique_moves) continue;
        for (const UniqueMove& move : *record.unique_moves) moves.insert(move.position_move);
    }
    const std::size_t old_size = moves.size();
    filter(moves);
    for (UnfinishedRecord& record : records) {
        if (!record.unique_moves) continue;
        std::erase_if(*record.unique_moves,
                      [&](const UniqueMove& move) { return !moves.contains(move.position_move); });
    }
    return moves.size() < old_size;
}

/// Does nothing if the count has already been removed, for example by pruning.
void subtract_game(std::vector<MoveEntry>& entries, Move move, Outcome outcome, bool has_comment) {
    MoveEntry* entry = find_move(entries, move);
    if (entry == nullptr || entry->counts[outcome] == 0) return;
    const Counts old_counts = std::exchange(entry->counts, {});
    for (const Outcome other : {Outcome::win, Outcome::draw, Outcome::loss, Outcome::unknown})
        entry->counts.add(other, old_counts[other] - (other == outcome ? 1 : 0));
    if (entry->counts.games() == 0) entry->ratings.erase(Source::games);
    if (entry->ratings.empty() && has_comment) entry->ratings.set(Source::hand_placeholder, {});
    std::erase_if(entries, [](const MoveEntry& other) { return other.ratings.empty(); });
    rate_by_counts(entries);
}

void subtract_superseded_sides(Store& store, const UnfinishedRecord& record,
                               WriteBuffer<Table::moves>& entries) {
    for_each_counted_move(record, [&](std::size_t /*ply*/, Color side, Key key, Move move) {
        if (!record.is_superseded[index(side)]) return;
        const bool has_comment = std::ranges::any_of(
            store.get_view<Table::comments>(key).to_vector(), [&](const Annotation& annotation) {
                return annotation.move == move && annotation.has_commentary();
            });
        subtract_game(entries[key], move, outcome_for(side, record.details.result), has_comment);
    });
}

/// Skips the `fingerprints` that belong to no unfinished game.
std::vector<UnfinishedRecord> read_unfinished_records(Store& store, std::span<const Key> fingerprints) {
    std::vector<UnfinishedRecord> records;
    for (const Key fingerprint : fingerprints) {
        const ImportedGame game = store.get<Table::games>(fingerprint).value_or(ImportedGame{});
        if (game.unfinished)
            records.push_back(
                {fingerprint, {game.plies, game.version_1_fingerprint, game.signature}, *game.unfinished});
    }
    return records;
}

}  // namespace

std::vector<Key> list_unfinished_games(Store& store) {
    std::vector<Key> fingerprints;
    for (Cursor<Table::games> cursor(store); cursor.next();) {
        if (cursor.get_record().unfinished) fingerprints.push_back(cursor.key());
    }
    return fingerprints;
}

std::vector<Key> list_counted_positions(Store& store, std::span<const Key> fingerprints) {
    std::vector<Key> keys;
    for (const UnfinishedRecord& record : read_unfinished_records(store, fingerprints)) {
        for_each_counted_move(record, [&](std::size_t /*ply*/, Color /*side*/, Key key, Move /*move*/) {
            keys.push_back(key);
        });
    }
    sort_unique_keys(keys);
    return keys;
}

std::vector<Key> remove_superseded_games(Transaction& transaction, std::span<const Key> fingerprints,
                                         bool has_incomplete_counts,
                                         const UniqueMoveFilter& unique_move_filter) {
    Store& store = transaction.store();
    std::vector<UnfinishedRecord> records = read_unfinished_records(store, fingerprints);
    if (records.empty()) return {};
    mark_superseded_sides(store, records, has_incomplete_counts);
    if (unique_move_filter && filter_unique_moves(records, unique_move_filter))
        mark_superseded_sides(store, records, has_incomplete_counts);

    std::vector<Key> erased_fingerprints;
    WriteBuffer<Table::moves> entries(transaction);
    RecordBatch<Table::games> games;
    for (UnfinishedRecord& record : records) {
        auto plies = record.game.plies;
        for (std::size_t color = 0; color < plies.size(); ++color) {
            if (record.is_superseded[color]) plies[color] = 0;
        }
        if (plies == record.game.plies) continue;
        subtract_superseded_sides(store, record, entries);
        if (plies[0] == 0 && plies[1] == 0) {
            games.add_erasure(record.fingerprint);
            erased_fingerprints.push_back(record.fingerprint);
        } else {
            record.game.plies = plies;
            record.game.unfinished = std::move(record.details);
            games.add(record.fingerprint, record.game);
        }
    }
    entries.flush();
    transaction.put(games);
    return erased_fingerprints;
}

}  // namespace book
