#include "formats/graph/diff.hpp"

#include <queue>
#include <tuple>

#include "formats/graph/position_graph.hpp"
#include "graph/continuations.hpp"
#include "selection/learning_rules.hpp"
#include "storage/merging_cursor.hpp"

namespace formats {
namespace {

/// One book's records for the current key of a comparison; empty if the book lacks the position.
class ComparedPosition {
public:
    void load(const book::LayeredCursor* cursor) noexcept {
        entries_ = cursor != nullptr ? cursor->entries() : book::MoveEntryView();
        learning_ = cursor != nullptr ? cursor->learning() : LearningView();
    }

    [[nodiscard]] book::MoveEntryView entries() const noexcept { return entries_; }
    [[nodiscard]] bool has_same_records(const ComparedPosition& other) const noexcept {
        return entries_ == other.entries_ && learning_ == other.learning_;
    }
    /// Returns the moves with learning applied. Valid until the next call.
    const std::vector<book::Choice>& get_choices() {
        to_choices(entries_, choices_);
        if (!learning_.empty()) apply_learning(choices_, learning_.to_vector());
        return choices_;
    }

private:
    using LearningView = book::RecordView<book::MoveLearningState>;

    book::MoveEntryView entries_;
    LearningView learning_;
    std::vector<book::Choice> choices_;
};

/// Calls `visit(key, a, b)` for each position of either book, in ascending order of keys.
template <class Visit>
void for_each_position(book::LayeredBook& first, book::LayeredBook& second, Visit visit) {
    book::MergingCursor<book::LayeredCursor> cursor;
    cursor.add_source(first);
    cursor.add_source(second);
    ComparedPosition a;
    ComparedPosition b;
    while (cursor.next()) {
        a.load(cursor.matches().front() == 0 ? &cursor.source(0) : nullptr);
        b.load(cursor.matches().back() == 1 ? &cursor.source(1) : nullptr);
        visit(cursor.key(), a, b);
    }
}

template <class Visit>
void for_each_difference(book::Key key, ComparedPosition& a, ComparedPosition& b, Visit visit) {
    if (a.has_same_records(b)) return;
    const std::vector<book::Choice>& first = a.get_choices();
    const std::vector<book::Choice>& second = b.get_choices();
    for (const book::Choice& first_choice : first) {
        const book::Choice* second_choice = find_move(second, first_choice.move);
        if (second_choice == nullptr)
            visit(MoveDifference{key, first_choice.move, first_choice.rating, std::nullopt});
        if (second_choice != nullptr && second_choice->rating != first_choice.rating)
            visit(MoveDifference{key, first_choice.move, first_choice.rating, second_choice->rating});
    }
    for (const book::Choice& second_choice : second) {
        if (find_move(first, second_choice.move) == nullptr)
            visit(MoveDifference{key, second_choice.move, std::nullopt, second_choice.rating});
    }
}

/// Returns the counts, and sets `has_difference` for each position of either book in the order of keys.
/// Passes those positions to `add_position` unless it is empty.
DifferenceCounts count_differences(book::LayeredBook& first, book::LayeredBook& second,
                                   const PositionTable::AddPosition& add_position,
                                   std::vector<bool>& has_difference) {
    DifferenceCounts counts;
    std::vector<book::MoveEntry> merged_entries;
    book::RecordBatch<book::Table::moves> merged_batch;
    for_each_position(first, second, [&](book::Key key, ComparedPosition& a, ComparedPosition& b) {
        const std::uint64_t earlier_count = counts.total();
        for_each_difference(key, a, b, [&](const MoveDifference& difference) {
            ++(!difference.second  ? counts.only_first_count
               : !difference.first ? counts.only_second_count
                                   : counts.rating_difference_count);
        });
        if (!add_position) return;
        has_difference.push_back(counts.total() > earlier_count);
        if (a.entries() == b.entries() || a.entries().empty() || b.entries().empty())
            return add_position(key, a.entries().empty() ? b.entries() : a.entries());
        a.entries().decode_into(merged_entries);
        merge_entries(merged_entries, b.entries().to_vector());
        merged_batch.clear();
        merged_batch.add(key, merged_entries);
        book::BatchCursor merged(merged_batch);
        merged.next();
        add_position(key, merged.records());
    });
    return counts;
}

/// The line to a position with a difference.
struct DifferenceLine {
    PositionTable::SlotIndex key = 0;  ///< The slot of the position.
    GraphNode node = kNoGraphNode;
    float likelihood = -1;  ///< Negative if the position is unreachable.
};
using DifferenceLines = ExternalSorter<DifferenceLine, ByUniformKey>;

struct RankedDifference {
    MoveDifference difference{};
    DifferenceLine line{};
};
struct ByDifferenceRank {
    auto operator()(const RankedDifference& ranked) const noexcept {
        const MoveDifference& difference = ranked.difference;
        return std::tuple(-ranked.line.likelihood, difference.key,
                          -std::max(difference.first, difference.second)->hundredths(),
                          -difference.move.code());
    }
};
using RankedDifferences = ExternalSorter<RankedDifference, ByDifferenceRank>;

/// Returns a superset of the first `max_count` positions with a difference, in the order of listing.
DifferenceLines select_lines(const PositionGraph& graph, const std::vector<bool>& has_difference,
                             std::size_t max_count) {
    constexpr std::size_t kMaxHeapSize = 100'000;
    DifferenceLines lines = graph.table().plan().make_sorter<DifferenceLine>();
    std::priority_queue<float, std::vector<float>, std::greater<>> highest_likelihoods;
    std::size_t line_count = 0;
    graph.for_each_stored_node([&](GraphNode node, const NodeRecord& record) {
        if (highest_likelihoods.size() == max_count && record.likelihood < highest_likelihoods.top()) return;
        if (!has_difference[record.slot]) return;
        lines.add({record.slot, node, record.likelihood});
        ++line_count;
        if (max_count <= kMaxHeapSize) highest_likelihoods.push(record.likelihood);
        if (highest_likelihoods.size() > max_count) highest_likelihoods.pop();
    });
    for (PositionTable::SlotIndex slot = 0; slot < has_difference.size() && line_count < max_count; ++slot) {
        if (!has_difference[slot] || graph.contains(slot)) continue;
        lines.add({.key = slot});
        ++line_count;
    }
    lines.finish();
    return lines;
}

RankedDifferences rank_differences(book::LayeredBook& first, book::LayeredBook& second,
                                   const MemoryPlan& plan, const DifferenceLines& selected_lines) {
    RankedDifferences ranked = plan.make_sorter<RankedDifference, ByDifferenceRank>();
    DifferenceLines::Reader lines(selected_lines);
    PositionTable::SlotIndex slot = 0;
    for_each_position(first, second, [&](book::Key key, ComparedPosition& a, ComparedPosition& b) {
        if (lines.empty() || lines.front().key != slot++) return;
        for_each_difference(
            key, a, b, [&](const MoveDifference& difference) { ranked.add({difference, lines.front()}); });
        lines.pop();
    });
    ranked.finish();
    return ranked;
}

}  // namespace

DifferenceCounts compare_books(book::LayeredBook& first, book::LayeredBook& second,
                               const CompareOptions& options) {
    const book::LayeredBook::ReadScope first_scope(first);
    const book::LayeredBook::ReadScope second_scope(second);
    DifferenceCounts counts;
    std::vector<bool> has_difference;
    const auto count_and_fill = [&](const PositionTable::AddPosition& add_position) {
        counts = count_differences(first, second, add_position, has_difference);
        if (options.on_counts) options.on_counts(counts);
    };
    if (options.max_listed_count == 0) {
        count_and_fill({});
        return counts;
    }
    const PositionTable table(sum_position_counts(first) + sum_position_counts(second), options.memory,
                              count_and_fill);
    if (counts.total() == 0) return counts;

    std::vector<book::Position> roots = first.get_roots();
    roots.append_range(second.get_roots());
    const PositionGraph graph(table, std::move(roots), PositionGraph::EdgeMode::spanning_tree);
    const RankedDifferences ranked = rank_differences(
        first, second, table.plan(), select_lines(graph, has_difference, options.max_listed_count));
    GraphReader reader(graph);
    RankedDifferences::Reader differences(ranked);
    for (std::size_t index = 0; index < options.max_listed_count && !differences.empty();
         ++index, differences.pop()) {
        const auto& [difference, location] = differences.front();
        std::optional<book::Game> line;
        if (location.node != kNoGraphNode) line = reader.get_line(location.node);
        if (line && !line->position().is_legal(difference.move)) line.reset();
        options.on_difference(difference, std::move(line));
    }
    return counts;
}

}  // namespace formats
