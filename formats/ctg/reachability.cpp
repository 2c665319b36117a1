#include "formats/ctg/reachability.hpp"

#include <queue>

namespace formats::ctg {
namespace {

/// The edges are read from disk in blocks of this many consecutive sources.
constexpr NodeIndex kNodesPerBlock = 1024;

struct Link {
    NodeIndex source;
    NodeIndex target;
    Symmetry symmetry;
};

/// Returns the mask that results from applying `symmetry` to each member of `mask`.
std::uint8_t compose_symmetries(unsigned mask, Symmetry symmetry) noexcept {
    unsigned composed = 0;
    for (unsigned member = 0; member < kSymmetryCount; ++member)
        composed |= (mask >> member & 1) << (member ^ symmetry);
    return static_cast<std::uint8_t>(composed);
}

}  // namespace

std::vector<std::uint8_t> find_reachable_symmetries(const Graph& graph,
                                                    const std::filesystem::path& temporary_directory) {
    std::vector<std::uint8_t> masks(graph.nodes.size());
    if (graph.start == kNoNode) return masks;
    const std::size_t block_count = masks.size() / kNodesPerBlock + 1;
    RecordFile<Link> links(temporary_directory);
    std::vector<std::uint64_t> block_offsets;
    for (SortedEdges::Reader edges(graph.edges); !edges.empty(); edges.pop()) {
        const Edge& edge = edges.front();
        block_offsets.resize(edge.source / kNodesPerBlock + 1, links.size());
        if (edge.target != kNoNode) links.append(Link{edge.source, edge.target, edge.symmetry});
    }
    block_offsets.resize(block_count + 1, links.size());

    // A worklist of the blocks in which a mask has changed.
    std::queue<NodeIndex> pending_blocks;
    std::vector<bool> is_pending(block_count);
    const auto add_symmetries = [&](NodeIndex node, std::uint8_t mask) {
        if ((mask & ~masks[node]) == 0) return;
        masks[node] |= mask;
        if (is_pending[node / kNodesPerBlock]) return;
        is_pending[node / kNodesPerBlock] = true;
        pending_blocks.push(node / kNodesPerBlock);
    };
    std::vector<Link> block_links;
    for (add_symmetries(graph.start, 1); !pending_blocks.empty(); pending_blocks.pop()) {
        const NodeIndex block = pending_blocks.front();
        is_pending[block] = false;
        block_links.resize(block_offsets[block + 1] - block_offsets[block]);
        links.read(block_offsets[block], block_links);
        for (const Link& link : block_links) {
            if (masks[link.source] != 0)
                add_symmetries(link.target, compose_symmetries(masks[link.source], link.symmetry));
        }
    }
    return masks;
}

}  // namespace formats::ctg
