#include "formats/ctg/graph.hpp"

#include <algorithm>

#include "formats/ctg/move_code.hpp"
#include "formats/ctg/position_code.hpp"

namespace formats::ctg {

GraphBuilder::GraphBuilder(const SortBudget& budget)
    : graph_{RecordFile<Node>(budget.temporary_directory), SortedEdges(budget)},
      targets_(budget),
      unresolved_edges_(budget) {}

void GraphBuilder::add_record(const Record& record) {
    const std::optional<DecodedPosition> decoded = decode_position(record.position);
    if (!decoded) {
        ++graph_.invalid_record_count;
        return;
    }
    const book::Position& position = decoded->position;
    const auto node_index = static_cast<NodeIndex>(node_count());
    Node node{.keys = {}, .counts = record.counts};
    std::swap(node.counts[index(book::Outcome::win)], node.counts[index(book::Outcome::loss)]);
    const Symmetry symmetry_count = position.castling_rooks() == 0 ? kSymmetryCount : kMirrorFiles;
    for (Symmetry symmetry = 0; symmetry < symmetry_count; ++symmetry) {
        node.keys[symmetry] = compute_symmetric_key(position, symmetry) ^
                              compute_en_passant_key(decoded->en_passant_file, symmetry);
    }
    graph_.nodes.append(node);
    targets_.add({node.keys[0], node_index, record.counts, record.recommendation});
    if (graph_.start == kNoNode && node.keys[0] == book::Position().key()) graph_.start = node_index;

    record_moves_.clear();
    for (std::size_t offset = 0; offset < record.moves.size(); offset += 2) {
        const auto candidates = decode_move(position, static_cast<std::uint8_t>(record.moves[offset]));
        if (!candidates[0]) ++graph_.invalid_record_count;
        for (const book::Move move : candidates) {
            if (!move || std::ranges::contains(record_moves_, move)) continue;
            record_moves_.push_back(move);
            add_edge(position, {.key = 0,
                                .source = node_index,
                                .move = move,
                                .nag = static_cast<std::uint8_t>(record.moves[offset + 1]),
                                .symmetry = 0,
                                .is_ambiguous = static_cast<bool>(candidates[1]),
                                .illegal_en_passant_file = {}});
        }
    }
}

/// Completes `edge`, a move in `position`, with the key of its target.
void GraphBuilder::add_edge(const book::Position& position, UnresolvedEdge edge) {
    const book::Position next = position.after(edge.move);
    edge.symmetry = find_normalizing_symmetry(next);
    edge.key = compute_symmetric_key(next, edge.symmetry);
    const bool is_double_push = position.piece_on(edge.move.from()) == book::Piece::pawn &&
                                rank_of(edge.move.to()) - rank_of(edge.move.from()) == 2;
    if (is_double_push && next.key() != compute_symmetric_key(next, 0)) {
        const auto file = static_cast<std::uint8_t>(file_of(edge.move.to()));
        if (next.origins(book::Piece::pawn, book::square_at(file, 2)) != 0) {
            edge.key ^= compute_en_passant_key(file, edge.symmetry);
        } else {
            edge.illegal_en_passant_file =
                static_cast<std::uint8_t>(file_of(apply_symmetry(edge.move, edge.symmetry).to()));
        }
    }
    unresolved_edges_.add(edge);
}

std::vector<bool> GraphBuilder::find_repeated_nodes() {
    std::vector<bool> is_repeated(node_count());
    std::optional<book::Key> previous_key;
    for (SortedTargets::Reader targets(targets_); !targets.empty(); targets.pop()) {
        if (std::exchange(previous_key, targets.front().key) != targets.front().key) continue;
        is_repeated[targets.front().node] = true;
        ++graph_.invalid_record_count;
    }
    return is_repeated;
}

Graph GraphBuilder::finish() && {
    targets_.finish();
    unresolved_edges_.finish();
    const std::vector<bool> is_repeated = find_repeated_nodes();
    SortedTargets::Reader targets(targets_);
    std::vector<UnresolvedEdge> group;
    for (UnresolvedEdges::Reader edges(unresolved_edges_); !edges.empty();) {
        const book::Key key = edges.front().key;
        while (!targets.empty() && targets.front().key < key) targets.pop();
        const bool has_target = !targets.empty() && targets.front().key == key;
        const Target target = has_target ? targets.front() : Target{key, kNoNode, {}, Recommendation::none};
        for (group.clear(); !edges.empty() && edges.front().key == key; edges.pop()) {
            // Of the two moves of an ambiguous code, the file has the position after the right one.
            const UnresolvedEdge& edge = edges.front();
            if (!is_repeated[edge.source] && (has_target || !edge.is_ambiguous)) group.push_back(edge);
        }
        for (const UnresolvedEdge& edge : group) {
            graph_.edges.add({edge.source, target.node, target.counts, edge.move, edge.nag,
                              target.recommendation, edge.symmetry, has_target && group.size() > 1});
            if (has_target && edge.illegal_en_passant_file)
                graph_.illegal_en_passant_files.emplace(target.node, *edge.illegal_en_passant_file);
        }
    }
    graph_.edges.finish();
    return std::move(graph_);
}

}  // namespace formats::ctg
