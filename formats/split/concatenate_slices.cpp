#include <fmt/format.h>

#include "book/error.hpp"
#include "formats/split/slices.hpp"
#include "storage/table_append.hpp"
#include "storage/undo.hpp"

namespace formats {
namespace {

void check_slice_number(book::Store& store, book::KeyPartition expected_slice) {
    const std::string slice = store.get_setting(kSliceSetting);
    if (slice.empty() || store.get_metadata().last_log_id != 1) {
        throw book::Error(book::ErrorCode::bad_input,
                          store.name() + " was not written by `bookctl reduce`, or has changed since");
    }
    if (slice != format_slice(expected_slice)) {
        throw book::Error(book::ErrorCode::bad_input,
                          fmt::format("{} is slice {}, expected {}; name all the slices, in order",
                                      store.name(), slice, format_slice(expected_slice)));
    }
}

}  // namespace

void concatenate_slices(book::Transaction& transaction, std::span<const std::filesystem::path> slice_paths) {
    std::string expected_source;
    for (book::KeyPartition slice{0, static_cast<std::uint32_t>(slice_paths.size())};
         slice.index < slice.count; ++slice.index) {
        book::Store store(slice_paths[slice.index], book::Store::Access::read);
        const book::Snapshot snapshot(store);
        check_slice_number(store, slice);
        const std::string source = store.get_setting(kSliceSourceSetting);
        if (slice.index == 0) expected_source = source;
        if (source != expected_source) {
            throw book::Error(
                book::ErrorCode::bad_input,
                fmt::format("{} and {} were reduced from different parts, or pruned differently",
                            slice_paths.front().string(), store.name()));
        }
        if (has_incomplete_counts(store))
            transaction.set_count_effect(book::LogEntry::CountEffect::incomplete);
        for (const book::Table table : kSliceTables) append_table(transaction, store, table);
    }
}

}  // namespace formats
