#pragma once

// Format versions and the steps between them.
//
// A step is declarative, so it serves three purposes. A reader of an older book applies it to each page that
// it loads, and never modifies the file. The first write transaction applies it to the whole file. A salvage
// applies it to each page that it recovers.

#include <vector>

#include "storage/packed_records.hpp"
#include "storage/tables.hpp"

namespace book {

inline constexpr int kFirstFormatVersion = 1;

/// A change of the encoding of one table. It also applies to that table's records in `undo`, and a conversion
/// of `moves` also applies to `delta`.
struct ValueConversion {
    Table table;
    /// Reads all records of one key from `old_value` and appends the same records in the new encoding. It
    /// must not use `Codec`, which implements only the latest version.
    void (*convert)(ByteReader& old_value, ByteWriter& new_value);
};

/// The differences between format version N and version N + 1.
struct MigrationStep {
    std::vector<Table> created_tables{};  ///< They read as empty in an older book.
    std::vector<ValueConversion> conversions{};
};

struct FileFormat {
    /// In order: `steps[i]` migrates version `kFirstFormatVersion + i` to the next version.
    std::vector<MigrationStep> steps;

    [[nodiscard]] int get_version() const noexcept {
        return kFirstFormatVersion + static_cast<int>(steps.size());
    }
};

/// The composition of all steps from a file's version to the latest one. The default is the identity.
class Migration {
public:
    Migration() = default;
    /// `format` must outlive this object.
    /// Precondition: `file_version` is from `kFirstFormatVersion` to `format.get_version()`.
    Migration(const FileFormat& format, int file_version);

    [[nodiscard]] bool empty() const noexcept { return steps_.empty(); }
    /// True if the file lacks `table`.
    [[nodiscard]] bool creates_table(Table table) const noexcept;
    /// True if the file's pages of `table` must be passed through `convert_records`.
    [[nodiscard]] bool converts_table(Table table) const noexcept;
    /// Replaces the contents of `converted` by the packed records `packed` in the latest encoding.
    void convert_records(Table table, std::string_view packed, PackedWriter& converted) const;

private:
    [[nodiscard]] std::string convert_value(Table table, std::string_view value) const;

    std::span<const MigrationStep> steps_;
};

}  // namespace book
