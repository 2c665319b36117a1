#include "learning/learning.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <map>

#include "base/key_sort.hpp"
#include "learning/credit.hpp"
#include "learning/game_matching.hpp"
#include "learning/learning_batch.hpp"

namespace book {
namespace {

/// One call of `learn_games`: matches the reports with stored games, credits their moves and stores them.
class GameLearner {
public:
    GameLearner(Transaction& transaction, LayeredBook& layered_book, std::span<GameReport> reports,
                const LearningRules& rules)
        : transaction_(&transaction), layered_book_(&layered_book), reports_(reports), rules_(&rules) {}

    LearningReport run() {
        std::vector<GameReport*> file_reports;
        for (GameReport& report : reports_) {
            LearnedGame& game = report.game;
            if (game.outcome == Outcome::unknown || game.moves.empty()) continue;
            game.elo_gap = std::clamp(game.elo_gap, -LearnedGame::kMaxEloGap, LearnedGame::kMaxEloGap);
            if (game.report_time_ms == 0) game.report_time_ms = now_ms_;
            game.is_live() ? match_live_report(report) : file_reports.push_back(&report);
        }
        if (!file_reports.empty()) match_file_reports(std::move(file_reports));

        for (const auto& [id, write] : writes_) {
            if (write.report == nullptr || !write.report->game.is_counted()) continue;
            counted_reports_.push_back(write.report);
            new_game_ids_.push_back(write.replaced ? 0 : id);
        }
        const Credits credits = credit_moves(*layered_book_, counted_reports_, *rules_);
        result_.uncredited_move_count = credits.uncredited_count;
        result_.changes = store_games() ? replay_changed_positions(credits) : apply_new_games(credits);
        locate_changes(credits);
        return std::move(result_);
    }

private:
    struct Write {
        GameReport* report;                     ///< Null to erase the record.
        std::optional<LearnedGame> replaced{};  ///< The record that had the id.
    };

    LearnedGame read_game(std::uint64_t id) {
        return transaction_->store().get_view<Table::learned_games>(id).decode_single();
    }

    void add_game(GameReport& report) {
        writes_.emplace(transaction_->allocate_learned_game_id(), Write{&report});
        if (report.game.is_counted()) ++result_.learned_count;
    }

    /// Stores `report` under the id of an earlier report of its game, so that the order of games stays.
    void replace_game(std::uint64_t id, GameReport& report) {
        LearnedGame earlier = read_game(id);
        LearnedGame& game = report.game;
        game.learned_time = earlier.learned_time;
        game.played_time = earlier.played_time;
        if (game.elo_gap == 0) game.elo_gap = earlier.elo_gap;
        if (!game.is_live())
            game.live_ply_count =
                earlier.is_live() ? static_cast<std::uint16_t>(earlier.moves.size()) : earlier.live_ply_count;
        game.is_forgotten |= earlier.is_forgotten && !rules_->again;
        // The earlier report may have been played under other settings, which could choose these moves.
        game.credited_moves.clear();
        if (game.is_counted()) game.credited_moves = earlier.credited_moves;

        if (game.is_forgotten) {
            ++result_.forgotten_count;
        } else if (earlier.is_counted()) {
            ++result_.live_duplicate_count;
        } else if (game.is_counted()) {
            ++result_.learned_count;
        }
        writes_.emplace(id, Write{&report, std::move(earlier)});
    }

    void match_live_report(GameReport& report) {
        const std::optional<LiveMatch> match = rules_->credit == CreditRule::keep
                                                   ? std::nullopt
                                                   : find_live_match(transaction_->store(), report);
        if (!match || writes_.contains(match->id)) return add_game(report);
        if (match->kind == LiveMatch::Kind::earlier_report) return replace_game(match->id, report);
        ++result_.duplicate_count;
        LearnedGame later = read_game(match->id);
        if (later.is_live()) return;
        later.live_ply_count =
            std::max(later.live_ply_count, static_cast<std::uint16_t>(report.game.moves.size()));
        transaction_->put<Table::learned_games>(match->id, later);
    }

    void match_file_reports(std::vector<GameReport*> reports) {
        LearnedGameIndex game_index(transaction_->store());
        std::erase_if(reports, [&](GameReport* report) {
            const std::optional<std::uint64_t> id = game_index.insert(*report);
            if (id) handle_duplicate(*id, *report);
            return id.has_value();
        });
        // Equal outcomes are matched first, so that no game claims the live record of another with its
        // opening.
        for (const auto outcome_match :
             {LearnedGameIndex::OutcomeMatch::same, LearnedGameIndex::OutcomeMatch::any}) {
            std::erase_if(reports, [&](GameReport* report) {
                const std::uint64_t live_id = game_index.claim_live_record(report->game, outcome_match);
                if (live_id == 0) return false;
                if (const std::uint64_t id = game_index.claim_truncated_record(report->game))
                    writes_.emplace(id, Write{nullptr, read_game(id)});
                replace_game(live_id, *report);
                return true;
            });
        }
        for (GameReport* report : reports) {
            const std::uint64_t id = game_index.claim_truncated_record(report->game);
            id != 0 ? replace_game(id, *report) : add_game(*report);
        }
    }

    /// `id` is that of the stored record, or 0 if the game occurs twice among the reports.
    void handle_duplicate(std::uint64_t id, GameReport& report) {
        std::optional<LearnedGame> stored;
        if (id != 0 && !writes_.contains(id)) stored = read_game(id);
        const bool is_forgotten = stored && stored->is_forgotten;
        if (is_forgotten && rules_->again) return replace_game(id, report);
        if (!report.game.is_excluded) ++(is_forgotten ? result_.forgotten_count : result_.duplicate_count);
        if (!rules_->again || !stored || !stored->is_counted()) return;
        report.game = *stored;
        writes_.emplace(id, Write{&report, std::move(stored)});
    }

    static bool has_same_effect(const LearnedGame& a, const LearnedGame& b) {
        constexpr auto kPly = &LearnedGame::CreditedMove::ply;
        return a.outcome == b.outcome && a.elo_gap == b.elo_gap &&
               std::ranges::equal(a.credited_moves, b.credited_moves, {}, kPly, kPly);
    }

    /// Writes the records. Returns whether the effect of a stored game changes, which requires a replay.
    bool store_games() {
        RecordBatch<Table::learned_games> records;
        bool needs_replay = false;
        for (auto& [id, write] : writes_) {
            if (write.report == nullptr) {
                records.add_erasure(id);
                needs_replay = true;
                continue;
            }
            LearnedGame& game = write.report->game;
            if (write.replaced && has_same_effect(game, *write.replaced)) {
                game.credited_moves = write.replaced->credited_moves;
            } else if (write.replaced) {
                needs_replay = true;
            }
            records.add(id, game);
        }
        transaction_->put(records);
        return needs_replay;
    }

    std::vector<RatingChange> apply_new_games(const Credits& credits) {
        LearningBatch batch;
        batch.reserve(credits.occurrences.size());
        for (const auto& [key, choices, report_index, ply, move] : credits.occurrences) {
            if (const std::uint64_t id = new_game_ids_[report_index]; id != 0)
                batch.add_move({key, id, &counted_reports_[report_index]->game, ply, choices});
        }
        return batch.apply(*transaction_, *layered_book_);
    }

    std::vector<RatingChange> replay_changed_positions(const Credits& credits) {
        std::vector<Key> keys;
        std::ranges::transform(credits.occurrences, std::back_inserter(keys), &Credits::Occurrence::key);
        for (const auto& [id, write] : writes_) {
            if (write.replaced)
                std::ranges::copy(get_credited_keys(*write.replaced), std::back_inserter(keys));
        }
        sort_unique_keys(keys);
        return replay_learned_games(*transaction_, *layered_book_, keys,
                                    std::numeric_limits<std::uint64_t>::max());
    }

    /// Sets `game_index` and `ply` of each change to the first occurrence of its move, and sorts by ply.
    void locate_changes(const Credits& credits) {
        constexpr auto kUnlocated = std::numeric_limits<std::uint32_t>::max();
        std::vector<RatingChange>& changes = result_.changes;  // Sorted by key.
        for (RatingChange& change : changes) change.game_index = kUnlocated;
        // `change` is the first one whose key is at least `key`.
        const auto locate = [&](auto change, Key key, Move move, const GameReport* report,
                                std::uint16_t ply) {
            for (; change != changes.end() && change->key == key; ++change) {
                if (change->move != move || change->game_index != kUnlocated) continue;
                change->game_index = static_cast<std::uint32_t>(report - reports_.data());
                change->ply = ply;
            }
        };
        auto next_change = changes.begin();
        for (const auto& [key, choices, report_index, ply, move] : credits.occurrences) {
            while (next_change != changes.end() && next_change->key < key) ++next_change;
            locate(next_change, key, move, counted_reports_[report_index], ply);
        }
        for (const auto& [id, write] : writes_) {
            if (write.report == nullptr || !write.replaced) continue;
            const std::vector<Key> keys = get_credited_keys(*write.replaced);
            for (std::size_t i = 0; i < keys.size(); ++i) {
                const std::uint16_t ply = write.replaced->credited_moves[i].ply;
                locate(std::ranges::lower_bound(changes, keys[i], {}, &RatingChange::key), keys[i],
                       write.replaced->moves[ply], write.report, ply);
            }
        }
        std::erase_if(changes, [&](const RatingChange& change) { return change.game_index == kUnlocated; });
        std::ranges::sort(changes, {}, [](const RatingChange& change) {
            return static_cast<std::uint64_t>(change.ply) << 32 | change.game_index;
        });
    }

    Transaction* transaction_;
    LayeredBook* layered_book_;
    std::span<GameReport> reports_;
    const LearningRules* rules_;
    std::int64_t now_ms_ = to_unix_milliseconds(std::chrono::system_clock::now());
    std::map<std::uint64_t, Write> writes_;     ///< By id.
    std::vector<GameReport*> counted_reports_;  ///< In the order of their ids.
    std::vector<std::uint64_t> new_game_ids_;  ///< For each of `counted_reports_`; 0 if it replaces a record.
    LearningReport result_;
};

}  // namespace

LearningReport learn_games(Transaction& transaction, LayeredBook& layered_book, std::span<GameReport> reports,
                           const LearningRules& rules) {
    assert(&transaction.store() == &layered_book.top());
    return GameLearner(transaction, layered_book, reports, rules).run();
}

LearningReport learn_games(Transaction& transaction, LayeredBook& layered_book,
                           std::span<const LearnedGame> stored_games) {
    std::vector<GameReport> reports;
    reports.reserve(stored_games.size());
    for (const LearnedGame& game : stored_games)
        reports.emplace_back(GameReport{game}).game.duplicate_of_id = 0;
    return learn_games(transaction, layered_book, reports, {.credit = CreditRule::keep});
}

}  // namespace book
