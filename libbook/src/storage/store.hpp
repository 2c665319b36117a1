#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>

#include "storage/content_ids.hpp"
#include "storage/record_batch.hpp"

namespace book {

inline constexpr int kFormatVersion = 2;

/// A writer that learns a game must be able to wait for the import of a very large file.
inline constexpr std::chrono::hours kDefaultBusyTimeout{1};

enum class ReadMode : std::uint8_t {
    locking,
    /// Takes no lock. A read throws `Error` if it overlaps a commit; the caller then repeats it with a lock.
    optimistic,
};

class Connection;
class PolyglotFile;
struct FileFormat;

/// Returns the format `kFormatVersion` with the migration steps that lead to it.
const FileFormat& get_current_format();

/// Changes the entries that a `Store` returns for the table `moves`.
class MoveTransform {
public:
    MoveTransform() = default;
    MoveTransform(const MoveTransform&) = delete;
    MoveTransform& operator=(const MoveTransform&) = delete;
    virtual ~MoveTransform() = default;

    /// Edits the stored `entries` of the position `key`. It must not read the table `moves`.
    virtual void apply(Key key, std::vector<MoveEntry>& entries) = 0;
};

/// One book file as a set of typed tables. It is not thread-safe; engines use `Book` instead.
/// Each transaction uses the file that is at the path when it begins.
/// Every member function throws `Error` on corruption or an I/O failure.
class Store {
public:
    enum class Access : std::uint8_t {
        read,
        write,
        /// Like `write`, but a missing or empty file becomes a new book at the first commit.
        create,
        /// A new book that replaces any file at the path at the first commit.
        replace,
    };

    /// `format` must outlive the store. Only tests of migrations pass it.
    Store(const std::filesystem::path& path, Access access, const FileFormat& format = get_current_format());
    /// Creates a book without a path. Pages beyond 64 MB spill to an unlinked temporary file. `name` appears
    /// in error messages.
    static Store create_in_memory(const std::string& name);
    /// Opens a native book for reading, or a Polyglot book, which is searched in place. The latter has only
    /// moves and the stored mode `polyglot`, and the counts in its metadata are upper bounds.
    static Store open_for_probing(const std::filesystem::path& path);
    /// Creates an empty book if the file at `path` is missing or empty, unless its extension is Polyglot's.
    static void create_if_absent(const std::filesystem::path& path,
                                 std::chrono::milliseconds busy_timeout = kDefaultBusyTimeout);
    Store(Store&&) noexcept;
    Store& operator=(Store&&) noexcept;
    ~Store();

    /// Opens another connection to the same book. An in-memory book is copied, and only for `Access::read`.
    [[nodiscard]] Store reopen(Access access) const;

    /// Absolute; empty for an in-memory book.
    [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// True if this object created the book and has not yet committed to it. It becomes false at the start of
    /// a transaction if another process has created the book meanwhile.
    [[nodiscard]] bool is_new() const noexcept { return is_new_; }
    /// Returns the format version of the file, which stays below `kFormatVersion` until the first write.
    int get_format_version();
    /// Returns the ids of the state that the current transaction sees, or that the last one left.
    [[nodiscard]] ContentIds get_content_ids() const noexcept;
    /// Sets how long a transaction waits for a lock before it throws `ErrorCode::busy`.
    /// Precondition: `timeout` is from 0 to `INT_MAX` milliseconds.
    void set_busy_timeout(std::chrono::milliseconds timeout) noexcept { busy_timeout_ = timeout; }
    void set_read_mode(ReadMode mode) noexcept { read_mode_ = mode; }
    /// Makes all reads of `moves` pass through `transform`, which may be null, and returns the previous one.
    /// While one is set, the store must not be written, and the counts in its metadata are upper bounds.
    MoveTransform* exchange_move_transform(MoveTransform* transform) noexcept {
        return std::exchange(move_transform_, transform);
    }

    /// Returns the records of `key` without decoding them; the view is empty if `key` is absent. It is valid
    /// until the next access to `kTable` through this store.
    template <Table kTable>
    RecordView<RecordOf<kTable>> get_view(Key key) {
        return RecordView<RecordOf<kTable>>(find(kTable, key));
    }
    /// Returns the records of `key`.
    template <Table kTable>
    std::vector<RecordOf<kTable>> get(Key key) {
        return get_view<kTable>(key).to_vector();
    }
    /// Returns the record of `key`, for a table with one record per key.
    template <Table kTable>
        requires SingleRecordTable<kTable>
    std::optional<RecordOf<kTable>> get(Key key) {
        const auto view = get_view<kTable>(key);
        if (view.empty()) return std::nullopt;
        return view.decode_single();
    }

    bool contains(Table table, Key key) { return !find(table, key).empty(); }
    bool is_empty(Table table);
    /// Returns all keys of `table` in ascending order.
    std::vector<Key> get_keys(Table table);

    std::vector<MoveEntry> get_entries(Key key);
    BookMetadata get_metadata();
    /// Returns an empty string if the setting `name` is absent.
    std::string get_setting(std::string_view name);

private:
    friend class PageCursor;
    friend class Snapshot;
    friend class Transaction;
    friend struct RawAccess;

    Store();
    static Store open_polyglot(const std::filesystem::path& path, const std::string& name);
    Connection& get_connection();
    /// Begins a write transaction. For a new book, it first waits for other processes that are creating it,
    /// and uses their file if there is one.
    Connection& begin_write();
    /// Returns the encoded value of `key`; empty if `key` is absent.
    std::string_view find(Table table, Key key);
    /// Appends the result of `move_transform_` for the encoded entries `value` of `key` to `out`.
    void transform_entries(Key key, std::string_view value, ByteWriter& out);

    std::filesystem::path path_;
    std::string name_;
    const FileFormat* format_ = &get_current_format();
    Access access_ = Access::read;
    bool is_new_ = false;
    ReadMode read_mode_ = ReadMode::locking;
    std::chrono::milliseconds busy_timeout_ = kDefaultBusyTimeout;
    /// Opened lazily, so that a new book has no file before it is written.
    std::unique_ptr<Connection> connection_;
    /// If set, it supplies the table `moves`, and `connection_` is an in-memory book with the other tables.
    std::unique_ptr<PolyglotFile> polyglot_file_;
    MoveTransform* move_transform_ = nullptr;
    std::vector<MoveEntry> transformed_entries_;
    ByteWriter transformed_value_;
};

/// A read transaction: during its lifetime, all reads of the store see one state of the book and skip the
/// cost of a transaction each. Snapshots can be nested.
class Snapshot {
public:
    explicit Snapshot(Store& store);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    ~Snapshot();

private:
    Connection* connection_;
};

/// The untyped implementation of `Cursor`.
class PageCursor {
public:
    PageCursor(const PageCursor&) = delete;
    PageCursor& operator=(const PageCursor&) = delete;
    ~PageCursor();

    /// Advances to the next key. Returns false at the end. After an `Error`, it resumes at the next page.
    bool next() {
        if (reader_) reader_.next();
        while (!reader_) {
            const std::optional<std::string_view> packed = read_next_page();
            if (!packed) return false;
            reader_ = PackedReader(*packed);
        }
        return true;
    }
    [[nodiscard]] Key key() const noexcept { return reader_.key(); }

private:
    template <Table>
    friend class Cursor;
    friend class RawCursor;

    PageCursor(Store& store, Table table, Key first_key);

    [[nodiscard]] std::string_view value() const noexcept { return reader_.value(); }
    /// Returns the packed records of the next page, valid until the next call.
    std::optional<std::string_view> read_next_page();
    /// Returns the records `packed` of `moves` after the store's `MoveTransform`, valid until the next call.
    std::string_view transform_page(std::string_view packed);
    /// Returns the first and the last key that the current page covers.
    [[nodiscard]] std::pair<Key, Key> get_page_key_range() const noexcept;

    struct State;

    Snapshot snapshot_;
    std::unique_ptr<State> state_;
    PackedReader reader_;
};

/// Scans a table in key order within a snapshot: `for (Cursor<Table::moves> cursor(store); cursor.next();)`.
/// The table must not be written during the scan.
template <Table kTable>
class Cursor : public PageCursor {
public:
    using Record = RecordOf<kTable>;

    /// The first call of `next` advances to the lowest key that is at least `first_key`.
    explicit Cursor(Store& store, Key first_key = 0) : PageCursor(store, kTable, first_key) {}

    /// The records of the current key, valid until `next`.
    [[nodiscard]] RecordView<Record> records() const noexcept { return RecordView<Record>(value()); }
    /// Decodes the record of the current key.
    [[nodiscard]] Record get_record() const
        requires SingleRecordTable<kTable>
    {
        return records().decode_single();
    }

    /// An alternative to `next` that copies whole pages: replaces the contents of `batch` by the following
    /// records, until it has at least `min_bytes`. Returns false if there is none.
    bool read_batch(RecordBatch<kTable>& batch, std::size_t min_bytes) {
        batch.clear();
        while (batch.size_bytes() < min_bytes) {
            const std::optional<std::string_view> packed = read_next_page();
            if (!packed) break;
            batch.packed_.add_packed(*packed);
        }
        return !batch.empty();
    }
};

}  // namespace book
