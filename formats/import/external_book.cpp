#include "formats/import/external_book.hpp"

#include <algorithm>
#include <cassert>

#include "base/ascii.hpp"
#include "book/error.hpp"
#include "editing/merging.hpp"
#include "formats/parallel/pipeline.hpp"
#include "formats/polyglot/reader.hpp"
#include "formats/registry.hpp"
#include "graph/chess960_roots.hpp"
#include "storage/conditional_rating.hpp"
#include "storage/editor.hpp"
#include "storage/game_ratings.hpp"

namespace formats {
namespace {

void set_polyglot_mode(book::Transaction& transaction) {
    transaction.set_setting("mode", "polyglot");
}

/// Returns whether `input` is an index file, and `inputs` has a readable book with the same stem.
bool is_index_of_other_input(const Input& input, const InputList& inputs) {
    const auto is_readable = [](const Input& book) {
        return find_format_by_extension(book.name())->read_book != nullptr;
    };
    const auto get_stem = [](const Input& book) {
        return book::to_lower(std::filesystem::path(book.name()).replace_extension().string());
    };
    return !is_readable(input) && std::ranges::any_of(inputs, [&](const Input& other) {
        return is_external_book(other) && is_readable(other) && get_stem(other) == get_stem(input);
    });
}

/// Applies `incoming` to the stored positions. Returns whether any counts have changed.
bool update_external_moves(book::Transaction& transaction, const MoveBatch& incoming) {
    book::Editor editor(transaction);
    MoveBatch batch;
    std::vector<book::MoveEntry> entries;
    bool has_new_counts = false;
    for (book::BatchCursor cursor(incoming); cursor.next();) {
        transaction.store().get_view<book::Table::moves>(cursor.key()).decode_into(entries);
        bool needs_game_ratings = false;
        for (const book::MoveEntry& incoming_entry : cursor.records()) {
            book::MoveEntry& entry = book::find_or_insert_move(entries, incoming_entry.move);
            const std::uint64_t old_game_count = entry.counts.games();
            if (!entry.ratings.get(book::Source::book)) {
                entry.counts += incoming_entry.counts;
            } else if (incoming_entry.counts.games() > old_game_count) {
                entry.counts = incoming_entry.counts;
            }
            needs_game_ratings |= entry.counts.games() != old_game_count;
            if (set_source_rating(entry, book::Source::book, incoming_entry.base()))
                editor.clear_learning(cursor.key(), entry.move);
        }
        needs_game_ratings ? rate_by_counts(entries) : apply_conditional_ratings(entries);
        has_new_counts |= needs_game_ratings;
        batch.add(cursor.key(), entries);
    }
    transaction.put(batch);
    editor.flush();
    return has_new_counts;
}

/// Makes `incoming` the only annotations with the source `book` of the moves in `moves`.
void replace_external_annotations(book::Transaction& transaction, const MoveBatch& moves,
                                  const AnnotationBatch& incoming) {
    AnnotationBatch batch;
    std::vector<book::Annotation> annotations;
    std::vector<book::MoveEntry> entries;
    for (book::BatchCursor cursor(moves); cursor.next();) {
        transaction.store().get_view<book::Table::comments>(cursor.key()).decode_into(annotations);
        if (annotations.empty()) continue;
        cursor.records().decode_into(entries);
        const std::size_t erased_count = std::erase_if(annotations, [&](const book::Annotation& annotation) {
            return annotation.source == book::Source::book && find_move(entries, annotation.move) != nullptr;
        });
        if (erased_count > 0) batch.add(cursor.key(), annotations);
    }
    transaction.put(batch);
    transaction.merge(incoming);
}

}  // namespace

bool is_external_book(const Input& input) {
    return has_format_kind(input, FormatKind::external_book);
}

bool is_polyglot_book(const Input& input) {
    return is_external_book(input) && find_format_by_extension(input.name())->read_book == read_polyglot;
}

ConvertedBook read_external_book(const Input& input, const ConversionOptions& options) {
    const std::string& name = input.name();
    if (!is_external_book(input))
        throw book::Error(book::ErrorCode::invalid_argument,
                          name + " does not have the extension of an external book");
    const Format* format = find_format_by_extension(name);
    if (format->read_book == nullptr)
        throw book::Error(book::ErrorCode::bad_input, name + " " + std::string(format->rejection_message));
    ConvertedBook external_book = format->read_book(input, options);
    if (external_book.move_count == 0)
        throw book::Error(book::ErrorCode::bad_input, name + " contains no moves");
    return external_book;
}

std::vector<ConvertedBook> read_external_books(const InputList& inputs, const ConversionOptions& options) {
    std::vector<ConvertedBook> books;
    for (const Input& input : inputs) {
        if (is_external_book(input) && !is_index_of_other_input(input, inputs))
            books.push_back(read_external_book(input, options));
    }
    return books;
}

void set_default_mode(book::Transaction& transaction, std::span<const ConvertedBook> books) {
    if (std::ranges::all_of(books, &ConvertedBook::has_weights)) set_polyglot_mode(transaction);
}

void import_external_book(book::Transaction& transaction, const ConvertedBook& external_book) {
    const bool has_moves = transaction.metadata().position_count > 0;
    const bool has_annotations = !transaction.store().is_empty(book::Table::comments);
    bool has_new_counts = false;
    external_book.read_batches([&](const MoveBatch& moves, const AnnotationBatch& annotations) {
        has_moves ? void(has_new_counts |= update_external_moves(transaction, moves))
                  : transaction.merge(moves);
        has_annotations ? replace_external_annotations(transaction, moves, annotations)
                        : transaction.merge(annotations);
    });
    if (has_new_counts) update_outdated_ratings(transaction);
    add_chess960_roots(transaction);
}

void merge_polyglot_books(book::Transaction& transaction, book::LayeredBook& output,
                          const InputList& inputs) {
    assert(!inputs.empty());
    // Only adjacent batches of similar size are merged early, which avoids quadratic copying.
    std::vector<MoveBatch> batches;
    const auto merge_last_two = [&] {
        batches[batches.size() - 2].merge(batches.back());
        batches.pop_back();
    };
    run_indexed_pipeline<MoveBatch>(
        inputs.size(),
        [&](std::size_t index, MoveBatch& batch) {
            // A Polyglot book is one batch.
            read_external_book(inputs[index])
                .read_batches([&](const MoveBatch& moves, const AnnotationBatch&) { batch = moves; });
        },
        [&](std::size_t /*index*/, MoveBatch& batch) {
            batches.push_back(std::move(batch));
            while (batches.size() > 1 &&
                   batches[batches.size() - 2].size_bytes() <= 2 * batches.back().size_bytes())
                merge_last_two();
        });
    while (batches.size() > 1) merge_last_two();
    replace_with_moves(transaction, output, batches.front());
    add_chess960_roots(transaction);
    set_polyglot_mode(transaction);
}

book::Store create_temporary_book(const ConvertedBook& external_book, const std::string& name) {
    book::Store store = book::Store::create_in_memory(name);
    book::Transaction transaction(store, book::Transaction::Kind::unlogged);
    set_default_mode(transaction, {&external_book, 1});
    import_external_book(transaction, external_book);
    transaction.commit();
    return store;
}

book::Store open_external_book(const Input& input) {
    return create_temporary_book(read_external_book(input), input.name());
}

}  // namespace formats
