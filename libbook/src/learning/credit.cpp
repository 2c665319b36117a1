#include "learning/credit.hpp"

#include <algorithm>
#include <functional>
#include <future>
#include <ranges>

#include "base/key_sort.hpp"
#include "selection/king_step.hpp"
#include "selection/reopen_layers.hpp"

namespace book {
namespace {

/// One of the learner's moves. It has a copy of all that a lookup needs, since the games are not in key
/// order.
struct OwnMove {
    Key key;
    std::uint32_t report_index;
    std::uint16_t ply;
    Move move;
    bool is_within_depth;
    bool is_in_opening;                     ///< See `GameReport::opening_ply_count`.
    std::optional<Source> credited_source;  ///< Set if the report credits the move already.
    Rating credited_base;
};

/// The lookups of one range of keys.
struct CreditPartition {
    struct Candidate {
        OwnMove own;
        std::size_t choice_offset;
        std::size_t choice_count;
    };

    std::vector<Candidate> candidates;  ///< The moves that satisfy the rule, sorted like their input.
    std::vector<Choice> choices;
    std::vector<std::uint32_t> forced_report_indexes;  ///< The reports with a forced opening.
    std::size_t uncredited_count = 0;
};

/// Calls `task(index)` for each index below `count`: 0 on this thread, and each other one on its own.
void run_credit_tasks(std::size_t count, const std::function<void(std::size_t)>& task) {
    std::vector<std::future<void>> futures;
    for (std::size_t task_index = 1; task_index < count; ++task_index)
        futures.push_back(std::async(std::launch::async, task, task_index));
    task(0);
    for (std::future<void>& future : futures) future.get();
}

std::size_t count_credit_tasks(LayeredBook& layered_book, std::size_t report_count,
                               std::size_t thread_count) {
    constexpr std::size_t kMinReportsPerTask = 256;
    const auto has_file = [](const Store& store) { return !store.path().empty() && !store.is_new(); };
    if (!std::ranges::all_of(layered_book.layers(), has_file)) return 1;
    return std::max<std::size_t>(1, std::min(thread_count, report_count / kMinReportsPerTask));
}

/// Appends the learner's moves in `report` to `partitions`, which divide the key space evenly.
void list_own_moves(const GameReport& report, std::size_t report_index, int depth,
                    std::span<std::vector<OwnMove>> partitions) {
    const LearnedGame& game = report.game;
    Position position = get_start_position(game);
    for (std::size_t ply = 0; ply < game.moves.size(); ++ply) {
        if (position.side_to_move() == game.side) {
            const auto found =
                std::ranges::lower_bound(game.credited_moves, ply, {}, &LearnedGame::CreditedMove::ply);
            const bool was_credited = found != game.credited_moves.end() && found->ply == ply;
            partitions[static_cast<std::size_t>((position.key() >> 32) * partitions.size() >> 32)].push_back(
                {position.key(), static_cast<std::uint32_t>(report_index), static_cast<std::uint16_t>(ply),
                 game.moves[ply], depth == 0 || position.ply() < depth, ply < report.opening_ply_count,
                 was_credited ? std::optional(found->source) : std::nullopt,
                 was_credited ? found->base : Rating{}});
        }
        position.play(game.moves[ply]);
    }
}

/// Applies `rules` to each of `own_moves`, which are sorted by key.
CreditPartition look_up_own_moves(LayeredBook& layered_book, std::span<const OwnMove> own_moves,
                                  std::span<GameReport* const> reports, const LearningRules& rules) {
    const LayeredBook::ReadScope read_scope(layered_book);
    const ResolvedSettings settings = layered_book.resolve_settings(rules.settings);
    const bool requires_playable = rules.credit == CreditRule::playable;
    CreditPartition partition;
    std::vector<Choice> choices;
    for (std::size_t i = 0; i < own_moves.size(); ++i) {
        const OwnMove& own = own_moves[i];
        if (i == 0 || own_moves[i - 1].key != own.key) {
            layered_book.get_choices(own.key, choices);
            if (has_possible_king_step(choices))
                layered_book.resolve_king_steps(to_game(reports[own.report_index]->game, own.ply).position(),
                                                choices);
        }
        const Choice* choice = find_move(choices, own.move);
        const bool is_credited = choice == nullptr ? own.credited_source && rules.credit != CreditRule::keep
                                                   : own.credited_source || rules.credit == CreditRule::all ||
                                                         (requires_playable && own.is_within_depth &&
                                                          could_qualify(*choice, settings));
        if (is_credited) {
            if (partition.candidates.empty() || partition.candidates.back().own.key != own.key)
                partition.choices.insert(partition.choices.end(), choices.begin(), choices.end());
            partition.candidates.push_back({own, partition.choices.size() - choices.size(), choices.size()});
            continue;
        }
        if (choice != nullptr) ++partition.uncredited_count;
        if (requires_playable && own.is_in_opening)
            partition.forced_report_indexes.push_back(own.report_index);
    }
    return partition;
}

/// Returns whether the last of `occurrences` include the move `own` in the same position of the same game.
bool is_repeated_move(std::span<const Credits::Occurrence> occurrences, const OwnMove& own) {
    for (const Credits::Occurrence& earlier : occurrences | std::views::reverse) {
        if (earlier.key != own.key || earlier.report_index != own.report_index) break;
        if (earlier.move == own.move) return true;
    }
    return false;
}

/// Credits the candidates of `partitions`, except for forced openings and repeated moves.
Credits assign_credits(std::span<CreditPartition> partitions, std::span<GameReport* const> reports) {
    Credits credits;
    std::vector<bool> has_forced_opening(reports.size());
    std::vector<std::uint16_t> candidate_counts(reports.size());
    std::size_t total_count = 0;
    for (const CreditPartition& partition : partitions) {
        for (const std::uint32_t report_index : partition.forced_report_indexes)
            has_forced_opening[report_index] = true;
        for (const CreditPartition::Candidate& candidate : partition.candidates)
            ++candidate_counts[candidate.own.report_index];
        total_count += partition.candidates.size();
        credits.uncredited_count += partition.uncredited_count;
    }
    credits.occurrences.reserve(total_count);
    for (std::size_t i = 0; i < reports.size(); ++i) {
        reports[i]->game.credited_moves.clear();
        reports[i]->game.credited_moves.reserve(candidate_counts[i]);
    }
    for (CreditPartition& partition : partitions) {
        const std::span<const Choice> buffer =
            credits.choice_buffers.emplace_back(std::move(partition.choices));
        for (const auto& [own, choice_offset, choice_count] : partition.candidates) {
            if (own.is_in_opening && has_forced_opening[own.report_index]) {
                ++credits.uncredited_count;
            } else if (!is_repeated_move(credits.occurrences, own)) {
                const std::span<const Choice> choices = buffer.subspan(choice_offset, choice_count);
                const Choice* choice = find_move(choices, own.move);
                reports[own.report_index]->game.credited_moves.push_back(
                    {own.ply, choice != nullptr ? choice->base : own.credited_base,
                     choice != nullptr ? choice->source : own.credited_source.value_or(Source::games)});
                credits.occurrences.push_back({own.key, choices, own.report_index, own.ply, own.move});
            }
        }
    }
    for (GameReport* report : reports)
        std::ranges::sort(report->game.credited_moves, {}, &LearnedGame::CreditedMove::ply);
    return credits;
}

}  // namespace

Credits credit_moves(LayeredBook& layered_book, std::span<GameReport* const> reports,
                     const LearningRules& rules) {
    // Each task first replays a range of the games, and then looks up a range of the keys.
    const std::size_t task_count = count_credit_tasks(layered_book, reports.size(), rules.thread_count);
    std::vector own_moves(task_count, std::vector<std::vector<OwnMove>>(task_count));
    run_credit_tasks(task_count, [&](std::size_t task_index) {
        const std::size_t end_index = reports.size() * (task_index + 1) / task_count;
        for (std::size_t i = reports.size() * task_index / task_count; i < end_index; ++i)
            list_own_moves(*reports[i], i, rules.settings.depth, own_moves[task_index]);
    });
    std::vector<CreditPartition> partitions(task_count);
    run_credit_tasks(task_count, [&](std::size_t task_index) {
        std::vector<OwnMove> moves = std::move(own_moves.front()[task_index]);
        for (const auto& lists : own_moves | std::views::drop(1))
            moves.insert(moves.end(), lists[task_index].begin(), lists[task_index].end());
        std::vector<OwnMove> sorted;
        if (!moves.empty()) {
            const auto [first, last] = std::ranges::minmax(moves | std::views::transform(&OwnMove::key));
            KeySorter().sort(moves, sorted, first, last);
        }
        std::optional<LayeredBook> reader;
        if (task_index > 0) reader.emplace(reopen_layers(layered_book, Store::Access::read));
        partitions[task_index] = look_up_own_moves(reader ? *reader : layered_book, sorted, reports, rules);
    });
    return assign_credits(partitions, reports);
}

}  // namespace book
