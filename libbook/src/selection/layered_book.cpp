#include "selection/layered_book.hpp"

#include <ranges>

#include "selection/king_step.hpp"
#include "selection/learning_rules.hpp"
#include "selection/weights_setting.hpp"

namespace book {
namespace {

/// Returns `stored` with its king steps converted to castling. The result may refer to `buffer`.
MoveEntryView normalize_entries(const Position& position, MoveEntryView stored,
                                RecordBatch<Table::moves>& buffer) {
    bool has_king_step = false;
    for (const MoveEntry& entry : stored)
        has_king_step |= normalize_castling(position, entry.move) != entry.move;
    if (!has_king_step) return stored;
    std::vector<MoveEntry> entries;
    for (MoveEntry entry : stored) {
        entry.move = normalize_castling(position, entry.move);
        // Of two encodings of one move, the one with the higher-priority rating is kept.
        MoveEntry& kept = find_or_insert_move(entries, entry.move);
        if (kept.ratings.empty() ||
            std::pair(entry.source(), entry.base()) > std::pair(kept.source(), kept.base()))
            kept = entry;
    }
    buffer.clear();
    buffer.add(0, entries);
    BatchCursor cursor(buffer);
    cursor.next();
    return cursor.records();
}

}  // namespace

void to_choices(MoveEntryView entries, std::vector<Choice>& choices) {
    choices.clear();
    for (const MoveEntry& entry : entries)
        choices.push_back(make_choice(entry.move, entry.base(), entry.source()));
}

void remove_illegal_moves(std::vector<Choice>& choices, const Position& position) {
    std::erase_if(choices, [&](const Choice& choice) { return !position.is_legal(choice.move); });
}

LayeredBook::ReadScope::ReadScope(LayeredBook& layered_book) : top_(layered_book.top()) {
    for (Store& store : layered_book.layers() | std::views::drop(1))
        lower_layers_.push_back(std::make_unique<Snapshot>(store));
}

ResolvedSettings LayeredBook::resolve_settings(const Settings& requested) {
    Settings stored;
    bool follows_weights = false;
    if (!requested.mode || !requested.policy) {
        for (const Setting& setting : top().get<Table::settings>(kSingletonKey)) {
            if (setting.name == kFollowsWeightsSetting) {
                follows_weights = true;
            } else {
                stored.set(setting.name, setting.value);
            }
        }
    }
    ResolvedSettings resolved(requested, stored);
    const auto layer_follows_weights = [](Store& store) {
        return store.get_setting("mode") == to_string(Mode::polyglot) ||
               !store.get_setting(kFollowsWeightsSetting).empty();
    };
    // The default mode differs from `polyglot` only in its minimum.
    if (!requested.mode && !stored.mode && !requested.min_rating &&
        (follows_weights || std::any_of(layers_.begin() + 1, layers_.end(), layer_follows_weights)))
        resolved.min_external_rating = ResolvedSettings({.mode = Mode::polyglot}).min_rating;
    return resolved;
}

LayerLookup LayeredBook::find_entries(Key key) {
    return resolver_.resolve(layers_.size(),
                             [&](std::size_t layer) { return layers_[layer].get_view<Table::moves>(key); });
}

LayerLookup LayeredBook::find_entries(const Position& position) {
    normalized_entries_.resize(layers_.size());
    return resolver_.resolve(layers_.size(), [&](std::size_t layer) {
        const MoveEntryView stored = layers_[layer].get_view<Table::moves>(position.key());
        return normalize_entries(position, stored, normalized_entries_[layer]);
    });
}

bool LayeredBook::contains_move(Key key, Move move) {
    const std::vector<MoveEntry> entries = find_entries(key).entries.to_vector();
    return find_move(entries, move) != nullptr;
}

void LayeredBook::get_choices(Key key, std::vector<Choice>& choices) {
    const Snapshot snapshot(top());
    to_choices(find_entries(key).entries, choices);
    if (!choices.empty()) apply_learning(choices, top().get<Table::learning>(key));
}

void LayeredBook::resolve_king_steps(const Position& position, std::vector<Choice>& choices) {
    if (!has_possible_king_step(choices)) return;
    to_choices(find_entries(position).entries, choices);
    apply_learning(choices, top().get<Table::learning>(position.key()));
}

std::vector<BookMove> LayeredBook::get_moves(const Position& position, const ResolvedSettings& settings) {
    const ReadScope read_scope(*this);
    std::vector<Choice> found;
    get_choices(position.key(), found);
    resolve_king_steps(position, found);
    remove_illegal_moves(found, position);
    compute_probabilities(found, settings);
    return attach_statistics(position.key(), found);
}

std::vector<BookMove> LayeredBook::attach_statistics(Key key, std::span<const Choice> choices) {
    std::vector<BookMove> moves;
    if (choices.empty()) return moves;
    const LayerLookup lookup = find_entries(key);
    const std::vector<MoveEntry> entries = lookup.entries.to_vector();
    const std::vector<MoveLearningState> states = top().get<Table::learning>(key);
    for (const Choice& choice : choices) {
        const MoveEntry* entry = find_move(entries, choice.move);
        const MoveLearningState* state = find_move(states, choice.move);
        moves.push_back({choice, entry != nullptr ? entry->counts : Counts{},
                         state != nullptr ? state->results : Counts{}, lookup.layer});
    }
    std::ranges::sort(moves, std::greater{}, [](const BookMove& move) {
        return std::tuple(move.chance, move.rating, move.counts.games(), move.move);
    });
    return moves;
}

std::optional<OpeningName> LayeredBook::find_opening_name(std::span<const Key> keys) {
    const ReadScope read_scope(*this);
    for (const Key key : keys | std::views::reverse) {
        for (Store& store : layers_) {
            if (std::optional<OpeningName> name = store.get<Table::names>(key)) return name;
        }
    }
    return std::nullopt;
}

Annotation LayeredBook::get_annotation(Key key, Move move) {
    Annotation combined{.move = move};
    for (Store& store : layers_) {
        Annotation annotation = combine_annotations(store.get<Table::comments>(key), move);
        if (!combined.has_content()) {
            combined = std::move(annotation);
        } else {
            combined.text = std::move(annotation.text);
        }
        if (!combined.text.empty()) break;
    }
    return combined;
}

std::optional<Evaluation> LayeredBook::find_evaluation(Key key, Move move) {
    for (Store& store : layers_) {
        const std::vector<Evaluation> evaluations = store.get<Table::evaluations>(key);
        if (const Evaluation* found = find_move(evaluations, move)) return *found;
    }
    return std::nullopt;
}

std::vector<Position> LayeredBook::get_roots() {
    std::vector<Position> roots(1);
    for (Store& store : layers_) {
        for (Cursor<Table::roots> cursor(store); cursor.next();)
            roots.push_back(Position::from_fen(cursor.get_record().fen));
    }
    return roots;
}

LayeredCursor::LayeredCursor(LayeredBook& layered_book, Key first_key)
    : learning_(layered_book.top(), first_key), has_learning_(learning_.next()) {
    if (layered_book.layers().size() == 1) {
        only_layer_.emplace(layered_book.top(), first_key);
        return;
    }
    for (Store& store : layered_book.layers()) layers_.add_source(store, first_key);
}

bool LayeredCursor::merge_next() {
    if (!layers_.next()) return false;
    key_ = layers_.key();
    const std::span<const std::size_t> matches = layers_.matches();
    const auto get_entries = [&](std::size_t i) { return layers_.source(matches[i]).records(); };
    entries_ = resolver_.resolve(matches.size(), get_entries).entries;
    return true;
}

}  // namespace book
