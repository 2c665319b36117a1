#include "formats/export/annotation_index.hpp"

#include <algorithm>

namespace formats {
namespace {

/// Returns a filter of the keys of `kTable` in all layers.
template <book::Table kTable>
book::KeyFilter make_table_filter(book::LayeredBook& layered_book) {
    constexpr std::uint64_t kBytesPerKey = 4;
    const auto for_each_key = [&](auto visit) {
        for (book::Store& store : layered_book.layers()) {
            for (book::Cursor<kTable> cursor(store); cursor.next();) visit(cursor.key());
        }
    };
    std::uint64_t key_count = 0;
    for_each_key([&](book::Key /*key*/) { ++key_count; });
    book::KeyFilter filter(kBytesPerKey * key_count);
    for_each_key([&](book::Key key) { filter.add(key); });
    return filter;
}

}  // namespace

AnnotationIndex::AnnotationIndex(book::LayeredBook& layered_book)
    : layered_book_(&layered_book),
      has_annotations_(std::ranges::any_of(
          layered_book.layers(), [](book::Store& store) { return !store.is_empty(book::Table::comments); })),
      comment_keys_(make_table_filter<book::Table::comments>(layered_book)),
      evaluation_keys_(make_table_filter<book::Table::evaluations>(layered_book)),
      name_keys_(make_table_filter<book::Table::names>(layered_book)),
      learning_keys_(make_table_filter<book::Table::learning>(layered_book)) {}

}  // namespace formats
