#pragma once

// The tables of a book and their descriptors. docs/file-format.md specifies the encoding.
//
// To add a table: add an enumerator and a descriptor here, a codec in codec.cpp and, unless the table
// `is_created_on_write`, a migration step that creates it in migration.cpp.

#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "book/opening_name.hpp"
#include "storage/annotation_records.hpp"
#include "storage/book_records.hpp"
#include "storage/import_records.hpp"
#include "storage/learning_records.hpp"
#include "storage/move_entry.hpp"
#include "storage/review_records.hpp"

namespace book {

/// The numeric values are not stored; see `TableInfo::id`.
enum class Table : std::uint8_t {
    moves,
    learning,
    comments,
    evaluations,
    names,
    roots,
    games,
    learned_games,
    settings,
    reviews,
    game_attributes,
    game_texts,
    game_index,
    log,
    undo,
    metadata,
    delta,  ///< Overrides the same keys of `moves` until it is compacted. Reads of `moves` include it.
    end,    ///< Not a table.
};

inline constexpr std::size_t kTableCount = index(Table::end);

enum class KeyKind : std::uint8_t {
    position,     ///< A Zobrist key; uniformly distributed.
    fingerprint,  ///< A game fingerprint; uniformly distributed.
    sequence,     ///< An ascending id.
    singleton,    ///< Always `kSingletonKey`.
};

inline constexpr Key kSingletonKey = 0;

/// The number of records that a key has.
enum class Cardinality : std::uint8_t { single, list };

/// The effect on a table of removing a move from `moves`.
enum class MoveRemoval : std::uint8_t { none, erase_records, reset_learning };

/// The part of a descriptor that is independent of the record type. The members have no defaults, so the
/// compiler warns about a descriptor that omits one.
struct TableInfo {
    std::uint8_t id;        ///< Stored in undo chunks; must never change.
    std::string_view name;  ///< The SQL name and an input to each page checksum; must never change.
    KeyKind key_kind;
    Cardinality cardinality;
    bool is_content;   ///< A merge replaces it.
    bool is_undoable;  ///< An undoable transaction records its previous values.
    bool is_salvaged;  ///< `salvage_book` recovers it.
    MoveRemoval move_removal;
    /// A book lacks the SQL table until it is written, so the table needs no migration and no space.
    bool is_created_on_write;
};

template <class RecordType>
struct TableDescriptor {
    using Record = RecordType;

    TableInfo info;
    /// Merges `incoming` into the `records` of the same key. Precondition: neither is empty.
    void (*merge)(std::vector<Record>& records, std::span<const Record> incoming);
};

/// Merge operator: ignores the incoming records.
template <class Record>
void keep_existing(std::vector<Record>& /*records*/, std::span<const Record> /*incoming*/) {}

/// Never defined, so a table without a specialization of `kTableDescriptor` is a compile error.
template <Table>
struct MissingTableDescriptor;

template <Table kTable>
inline constexpr auto kTableDescriptor = MissingTableDescriptor<kTable>{};

// clang-format off
template <>
inline constexpr TableDescriptor<MoveEntry> kTableDescriptor<Table::moves>{
    {.id = 0, .name = "moves", .key_kind = KeyKind::position, .cardinality = Cardinality::list,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    merge_entries};

template <>
inline constexpr TableDescriptor<MoveLearningState> kTableDescriptor<Table::learning>{
    {.id = 1, .name = "learning", .key_kind = KeyKind::position, .cardinality = Cardinality::list,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::reset_learning,
     .is_created_on_write = false},
    keep_existing};

template <>
inline constexpr TableDescriptor<Annotation> kTableDescriptor<Table::comments>{
    {.id = 2, .name = "comments", .key_kind = KeyKind::position, .cardinality = Cardinality::list,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::erase_records,
     .is_created_on_write = false},
    merge_annotations};

template <>
inline constexpr TableDescriptor<Evaluation> kTableDescriptor<Table::evaluations>{
    {.id = 3, .name = "scores", .key_kind = KeyKind::position, .cardinality = Cardinality::list,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::erase_records,
     .is_created_on_write = false},
    merge_evaluations};

template <>
inline constexpr TableDescriptor<OpeningName> kTableDescriptor<Table::names>{
    {.id = 4, .name = "names", .key_kind = KeyKind::position, .cardinality = Cardinality::single,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    keep_existing};

template <>
inline constexpr TableDescriptor<RootPosition> kTableDescriptor<Table::roots>{
    {.id = 5, .name = "starts", .key_kind = KeyKind::position, .cardinality = Cardinality::single,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    merge_roots};

template <>
inline constexpr TableDescriptor<ImportedGame> kTableDescriptor<Table::games>{
    {.id = 6, .name = "games", .key_kind = KeyKind::fingerprint, .cardinality = Cardinality::single,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    merge_imported_games};

template <>
inline constexpr TableDescriptor<LearnedGame> kTableDescriptor<Table::learned_games>{
    {.id = 7, .name = "lessons", .key_kind = KeyKind::sequence, .cardinality = Cardinality::single,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    keep_existing};

template <>
inline constexpr TableDescriptor<Setting> kTableDescriptor<Table::settings>{
    {.id = 8, .name = "settings", .key_kind = KeyKind::singleton, .cardinality = Cardinality::list,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    keep_existing};

template <>
inline constexpr TableDescriptor<Review> kTableDescriptor<Table::reviews>{
    {.id = 20, .name = "reviews", .key_kind = KeyKind::position, .cardinality = Cardinality::list,
     .is_content = false, .is_undoable = false, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = true},
    merge_reviews};

template <>
inline constexpr TableDescriptor<LogEntry> kTableDescriptor<Table::log>{
    {.id = 9, .name = "log", .key_kind = KeyKind::sequence, .cardinality = Cardinality::single,
     .is_content = false, .is_undoable = false, .is_salvaged = false, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    keep_existing};

template <>
inline constexpr TableDescriptor<UndoChunk> kTableDescriptor<Table::undo>{
    {.id = 10, .name = "undo", .key_kind = KeyKind::sequence, .cardinality = Cardinality::single,
     .is_content = false, .is_undoable = false, .is_salvaged = false, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    keep_existing};

template <>
inline constexpr TableDescriptor<BookMetadata> kTableDescriptor<Table::metadata>{
    {.id = 11, .name = "totals", .key_kind = KeyKind::singleton, .cardinality = Cardinality::single,
     .is_content = false, .is_undoable = false, .is_salvaged = false, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    keep_existing};

template <>
inline constexpr TableDescriptor<MoveEntry> kTableDescriptor<Table::delta>{
    {.id = 12, .name = "recent", .key_kind = KeyKind::position, .cardinality = Cardinality::list,
     .is_content = false, .is_undoable = false, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = false},
    merge_entries};

template <>
inline constexpr TableDescriptor<EncodedBlock> kTableDescriptor<Table::game_attributes>{
    {.id = 13, .name = "game_attributes", .key_kind = KeyKind::sequence, .cardinality = Cardinality::single,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = true},
    keep_existing};

template <>
inline constexpr TableDescriptor<EncodedBlock> kTableDescriptor<Table::game_texts>{
    {.id = 14, .name = "game_texts", .key_kind = KeyKind::sequence, .cardinality = Cardinality::single,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = true},
    keep_existing};

template <>
inline constexpr TableDescriptor<EncodedBlock> kTableDescriptor<Table::game_index>{
    {.id = 15, .name = "game_index", .key_kind = KeyKind::sequence, .cardinality = Cardinality::single,
     .is_content = true, .is_undoable = true, .is_salvaged = true, .move_removal = MoveRemoval::none,
     .is_created_on_write = true},
    keep_existing};
// clang-format on

template <Table kTable>
using RecordOf = decltype(kTableDescriptor<kTable>)::Record;

template <Table kTable>
concept SingleRecordTable = kTableDescriptor<kTable>.info.cardinality == Cardinality::single;

/// Calls `visit.template operator()<kTable>()` for each table.
template <class Visit>
constexpr void for_each_table(Visit visit) {
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...> /*indexes*/) {
        (visit.template operator()<static_cast<Table>(kIndex)>(), ...);
    }(std::make_index_sequence<kTableCount>());
}

inline constexpr auto kAllTables = [] {
    std::array<Table, kTableCount> tables{};
    for (std::size_t i = 0; i < kTableCount; ++i) tables[i] = static_cast<Table>(i);
    return tables;
}();

/// Indexed by `Table`. This initializer requires a descriptor for every enumerator.
inline constexpr auto kTableInfos = [] {
    std::array<TableInfo, kTableCount> infos{};
    for_each_table([&]<Table kTable> { infos[index(kTable)] = kTableDescriptor<kTable>.info; });
    return infos;
}();

constexpr const TableInfo& get_table_info(Table table) noexcept {
    return kTableInfos[index(table)];
}

}  // namespace book
