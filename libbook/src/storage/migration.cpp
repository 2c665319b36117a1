#include "storage/migration.hpp"

#include "storage/store.hpp"
#include "storage/undo_chunk.hpp"

namespace book {
namespace {

bool applies_to_table(const ValueConversion& conversion, Table table) noexcept {
    return conversion.table == table || (table == Table::delta && conversion.table == Table::moves) ||
           (table == Table::undo && get_table_info(conversion.table).is_undoable);
}

/// Version 2 appends `report_time_ms`, `live_ply_count` and three flags, which are all 0 in an older book.
void convert_learned_game_to_version_2(ByteReader& old_value, ByteWriter& new_value) {
    new_value.write_bytes(old_value.read_bytes(old_value.remaining().size()));
    for (int field = 0; field < 5; ++field) new_value.write_varint(0);
}

/// Version 2 appends `count_effect` and `undo_offset`. Only the summary identifies a removal in version 1.
void convert_log_entry_to_version_2(ByteReader& old_value, ByteWriter& new_value) {
    const std::string_view entry = old_value.read_bytes(old_value.remaining().size());
    new_value.write_bytes(entry);
    new_value.write_varint(entry.ends_with(" removed") ? 1 : 0);
    new_value.write_varint(0);
}

/// Version 2 appends `has_outdated_ratings`, which is set in an older book.
void convert_metadata_to_version_2(ByteReader& old_value, ByteWriter& new_value) {
    new_value.write_bytes(old_value.read_bytes(old_value.remaining().size()));
    new_value.write_varint(1);
}

}  // namespace

// To change the format, append a step here, increment `kFormatVersion`, and update codec.cpp.
const FileFormat& get_current_format() {
    static const FileFormat format{
        .steps = {{.conversions = {{Table::learned_games, convert_learned_game_to_version_2},
                                   {Table::metadata, convert_metadata_to_version_2},
                                   {Table::log, convert_log_entry_to_version_2}}}}};
    assert(format.get_version() == kFormatVersion);
    return format;
}

Migration::Migration(const FileFormat& format, int file_version) {
    assert(file_version >= kFirstFormatVersion && file_version <= format.get_version());
    steps_ = std::span(format.steps).subspan(static_cast<std::size_t>(file_version - kFirstFormatVersion));
}

bool Migration::creates_table(Table table) const noexcept {
    return std::ranges::any_of(steps_, [&](const MigrationStep& step) {
        return std::ranges::count(step.created_tables, table) > 0;
    });
}

bool Migration::converts_table(Table table) const noexcept {
    return std::ranges::any_of(steps_, [&](const MigrationStep& step) {
        return std::ranges::any_of(step.conversions, [&](const ValueConversion& conversion) {
            return applies_to_table(conversion, table);
        });
    });
}

void Migration::convert_records(Table table, std::string_view packed, PackedWriter& converted) const {
    converted.clear();
    for (PackedReader reader(packed); reader; reader.next())
        converted.add(reader.key(), convert_value(table, reader.value()));
}

std::string Migration::convert_value(Table table, std::string_view value) const {
    if (value.empty()) return {};  // An absent key in an undo chunk.
    if (table == Table::undo) {
        const UndoChunkView chunk = decode_undo_chunk(value);
        PackedWriter converted;
        convert_records(chunk.table, chunk.packed, converted);
        return encode_undo_chunk({chunk.table, converted.view()});
    }
    std::string result(value);
    for (const MigrationStep& step : steps_) {
        for (const ValueConversion& conversion : step.conversions) {
            if (!applies_to_table(conversion, table)) continue;
            ByteReader in(result);
            ByteWriter out;
            conversion.convert(in, out);
            if (!in.at_end()) throw_decode_error();
            assert(out.size() > 0);
            result = out.view();
        }
    }
    return result;
}

}  // namespace book
