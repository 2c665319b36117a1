#include "formats/pgn/variation_writer.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "editing/annotation_rating.hpp"
#include "editing/nag.hpp"
#include "formats/export/annotation_index.hpp"
#include "formats/graph/bounded_pipeline.hpp"
#include "formats/graph/position_graph.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/pgn/comments.hpp"
#include "formats/pgn/writer.hpp"

namespace formats {
namespace {

/// One game of the export: the line to `node`, and as much of the subtree of `node` as fits.
struct VariationGame {
    GraphNode node = 0;
    book::Game line{};
    /// For a root of the graph. The line of any other node has been written in an earlier game.
    bool is_root = false;
    std::size_t round = 0;
};

/// What a `VariationWriter` produces for one game.
struct VariationText {
    std::string text{};
    ExportCounts counts{};
    std::vector<GraphNode> deferred_nodes{};  ///< Each needs a game of its own.
};

/// Writes games. Use one instance per thread.
class VariationWriter {
public:
    /// All arguments must outlive this object. `line_entries` has the entry of each move in the line of a
    /// root game, if the book has that move.
    VariationWriter(const PositionGraph& graph, const AnnotationIndex& annotations,
                    std::span<const std::optional<book::MoveEntry>> line_entries)
        : graph_(graph), annotations_(&annotations), line_entries_(line_entries) {}

    book::Game get_line(GraphNode node) { return graph_.get_line(node); }
    bool has_moves(const VariationGame& game) {
        std::vector<ChildMove> children;
        get_children({game.node, {}, game.line.position()}, children);
        return !children.empty();
    }

    VariationText write_game(const VariationGame& game) {
        const book::Game& line = game.line;
        writer_.begin_game(line.start(), book::Result::unknown,
                           {{"Event", std::string(kVariationsEvent)}, {"Round", std::to_string(game.round)}});
        std::string chapter;
        if (line.moves().empty())
            write_annotation(annotations_->get_annotation(line.start().key(), {}), {}, chapter);
        chapter.clear();
        book::Position position = line.start();
        for (std::size_t ply = 0; ply < line.moves().size(); position.play(line.moves()[ply++])) {
            const std::optional<book::MoveEntry> entry = game.is_root ? line_entries_[ply] : std::nullopt;
            result_.counts.position_count += entry ? 1U : 0U;
            write_move(position, entry ? make_child(*entry) : ChildMove{line.moves()[ply]},
                       {.first_choice = true}, chapter);
        }
        write_line(TraversalState{game.node, {}, position}, 0, chapter);
        writer_.end_game();
        result_.text = writer_.take_text();
        return std::exchange(result_, {});
    }

private:
    /// Other programs fail on larger games and deeper nesting.
    static constexpr std::size_t kMaxGameBytes = std::size_t{1} << 20;
    static constexpr int kMaxDepth = 100;

    /// A move to write. `target` is set if the spanning tree continues through it.
    struct ChildMove {
        book::Move move;
        std::optional<book::Rating> base{};  ///< Nullopt if the move is not in the book.
        bool is_placeholder = false;
        GraphNode target = kNoGraphNode;
    };

    /// The position of `node` or, if `gap_move` is set, the position outside the book after that move.
    struct TraversalState {
        GraphNode node;
        book::Move gap_move;
        book::Position position;
    };

    static ChildMove make_child(const book::MoveEntry& entry) {
        return {entry.move, entry.base(), is_placeholder(entry.source())};
    }

    /// Replaces `children` by the moves of `state`, by descending base rating.
    void get_children(const TraversalState& state, std::vector<ChildMove>& children) {
        children.clear();
        if (!state.gap_move) {
            for (const book::MoveEntry& entry : graph_.get_entries(state.node)) {
                if (state.position.is_legal(entry.move)) children.push_back(make_child(entry));
            }
        }
        for (const GraphNode target : graph_.get_children(state.node)) {
            const GraphEdge edge = graph_.get_tree_edge(target);
            if (state.gap_move && edge.first != state.gap_move) continue;
            const book::Move move = state.gap_move ? edge.second : edge.first;
            ChildMove* child = book::find_move(children, move);
            if (child == nullptr) child = &children.emplace_back(ChildMove{move});
            child->target = state.gap_move || !edge.second ? edge.to : state.node;
        }
        std::ranges::sort(children, std::greater{},
                          [](const ChildMove& child) { return std::pair(child.base, child.move); });
    }

    /// Returns the annotation to write. A ban gets the mark `??` unless it has another one.
    [[nodiscard]] book::Annotation get_annotation(const book::Position& position,
                                                  const ChildMove& child) const {
        if (!child.base) return {};
        book::Annotation annotation = annotations_->get_annotation(position.key(), child.move);
        if (child.base->banned() && std::ranges::none_of(annotation.nags, book::is_mark))
            annotation.nags.insert(annotation.nags.begin(), book::kBlunderNag);
        return annotation;
    }

    /// Like `get_implied_rating`. For a move without a mark, that depends only on `first_choice`.
    book::Rating get_cached_implied_rating(const book::MergedAnnotation& context) {
        if (context.annotated_rating || context.ending_rating || context.is_interesting)
            return get_implied_rating(context);
        std::optional<book::Rating>& rating = unmarked_ratings_[context.first_choice ? 1 : 0];
        if (!rating) rating = get_implied_rating(context);
        return *rating;
    }

    /// `context` has what the move's location in the game implies. `chapter` is the inherited chapter, and is
    /// updated for the following moves.
    void write_move(const book::Position& position, const ChildMove& child, book::MergedAnnotation context,
                    std::string& chapter) {
        writer_.write_move(position, child.move);
        if (!child.base) return writer_.write_comment({}, "[%skip]");
        const book::Annotation annotation = get_annotation(position, child);
        context.is_placeholder_only = false;
        context.annotated_rating = book::get_mark_rating(annotation.nags);
        context.is_interesting = std::ranges::contains(annotation.nags, book::kInterestingNag);
        std::string command;
        if (child.is_placeholder || get_cached_implied_rating(context) != *child.base)
            command = (child.is_placeholder ? "[%placeholder " : "[%rating ") + to_string(*child.base) + "]";
        write_annotation(annotation, std::move(command), chapter);
        ++result_.counts.move_count;
    }

    void write_annotation(const book::Annotation& annotation, std::string commands, std::string& chapter) {
        for (const std::uint16_t nag : annotation.nags) writer_.write_nag(nag);
        commands += format_shape_commands(annotation.shapes);
        const std::vector<std::string>& chapters = annotation.chapters;
        if (chapters.size() > 1 || (chapters.empty() ? !chapter.empty() : chapters.front() != chapter)) {
            chapter = chapters.empty() ? "" : chapters.front();
            commands += format_chapter_command(chapter);
            for (const std::string& other : chapters | std::views::drop(1))
                commands += format_chapter_command(other);
        }
        writer_.write_comment(annotation.text, commands);
    }

    /// Returns the state after `child`, or nullopt if the line ends.
    static std::optional<TraversalState> advance(const TraversalState& state, const ChildMove& child) {
        if (child.target == kNoGraphNode) return std::nullopt;
        return TraversalState{child.target, child.target == state.node ? child.move : book::Move{},
                              state.position.after(child.move)};
    }

    /// Returns the rating that a reader derives from the end of the variation that starts with `first` in
    /// `position` and continues at `state`.
    [[nodiscard]] std::optional<book::Rating> get_ending_rating(const book::Position& position,
                                                                const ChildMove& first,
                                                                std::optional<TraversalState> state) {
        if (!annotations_->has_annotations()) return std::nullopt;
        book::VariationAssessment assessment;
        assessment.add_move(position.side_to_move(), get_annotation(position, first).nags);
        for (std::vector<ChildMove> children; state;) {
            get_children(*state, children);
            if (children.empty()) break;
            assessment.add_move(state->position.side_to_move(),
                                get_annotation(state->position, children.front()).nags);
            state = advance(*state, children.front());
        }
        return assessment.get_ending_rating();
    }

    void write_variation(const TraversalState& state, const ChildMove& child, int depth,
                         std::string chapter) {
        std::optional<TraversalState> next = advance(state, child);
        if (next && !next->gap_move && (writer_.size() >= kMaxGameBytes || depth > kMaxDepth)) {
            result_.deferred_nodes.push_back(child.target);
            next.reset();
        }
        writer_.open_variation();
        write_move(state.position, child, {.ending_rating = get_ending_rating(state.position, child, next)},
                   chapter);
        write_line(next, depth, std::move(chapter));
        writer_.close_variation();
    }

    void write_line(std::optional<TraversalState> state, int depth, std::string chapter) {
        for (std::vector<ChildMove> children; state;) {
            get_children(*state, children);
            if (children.empty()) return;
            result_.counts.position_count += children.front().base ? 1U : 0U;
            const std::string parent_chapter = chapter;
            write_move(state->position, children.front(), {.first_choice = true}, chapter);
            for (const ChildMove& child : children | std::views::drop(1))
                write_variation(*state, child, depth + 1, parent_chapter);
            state = advance(*state, children.front());
        }
    }

    GraphReader graph_;
    const AnnotationIndex* annotations_;
    std::span<const std::optional<book::MoveEntry>> line_entries_;
    std::array<std::optional<book::Rating>, 2> unmarked_ratings_;
    PgnWriter writer_;
    VariationText result_;
};

/// Writes the games of an export in parallel. The nodes that one generation of games defers are the next
/// generation, so the output does not depend on the number of threads.
class VariationExport {
public:
    /// `branch` is the line to the only root of `graph`, or null for a whole book.
    VariationExport(book::LayeredBook& layered_book, const PositionGraph& graph, const book::Game* branch)
        : graph_(&graph), branch_(branch), annotations_(layered_book) {
        for (std::size_t ply = 0; branch != nullptr && ply < branch->moves().size(); ++ply) {
            const std::vector<book::MoveEntry> entries =
                layered_book.find_entries(branch->keys()[ply]).entries.to_vector();
            const book::MoveEntry* entry = find_move(entries, branch->moves()[ply]);
            branch_entries_.push_back(entry != nullptr ? std::optional(*entry) : std::nullopt);
        }
    }

    ExportCounts write(ByteSink& out) {
        std::vector<GraphNode> nodes(
            std::from_range, std::views::iota(GraphNode{0}, static_cast<GraphNode>(graph_->roots().size())));
        while (!nodes.empty()) nodes = write_generation(nodes, out);
        out.write(checksum_.format_line());
        return counts_;
    }

private:
    struct Job {
        VariationGame game;
        std::optional<VariationWriter> writer;
        VariationText result;
    };

    /// Sets the game of `job` to that of `node`. Returns false if it would be empty.
    bool prepare_game(GraphNode node, Job& job) {
        if (!job.writer) job.writer.emplace(*graph_, annotations_, branch_entries_);
        VariationGame& game = job.game;
        game = {node, job.writer->get_line(node), node < graph_->roots().size()};
        if (branch_ != nullptr) {
            const book::Game suffix = std::exchange(game.line, *branch_);
            for (const book::Move move : suffix.moves()) game.line.play(move);
        }
        const bool has_introduction = game.is_root && branch_ == nullptr &&
                                      annotations_.get_annotation(game.line.start().key(), {}).has_content();
        if (!has_introduction && !job.writer->has_moves(game)) return false;
        game.round = ++game_count_;
        return true;
    }

    /// Writes a game for each of `nodes`, and returns the nodes that they defer.
    std::vector<GraphNode> write_generation(std::span<const GraphNode> nodes, ByteSink& out) {
        std::vector<GraphNode> deferred_nodes;
        std::size_t next_index = 0;
        run_bounded_pipeline<Job>(
            graph_->table().plan(),
            [&](Job& job) {
                while (next_index < nodes.size()) {
                    if (prepare_game(nodes[next_index++], job)) return true;
                }
                return false;
            },
            [](Job& job) { job.result = job.writer->write_game(job.game); },
            [&](Job& job) {
                const VariationText result = std::exchange(job.result, {});
                checksum_.add(result.text);
                out.write(result.text);
                counts_.position_count += result.counts.position_count;
                counts_.move_count += result.counts.move_count;
                deferred_nodes.append_range(result.deferred_nodes);
            });
        return deferred_nodes;
    }

    const PositionGraph* graph_;
    const book::Game* branch_;
    std::vector<std::optional<book::MoveEntry>> branch_entries_;
    AnnotationIndex annotations_;
    ExportChecksum checksum_;
    std::size_t game_count_ = 0;
    ExportCounts counts_;
};

}  // namespace

ExportCounts write_variations(book::LayeredBook& layered_book, const ExportOptions& options, ByteSink& out) {
    using enum PositionGraph::EdgeMode;
    const book::LayeredBook::ReadScope read_scope(layered_book);
    const bool is_branch = options.start.position().key() != book::Position().key();
    std::vector<book::Position> roots = layered_book.get_roots();
    if (is_branch) roots.insert(roots.begin(), options.start.position());
    const PositionTable table(layered_book, options.memory);
    const PositionGraph graph(table, std::move(roots), is_branch ? branch : spanning_tree);
    ExportCounts counts =
        VariationExport(layered_book, graph, is_branch ? &options.start : nullptr).write(out);
    if (!is_branch) counts.unreachable_move_count = table.move_count() - counts.move_count;
    return counts;
}

}  // namespace formats
