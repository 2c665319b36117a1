#include "learning/game_matching.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/bytes.hpp"

namespace book {
namespace {

/// This many plies identify a game even if two reports disagree on its result.
constexpr std::size_t kIdentifyingPlyCount = 20;
/// The number of games that other engines may store between two live reports of one game.
constexpr std::uint64_t kRecentGameCount = 256;

bool accepts_other_outcome(const LearnedGame& live_game) noexcept {
    return live_game.is_provisional || live_game.moves.size() >= kIdentifyingPlyCount;
}

bool is_prefix_of(const LearnedGame& shorter, const LearnedGame& longer) {
    return shorter.side == longer.side && shorter.moves.size() <= longer.moves.size() &&
           std::equal(shorter.moves.begin(), shorter.moves.end(), longer.moves.begin()) &&
           get_start_position(shorter).key() == get_start_position(longer).key();
}

/// Whether `stored` is a provisional report that `report` completes.
bool is_earlier_report(const LearnedGame& stored, const GameReport& report) {
    if (!stored.is_live() || !stored.is_provisional) return false;
    // An engine that played through the end of `stored` was not restarted there, so this is a rematch.
    if (report.first_ply && stored.moves.size() >= *report.first_ply) return false;
    if (report.game.is_provisional && stored.moves.size() == report.game.moves.size()) return false;
    return is_prefix_of(stored, report.game);
}

/// Whether `stored` describes the game of `report` and arrived before it, although it is more complete.
bool is_later_report(const LearnedGame& stored, const GameReport& report) {
    const LearnedGame& game = report.game;
    if (!report.last_move_time_ms || stored.report_time_ms < *report.last_move_time_ms) return false;
    if (stored.outcome != game.outcome && !accepts_other_outcome(game)) return false;
    // A game is reported live at most once at each length, and only provisionally before its last report.
    const std::size_t live_ply_count = stored.is_live() ? stored.moves.size() : stored.live_ply_count;
    if (game.moves.size() == live_ply_count || (game.moves.size() < live_ply_count && !game.is_provisional))
        return false;
    return is_prefix_of(game, stored);
}

/// Serializes `game` so that the signature of a shorter record of the same game is a prefix. It omits the
/// moves after the first `max_size` bytes.
std::string make_signature(const LearnedGame& game, std::size_t max_size = SIZE_MAX) {
    ByteWriter out;
    out.write_fixed(get_start_position(game).key());
    out.write_fixed(static_cast<std::uint16_t>(game.side));
    for (std::size_t ply = 0; ply < game.moves.size() && out.size() < max_size; ++ply)
        out.write_fixed(game.moves[ply].code());
    return std::string(out.view());
}

}  // namespace

std::optional<LiveMatch> find_live_match(Store& store, const GameReport& live_report) {
    const std::uint64_t last_id = store.get_metadata().last_learned_game_id;
    std::optional<LiveMatch> match;
    std::uint64_t older_count = 0;
    for (std::uint64_t id = last_id; id > 0 && older_count < kRecentGameCount; --id) {
        const std::optional<LearnedGame> stored = store.get<Table::learned_games>(id);
        if (!stored || !live_report.last_move_time_ms ||
            stored->report_time_ms < *live_report.last_move_time_ms)
            ++older_count;
        if (!stored) continue;
        if (is_later_report(*stored, live_report)) {
            match = {LiveMatch::Kind::later_report, id};
            if (!stored->is_live() && stored->live_ply_count == 0) break;
        } else if (!match && is_earlier_report(*stored, live_report)) {
            match = {LiveMatch::Kind::earlier_report, id};
        }
    }
    return match;
}

LearnedGameIndex::LearnedGameIndex(Store& store) {
    std::vector<std::pair<std::string, Candidate>> live_records;
    std::unordered_set<std::uint64_t> claimed_ids;
    for (Cursor<Table::learned_games> cursor(store); cursor.next();) {
        LearnedGame game = cursor.get_record();
        if (game.is_live()) {
            live_records.emplace_back(make_signature(game),
                                      Candidate{cursor.key(), game.outcome, accepts_other_outcome(game)});
            continue;
        }
        ids_by_fingerprint_[index(game.side)].emplace(game.fingerprint, cursor.key());
        if (game.duplicate_of_id != 0) claimed_ids.insert(game.duplicate_of_id);
        if (game.is_provisional) truncated_records_.emplace_back(cursor.key(), std::move(game));
    }
    for (auto& [signature, candidate] : live_records) {
        if (claimed_ids.contains(candidate.id)) continue;
        signature_lengths_.insert(signature.size());
        live_records_[std::move(signature)].push_back(candidate);
    }
}

std::optional<std::uint64_t> LearnedGameIndex::insert(GameReport& file_report) {
    auto& ids = ids_by_fingerprint_[index(file_report.game.side)];
    if (ids.contains(file_report.version_1_fingerprint))
        file_report.game.fingerprint = file_report.version_1_fingerprint;
    const auto [entry, is_new] = ids.try_emplace(file_report.game.fingerprint, 0);
    if (is_new) return std::nullopt;
    const std::uint64_t id = entry->second;
    // The file still has that text, so no other game completes it.
    std::erase_if(truncated_records_, [&](const auto& record) { return record.first == id; });
    return id;
}

std::uint64_t LearnedGameIndex::claim_live_record(const LearnedGame& file_game, OutcomeMatch outcome_match) {
    if (live_records_.empty()) return 0;
    // Claims the longest record, since a shorter one matches every game that it matches.
    std::string signature = make_signature(file_game, *signature_lengths_.begin());
    for (auto length = signature_lengths_.lower_bound(signature.size()); length != signature_lengths_.end();
         ++length) {
        signature.resize(*length);
        const auto entry = live_records_.find(signature);
        if (entry == live_records_.end()) continue;
        std::vector<Candidate>& candidates = entry->second;
        const auto found = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
            return outcome_match == OutcomeMatch::same ? candidate.outcome == file_game.outcome
                                                       : candidate.accepts_other_outcome;
        });
        if (found == candidates.end()) continue;
        const std::uint64_t id = found->id;
        candidates.erase(found);
        if (candidates.empty()) live_records_.erase(entry);
        return id;
    }
    return 0;
}

std::uint64_t LearnedGameIndex::claim_truncated_record(const LearnedGame& file_game) {
    const auto found = std::ranges::find_if(truncated_records_, [&](const auto& record) {
        const LearnedGame& truncated = record.second;
        return truncated.outcome == file_game.outcome && truncated.elo_gap == file_game.elo_gap &&
               is_prefix_of(truncated, file_game);
    });
    if (found == truncated_records_.end()) return 0;
    const std::uint64_t id = found->first;
    truncated_records_.erase(found);
    return id;
}

}  // namespace book
