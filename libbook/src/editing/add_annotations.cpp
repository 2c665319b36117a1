#include "editing/add_annotations.hpp"

#include <algorithm>
#include <map>

#include "base/key_sort.hpp"
#include "base/key_table.hpp"
#include "editing/annotation_rating.hpp"
#include "editing/nag.hpp"
#include "editing/repertoire.hpp"
#include "storage/editor.hpp"

namespace book {
namespace {

struct KeyedNodeId {
    Key key;
    AnnotatedMoveForest::Id id;
};

void keep_minimum(std::optional<Rating>& kept, std::optional<Rating> other) noexcept {
    if (other && (!kept || *other < *kept)) kept = other;
}

/// Processes the positions of a forest in ascending order of keys, so that each page is visited once.
class AnnotationImporter {
public:
    AnnotationImporter(Transaction& transaction, const AnnotatedMoveForest& forest, const AddOptions& options)
        : transaction_(&transaction),
          forest_(&forest),
          options_(options),
          editor_(transaction),
          has_stored_annotations_(!transaction.store().is_empty(Table::comments)) {}

    AddReport run() {
        std::vector<KeyedNodeId> sorted;
        sorted.reserve(forest_->nodes().size());
        for (AnnotatedMoveForest::Id id = 0; id < forest_->nodes().size(); ++id) {
            if ((*forest_)[id].is_stored) sorted.push_back({(*forest_)[id].key, id});
        }
        if (options_.replace) add_positions_with_notes(sorted);
        sort_by_key(sorted);
        constexpr std::ptrdiff_t kPrefetchDistance = 16;
        auto prefetched = sorted.begin();
        incoming_edges_.reserve(sorted.size());
        report_.added.reserve(sorted.size());
        for (auto first = sorted.begin(); first != sorted.end();) {
            const auto last = std::find_if(first, sorted.end(),
                                           [&](const KeyedNodeId& next) { return next.key != first->key; });
            // The nodes of adjacent keys are far apart in memory.
            for (; prefetched != sorted.end() && prefetched - last < kPrefetchDistance; ++prefetched) {
                if (prefetched->id == AnnotatedMoveForest::kNone) continue;
                // A node may span two cache lines.
                prefetch((*forest_)[prefetched->id].key);
                prefetch((*forest_)[prefetched->id].ending_rating);
            }
            update_position(first->key, {first, last});
            first = last;
        }
        write_annotations();
        find_transpositions();
        for (const Position& start : forest_->starts()) editor_.add_root(start);
        transaction_->put(batch_);
        editor_.flush();

        sort_by_node_id(report_.added);
        sort_by_node_id(report_.rerated);
        std::ranges::sort(report_.transpositions);
        return std::move(report_);
    }

private:
    /// A pigeonhole sort: the node ids of `changes` are distinct.
    void sort_by_node_id(std::vector<AddReport::BaseChange>& changes) const {
        if (changes.empty()) return;
        std::vector<AddReport::BaseChange> by_node_id(forest_->nodes().size(),
                                                      {AnnotatedMoveForest::kNone, {}, {}});
        for (const AddReport::BaseChange& change : changes) by_node_id[change.node_id] = change;
        std::erase_if(by_node_id, [](const AddReport::BaseChange& change) {
            return change.node_id == AnnotatedMoveForest::kNone;
        });
        changes = std::move(by_node_id);
    }

    /// Appends the stored positions that have annotations, so that `replace` also visits those not in the
    /// forest.
    void add_positions_with_notes(std::vector<KeyedNodeId>& positions) {
        for (Cursor<Table::moves> cursor(transaction_->store()); cursor.next();) {
            cursor.records().decode_into(old_entries_);
            if (std::ranges::any_of(old_entries_, has_notes))
                positions.push_back({cursor.key(), AnnotatedMoveForest::kNone});
        }
        for (const Key key : transaction_->store().get_keys(Table::comments))
            positions.push_back({key, AnnotatedMoveForest::kNone});
    }

    /// Fills `annotations_` and `first_node_ids_` from the nodes of one position.
    void merge_annotations(std::span<const KeyedNodeId> node_ids) {
        annotations_.clear();
        first_node_ids_.clear();
        const AnnotatedMoveForest::MoveNode* first_choice = nullptr;
        for (const KeyedNodeId& node_id : node_ids) {
            const AnnotatedMoveForest::MoveNode& node = (*forest_)[node_id.id];
            MergedAnnotation* annotation = find_move(annotations_, node.move);
            if (annotation == nullptr) {
                annotation = &annotations_.emplace_back(MergedAnnotation{node.move});
                first_node_ids_.push_back(node_id.id);
            }
            if (node.is_placeholder) {
                keep_minimum(annotation->placeholder_rating, node.annotated_rating);
                continue;
            }
            const std::span<const std::uint16_t> nags = forest_->get_nags(node_id.id);
            annotation->is_placeholder_only = false;
            annotation->is_interesting |= std::ranges::contains(nags, kInterestingNag);
            annotation->is_unmarked |= std::ranges::none_of(nags, is_mark);
            keep_minimum(annotation->annotated_rating,
                         node.annotated_rating ? node.annotated_rating : get_mark_rating(nags));
            keep_minimum(annotation->ending_rating, node.ending_rating);
            if (first_choice == nullptr || node.variation_depth < first_choice->variation_depth)
                first_choice = &node;
        }
        if (first_choice != nullptr) find_move(annotations_, first_choice->move)->first_choice = true;
    }

    void update_position(Key key, std::span<const KeyedNodeId> node_ids) {
        while (!node_ids.empty() && node_ids.back().id == AnnotatedMoveForest::kNone)
            node_ids = node_ids.first(node_ids.size() - 1);
        merge_annotations(node_ids);
        transaction_->store().get_view<Table::moves>(key).decode_into(old_entries_);
        position_.entries = old_entries_;
        old_annotations_.clear();
        if (has_stored_annotations_)
            transaction_->store().get_view<Table::comments>(key).decode_into(old_annotations_);
        position_.annotations = old_annotations_;
        cleared_moves_.clear();
        if (options_.replace) position_.clear_notes(options_.side, cleared_moves_);
        if (!node_ids.empty()) {
            rate_moves((*forest_)[node_ids.front().id].mover);
            for (const MergedAnnotation& annotation : annotations_) annotate_move(annotation.move, node_ids);
        }
        batch_.add(key, position_.entries);
        if (position_.annotations != old_annotations_) {
            count_changed_comments();
            annotation_batch_.add(key, position_.annotations);
        }
        record_changes(key);
        position_.annotations.clear();  // The comments of one position can have megabytes.
    }

    void rate_moves(Color mover) {
        const RepertoireRole role = !options_.side           ? RepertoireRole::any_side
                                    : mover == options_.side ? RepertoireRole::repertoire_side
                                                             : RepertoireRole::opponent;
        // Only a side's own repertoire rates its moves, in the positions that it covers.
        if (role == RepertoireRole::repertoire_side) {
            position_.withdraw_ratings(~mover);
            if (options_.replace) position_.demote_unassigned_moves(cleared_moves_);
        }
        const bool ignores_marks = role == RepertoireRole::opponent && position_.has_repertoire(mover);
        for (MergedAnnotation& annotation : annotations_) {
            if (annotation.is_placeholder_only) continue;
            if (ignores_marks) annotation = {.move = annotation.move, .is_placeholder_only = false};
            position_.assign_move(annotation.move, options_.side,
                                  role == RepertoireRole::repertoire_side || annotation.annotated_rating ||
                                      annotation.is_interesting);
        }
        apply_annotation_ratings(position_.entries, annotations_, role);
    }

    /// Adds the comments, NAGs, shapes and chapters of the occurrences of `move` among `node_ids`.
    void annotate_move(Move move, std::span<const KeyedNodeId> node_ids) {
        Annotation* stored = nullptr;
        Annotation later_chapters;
        additions_.clear();
        for (const auto& [key, id] : node_ids) {
            const AnnotatedMoveForest::MoveNode& node = (*forest_)[id];
            const Annotation* addition = forest_->get_annotation(id);
            const bool has_chapter = node.chapter != AnnotatedMoveForest::kNone;
            if (node.move != move || (addition == nullptr && !has_chapter)) continue;
            if (stored == nullptr)
                stored =
                    &find_or_insert_annotation(position_.annotations, move, Source::notes, options_.side);
            // Every chapter has the first moves, so a later one is listed only where it comments or ends.
            if (has_chapter && stored->chapters.empty()) {
                stored->chapters.push_back(forest_->get_chapter(id));
            } else if (has_chapter &&
                       (node.ends_chapter || (addition != nullptr && !addition->text.empty()))) {
                later_chapters.chapters.push_back(forest_->get_chapter(id));
            }
            if (addition == nullptr) continue;
            if (std::ranges::any_of(addition->nags, is_mark)) std::erase_if(stored->nags, is_mark);
            additions_.push_back(addition);
        }
        if (!later_chapters.chapters.empty()) additions_.insert(additions_.begin(), &later_chapters);
        if (stored != nullptr) add_content(*stored, additions_);
    }

    void count_changed_comments() {
        const auto get_text = [&](std::span<const Annotation> annotations, Move move) {
            std::string text;
            for (const Annotation& annotation : annotations) {
                if (annotation.move == move) text += annotation.text;
            }
            return text;
        };
        for (const MoveEntry& entry : position_.entries) {
            if (get_text(old_annotations_, entry.move) != get_text(position_.annotations, entry.move))
                ++report_.comment_count;
        }
    }

    /// Writes the annotations of the moves, and then buffers the edits that build on them.
    void write_annotations() {
        struct PositionEdit {
            std::vector<const Annotation*> additions;
            std::string old_text;
        };
        std::map<Key, PositionEdit> edits;
        for (const auto& [key, annotation] : forest_->position_annotations())
            edits[key].additions.push_back(&annotation);
        for (auto& [key, edit] : edits)
            edit.old_text = combine_annotations(transaction_->store().get<Table::comments>(key), {}).text;
        transaction_->put(annotation_batch_);
        for (const auto& [key, move] : removed_moves_) editor_.remove_dependent_records(key, move);
        for (const auto& [key, edit] : edits) {
            std::vector<Annotation>& annotations = editor_.get_annotations(key);
            add_content(find_or_insert_annotation(annotations, {}, Source::notes, options_.side),
                        edit.additions);
            if (combine_annotations(annotations, {}).text != edit.old_text) ++report_.comment_count;
        }
    }

    void record_changes(Key key) {
        for (std::size_t i = 0; i < annotations_.size(); ++i) {
            const MoveEntry& updated = *find_move(position_.entries, annotations_[i].move);
            const MoveEntry* stored = find_move(old_entries_, updated.move);
            incoming_edges_.push_back(
                {(*forest_)[first_node_ids_[i]].next_key, first_node_ids_[i], stored == nullptr});
            if (stored == nullptr)
                report_.added.push_back({first_node_ids_[i], std::nullopt, updated.base()});
            if (stored != nullptr && stored->base() != updated.base())
                report_.rerated.push_back({first_node_ids_[i], stored->base(), updated.base()});

            MoveEntry previous = stored != nullptr ? *stored : MoveEntry{};
            const std::optional<Rating> notes_rating = updated.ratings.get(Source::notes);
            if (notes_rating && set_source_rating(previous, Source::notes, *notes_rating))
                editor_.clear_learning(key, updated.move);
        }
        for (const MoveEntry& stored : old_entries_) {
            if (!std::ranges::contains(cleared_moves_, stored.move) ||
                find_move(annotations_, stored.move) != nullptr)
                continue;
            ++report_.cleared_move_count;
            if (find_move(position_.entries, stored.move) == nullptr)
                removed_moves_.emplace_back(key, stored.move);
        }
    }

    /// Must run before the moves are written, because it looks up the previous state of the book.
    void find_transpositions() {
        sort_by_key(incoming_edges_);
        for (auto first = incoming_edges_.begin(); first != incoming_edges_.end();) {
            const auto last = std::find_if(first, incoming_edges_.end(),
                                           [&](const IncomingEdge& next) { return next.key != first->key; });
            const IncomingEdge& earliest = *std::ranges::min_element(
                first, last, {}, [](const IncomingEdge& a) { return std::pair(a.is_new, a.id); });
            for (const IncomingEdge& edge : std::span(first, last)) {
                if (edge.is_new &&
                    (&edge != &earliest || transaction_->store().contains(Table::moves, edge.key)))
                    report_.transpositions.push_back(edge.id);
            }
            first = last;
        }
    }

    /// A distinct move, keyed by its target position.
    struct IncomingEdge {
        Key key;
        AnnotatedMoveForest::Id id;
        bool is_new;
    };

    Transaction* transaction_;
    const AnnotatedMoveForest* forest_;
    AddOptions options_;
    Editor editor_;
    bool has_stored_annotations_;
    AddReport report_;
    RecordBatch<Table::moves> batch_;
    RecordBatch<Table::comments> annotation_batch_;
    std::vector<std::pair<Key, Move>> removed_moves_;
    std::vector<IncomingEdge> incoming_edges_;
    // State of the current position.
    std::vector<MergedAnnotation> annotations_;
    std::vector<AnnotatedMoveForest::Id> first_node_ids_;
    std::vector<MoveEntry> old_entries_;
    std::vector<Annotation> old_annotations_;
    AnnotatedPosition position_;
    std::vector<Move> cleared_moves_;
    std::vector<const Annotation*> additions_;
};

}  // namespace

AddReport add_annotations(Transaction& transaction, const AnnotatedMoveForest& forest,
                          const AddOptions& options) {
    return AnnotationImporter(transaction, forest, options).run();
}

}  // namespace book
