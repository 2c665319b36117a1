#include "formats/ctg/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "book/error.hpp"
#include "formats/ctg/graph.hpp"
#include "formats/ctg/move_counts.hpp"
#include "formats/ctg/ratings.hpp"
#include "formats/ctg/reachability.hpp"
#include "formats/io/input_reader.hpp"

namespace formats::ctg {
namespace {

/// A move of a real position.
struct RatedMove {
    book::Key key;
    OutcomeCounts counts;
    book::Move move;
    book::Rating rating;
    std::uint8_t nag;
};

struct RatedMoveOrder {
    auto operator()(const RatedMove& move) const noexcept { return std::pair(move.key, move.move.code()); }
};

using RatedMoves = ExternalSorter<RatedMove, RatedMoveOrder>;

SortBudget make_sort_budget(const ConversionOptions& options) {
    constexpr std::size_t kBaseBytes = std::size_t{32} << 20;  // Code, decompression and file buffers.
    // At most three sorters or readers are in use at a time. The rest is for the arrays over all nodes.
    constexpr std::size_t kShareCount = 4;
    const std::size_t share_bytes = (options.memory - std::min(options.memory, kBaseBytes)) / kShareCount;
    // Longer runs are no faster.
    return {std::clamp(share_bytes, std::size_t{1} << 20, std::size_t{64} << 20),
            options.temporary_directory};
}

Graph read_graph(const Input& input, const ConversionOptions& options) {
    constexpr std::uint64_t kPagesPerProgressReport = 256;
    const auto throw_bad_input = [&](const std::string& reason) {
        throw book::Error(book::ErrorCode::bad_input, input.name() + reason);
    };
    InputReader reader({input});
    std::string page(kPageBytes, '\0');
    std::size_t byte_count = reader.next() ? reader.read_with_ratio_limit(page) : 0;
    if (byte_count < kSignature.size() || !page.starts_with(kSignature))
        throw_bad_input(" is not a ChessBase book: the CTG signature is missing");
    if (byte_count < kPageBytes) throw_bad_input(" is truncated: the header is incomplete");
    const std::uint32_t expected_page_count = read_data_page_count(page);

    GraphBuilder builder(make_sort_budget(options));
    std::vector<Record> records;
    std::uint64_t page_count = 0;
    while ((byte_count = reader.read_with_ratio_limit(page)) == kPageBytes) {
        ++page_count;
        if (!parse_page(page, records)) {
            throw_bad_input(
                fmt::format(" is corrupt: the records of the page at offset {} do not match its header",
                            page_count * kPageBytes));
        }
        if (builder.node_count() + records.size() >= kNoNode)
            throw_bad_input(" exceeds the limit of 4 billion positions");
        for (const Record& record : records) builder.add_record(record);
        if (options.on_progress && page_count % kPagesPerProgressReport == 0)
            options.on_progress(reader.bytes_done(), reader.bytes_total());
    }
    if (page_count < expected_page_count)
        throw_bad_input(fmt::format(" is truncated: it has {} of {} pages", page_count, expected_page_count));
    if (byte_count > 0) throw_bad_input(" is truncated: the last page is incomplete");
    return std::move(builder).finish();
}

/// Adds the moves of each real position of `graph` to `moves`, and returns their count.
std::uint64_t collect_moves(const Graph& graph, const SortBudget& budget, RatedMoves& moves) {
    const SortedEdges transpositions = estimate_move_counts(graph, budget);
    const std::vector<std::uint8_t> symmetry_masks =
        find_reachable_symmetries(graph, budget.temporary_directory);
    SortedEdges::Reader edges(graph.edges);
    SortedEdges::Reader estimated_edges(transpositions);
    auto illegal_en_passant = graph.illegal_en_passant_files.begin();
    std::vector<Edge> group;
    std::vector<book::Rating> ratings;
    std::uint64_t move_count = 0;
    NodeIndex source = 0;
    for (RecordReader nodes(graph.nodes); !nodes.empty(); nodes.pop(), ++source) {
        edges.take_group(&Edge::source, source, group);
        for (Edge& edge : group) {
            if (!edge.is_transposition) continue;
            edge.counts = estimated_edges.front().counts;
            estimated_edges.pop();
        }
        rate_edges(group, ratings);
        // Nothing tells which of its symmetric positions an unreachable record stands for, so it gives all.
        const unsigned mask = symmetry_masks[source] == 0 ? ~0U : symmetry_masks[source];
        const auto add_positions = [&](std::optional<std::uint8_t> en_passant_file) {
            for (Symmetry symmetry = 0; symmetry < kSymmetryCount; ++symmetry) {
                const book::Key key = nodes.front().keys[symmetry];
                if (key == 0 || (mask >> symmetry & 1) == 0) continue;
                for (std::size_t i = 0; i < group.size(); ++i) {
                    moves.add({key ^ compute_en_passant_key(en_passant_file, symmetry), group[i].counts,
                               apply_symmetry(group[i].move, symmetry), ratings[i], group[i].nag});
                }
                move_count += group.size();
            }
        };
        add_positions(std::nullopt);
        while (illegal_en_passant != graph.illegal_en_passant_files.end() &&
               illegal_en_passant->first == source)
            add_positions(illegal_en_passant++->second);
    }
    moves.finish();
    return move_count;
}

void read_batches(const RatedMoves& moves, const ConvertedBook::BatchHandler& handler) {
    constexpr std::size_t kBatchBytes = std::size_t{256} << 10;
    MoveBatch move_batch;
    AnnotationBatch annotation_batch;
    std::vector<RatedMove> group;
    std::vector<book::MoveEntry> entries;
    std::vector<book::Annotation> annotations;
    for (RatedMoves::Reader reader(moves); reader.take_next_group(&RatedMove::key, group);) {
        entries.clear();
        annotations.clear();
        for (const RatedMove& move : group) {
            if (!entries.empty() && entries.back().move == move.move) continue;  // A collision of keys.
            book::MoveEntry& entry = entries.emplace_back();
            entry.move = move.move;
            entry.ratings.set(book::Source::book, move.rating);
            for (std::size_t outcome = 0; outcome < move.counts.size(); ++outcome)
                entry.counts.add(static_cast<book::Outcome>(outcome), move.counts[outcome]);
            if (is_known_nag(move.nag))
                annotations.push_back({.move = move.move, .source = book::Source::book, .nags = {move.nag}});
        }
        rate_by_counts(entries);
        move_batch.add(group.front().key, entries);
        if (!annotations.empty()) annotation_batch.add(group.front().key, annotations);
        if (move_batch.size_bytes() < kBatchBytes && !reader.empty()) continue;
        handler(move_batch, annotation_batch);
        move_batch.clear();
        annotation_batch.clear();
    }
}

}  // namespace
}  // namespace formats::ctg

namespace formats {

ConvertedBook read_ctg(const Input& input, const ConversionOptions& options) {
    const ctg::Graph graph = ctg::read_graph(input, options);
    const SortBudget budget = ctg::make_sort_budget(options);
    const auto moves = std::make_shared<ctg::RatedMoves>(budget);
    const std::uint64_t move_count = ctg::collect_moves(graph, budget, *moves);
    return {.read_batches =
                [moves](const ConvertedBook::BatchHandler& handler) { ctg::read_batches(*moves, handler); },
            .move_count = move_count,
            .invalid_record_count = graph.invalid_record_count,
            .has_weights = false};
}

}  // namespace formats
