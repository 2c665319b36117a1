#include "formats/arena/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <ranges>

#include "book/error.hpp"
#include "formats/arena/layout.hpp"
#include "formats/arena/move_graph.hpp"

namespace formats::arena {
namespace {

using Arc = MoveGraph::Arc;

constexpr std::size_t kHeaderBytes = kFirstRecordIndex * sizeof(Record);

double sum_weights(std::span<const Arc> arcs) noexcept {
    return std::ranges::fold_left(arcs | std::views::transform(&Arc::weight), 0.0, std::plus{});
}

std::uint8_t compute_priority(const Arc& arc, double priority_per_weight) noexcept {
    if (arc.weight == 0) return 0;
    return static_cast<std::uint8_t>(std::max(1L, std::lround(arc.weight * priority_per_weight)));
}

/// Returns the factor for `compute_priority` with which the priorities best approximate the probabilities.
double find_priority_scale(std::span<const Arc> arcs) noexcept {
    constexpr int kMaxPriority = 9;
    constexpr double kMinImprovement = 1e-4;
    if (arcs.front().weight == 0) return 0;
    const double weight_sum = sum_weights(arcs);
    double best_scale = 0;
    double min_error = std::numeric_limits<double>::infinity();
    for (int top_priority = kMaxPriority; top_priority > 0; --top_priority) {
        const double scale = static_cast<double>(top_priority) / arcs.front().weight;
        double priority_sum = 0;
        for (const Arc& arc : arcs) priority_sum += compute_priority(arc, scale);
        double error = 0;
        for (const Arc& arc : arcs)
            error += std::abs(compute_priority(arc, scale) / priority_sum - arc.weight / weight_sum);
        if (error > min_error - kMinImprovement) continue;
        min_error = error;
        best_scale = scale;
    }
    return best_scale;
}

Record make_record(const book::Position& position, const Arc& arc, double priority_scale) noexcept {
    const book::Color side = position.side_to_move();
    const book::Square from = arc.move.from();
    book::Square to = arc.move.to();
    if (position.is_castling(arc.move)) to = book::square_at(to > from ? 6 : 2, rank_of(from));
    const auto promotion = std::ranges::find(kPromotions, arc.move.promotion()) - kPromotions.begin();
    const auto clamp_count = [](std::uint64_t count) {
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, INT32_MAX));
    };
    Record record{.from = static_cast<std::uint8_t>(from),
                  .to = static_cast<std::uint8_t>(to),
                  .promotion = static_cast<std::int8_t>(side == book::Color::white ? -promotion : promotion),
                  .priority = compute_priority(arc, priority_scale),
                  // DroidFish does not play a move without games.
                  .games = std::max(clamp_count(arc.counts.games()), arc.weight > 0 ? 1U : 0U)};
    record.wins[index(side)] = clamp_count(arc.counts.wins());
    record.wins[index(~side)] = clamp_count(arc.counts.losses());
    return record;
}

/// Unfolds a `MoveGraph` into a tree, in descending order of the probability of the lines. All moves of a
/// position are added together, so that a size limit does not change their probabilities.
class TreeBuilder {
public:
    TreeBuilder(const MoveGraph& graph, std::size_t max_record_count)
        : graph_(&graph),
          max_record_count_(max_record_count),
          // Repeated subtrees can fill any size. They must not displace the moves of a small book.
          reserved_record_count_(graph.arc_count() <= max_record_count / 2 ? graph.arc_count() : 0),
          is_written_(graph.node_count()) {
        if (graph.arc_count() > 0) pending_lines_.push({1, kNoRecord, 0});
        while (!pending_lines_.empty()) {
            const PendingLine line = pending_lines_.top();
            pending_lines_.pop();
            extend_line(line);
        }
        counts_.omissions = graph.omissions();
        for (MoveGraph::NodeIndex node = 0; node < graph.node_count(); ++node) {
            const auto move_count =
                static_cast<std::uint64_t>(std::ranges::count_if(graph.get_arcs(node), &Arc::weight));
            (is_written_[node] ? counts_.move_count
                               : counts_.omissions[book::index(OmissionReason::size_limit)]) += move_count;
            if (is_written_[node] && move_count > 0) ++counts_.position_count;
        }
    }

    [[nodiscard]] std::span<const Record> records() const noexcept { return records_; }
    [[nodiscard]] std::uint32_t plies() const noexcept { return plies_; }
    [[nodiscard]] const ExportCounts& counts() const noexcept { return counts_; }

private:
    struct PendingLine {
        double probability;
        std::uint32_t last_step;  ///< An index of `steps_`; `kNoRecord` for the empty line.
        MoveGraph::NodeIndex node;

        /// Of two equally probable lines, the earlier one is greater.
        friend bool operator<(const PendingLine& a, const PendingLine& b) noexcept {
            return std::pair(a.probability, b.last_step) < std::pair(b.probability, a.last_step);
        }
    };
    /// The part of a line that belongs to one record.
    struct Step {
        std::uint32_t previous;
        MoveGraph::NodeIndex source;
        book::Move move;
    };

    /// Returns the position after `line`, or nullopt if the line has already passed through it.
    std::optional<book::Position> replay_line(const PendingLine& line) {
        reversed_moves_.clear();
        for (std::uint32_t step = line.last_step; step != kNoRecord; step = steps_[step].previous) {
            if (steps_[step].source == line.node) return std::nullopt;
            reversed_moves_.push_back(steps_[step].move);
        }
        book::Position position;
        for (const book::Move move : reversed_moves_ | std::views::reverse) position.play(move);
        return position;
    }

    void extend_line(const PendingLine& line) {
        // The probability that the opponent plays a move that this book would not.
        constexpr double kSidelineProbability = 0.01;
        const std::optional<book::Position> position = replay_line(line);
        if (!position) return;
        const std::span<const Arc> arcs = graph_->get_arcs(line.node);
        const bool is_repeated = is_written_[line.node];
        if (records_.size() + arcs.size() + (is_repeated ? reserved_record_count_ : 0) > max_record_count_) {
            if (is_repeated) ++counts_.truncated_transposition_count;
            return;
        }
        if (!is_repeated) reserved_record_count_ -= std::min(reserved_record_count_, arcs.size());
        is_written_[line.node] = true;
        plies_ = std::max(plies_, static_cast<std::uint32_t>(position->ply() + 1));

        const auto get_next_index = [&] {
            return static_cast<std::uint32_t>(kFirstRecordIndex + records_.size());
        };
        if (line.last_step != kNoRecord) records_[line.last_step].first_reply = get_next_index();
        const double weight_sum = sum_weights(arcs);
        const double priority_scale = find_priority_scale(arcs);
        for (const Arc& arc : arcs) {
            if (&arc != arcs.data()) records_.back().next_alternative = get_next_index();
            double probability = 1 / static_cast<double>(arcs.size());
            if (weight_sum > 0) probability = arc.weight > 0 ? arc.weight / weight_sum : kSidelineProbability;
            if (arc.target != MoveGraph::kNoNode) {
                pending_lines_.push(
                    {line.probability * probability, static_cast<std::uint32_t>(steps_.size()), arc.target});
            }
            records_.push_back(make_record(*position, arc, priority_scale));
            steps_.push_back({line.last_step, line.node, arc.move});
        }
    }

    const MoveGraph* graph_;
    std::size_t max_record_count_;
    std::size_t reserved_record_count_;  ///< For positions that are not yet written.
    std::vector<bool> is_written_;
    std::priority_queue<PendingLine> pending_lines_;
    std::vector<Record> records_;
    std::vector<Step> steps_;  ///< Parallel to `records_`.
    std::vector<book::Move> reversed_moves_;
    std::uint32_t plies_ = 0;
    ExportCounts counts_;
};

std::string encode_header(const TreeBuilder& tree) {
    constexpr int kUnlimitedPlies = 9999;
    Header header{.author = decltype(Header::author)(kExportAuthor),
                  .plies = tree.plies(),
                  .move_count = static_cast<std::uint32_t>(tree.records().size()),
                  .priority_influence = kLinearInfluence,
                  .max_plies = kUnlimitedPlies};
    kAbkSignature.copy(header.signature.data(), header.signature.size());
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
    bytes.resize(kHeaderBytes, 'x');  // Arena's padding.
    return bytes;
}

}  // namespace
}  // namespace formats::arena

namespace formats {

ExportCounts write_arena(book::LayeredBook& layered_book, const ExportOptions& options, ByteSink& out) {
    // The moves of any one position fit in the minimum. Readers use signed offsets of 32 bits.
    constexpr std::uint64_t kMinBytes = std::uint64_t{32} << 10;
    constexpr std::uint64_t kMaxBytes = std::uint64_t{2} << 30;
    if (options.max_bytes < kMinBytes || options.max_bytes > kMaxBytes) {
        throw book::Error(
            book::ErrorCode::invalid_argument,
            fmt::format("the size limit of an Arena book must be from 32 KB to 2 GB, got {} bytes",
                        options.max_bytes));
    }
    const arena::MoveGraph graph(layered_book, options);
    const arena::TreeBuilder tree(graph, (options.max_bytes - arena::kHeaderBytes) / sizeof(arena::Record));
    out.write(arena::encode_header(tree));
    out.write({reinterpret_cast<const char*>(tree.records().data()), tree.records().size_bytes()});
    return tree.counts();
}

}  // namespace formats
