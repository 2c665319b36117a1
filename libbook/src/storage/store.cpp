#include "storage/store.hpp"

#include "book/error.hpp"
#include "storage/connection.hpp"
#include "storage/polyglot_file.hpp"
#include "storage/raw_access.hpp"
#include "storage/staged_file.hpp"
#include "storage/transaction.hpp"

namespace book {
namespace {

bool is_absent_or_empty(const std::filesystem::path& path) {
    std::error_code error;
    return !std::filesystem::exists(path, error) || std::filesystem::file_size(path, error) == 0;
}

}  // namespace

Store::Store(const std::filesystem::path& path, Access access, const FileFormat& format)
    : path_(path.empty() ? path : std::filesystem::absolute(path)),
      name_(to_utf8(path)),
      format_(&format),
      access_(access) {
    if (path.empty()) throw Error(ErrorCode::invalid_argument, "the book's file name is empty");
    is_new_ = access == Access::replace || (access == Access::create && is_absent_or_empty(path_));
    if (is_new_) {
        // Detect an unwritable path before the caller does any work.
        const AtomicFile probe(path_);
        const StagedFile probe_content(probe.path(), name_);
    } else {
        get_connection();
    }
}

Store Store::create_in_memory(const std::string& name) {
    Store store;
    store.name_ = name;
    store.is_new_ = true;
    store.connection_ = Connection::create_in_memory(name, *store.format_);
    return store;
}

Store Store::open_polyglot(const std::filesystem::path& path, const std::string& name) {
    Store store = create_in_memory(name);
    {
        Transaction transaction(store, Transaction::Kind::unlogged);
        transaction.set_setting("mode", "polyglot");
        transaction.commit();
    }
    store.path_ = std::filesystem::absolute(path);
    store.polyglot_file_ = std::make_unique<PolyglotFile>(store.path_, name);
    return store;
}

Store Store::open_for_probing(const std::filesystem::path& path) {
    return PolyglotFile::is_polyglot_path(path) ? open_polyglot(path, to_utf8(path))
                                                : Store(path, Access::read);
}

void Store::create_if_absent(const std::filesystem::path& path, std::chrono::milliseconds busy_timeout) {
    if (!is_absent_or_empty(path) || PolyglotFile::is_polyglot_path(path)) return;
    Store store(path, Access::create);
    store.set_busy_timeout(busy_timeout);
    Transaction(store, Transaction::Kind::unlogged).commit();
}

Store Store::reopen(Access access) const {
    if (polyglot_file_) {
        if (access == Access::read) return open_polyglot(path_, name_);
        throw Error(ErrorCode::read_only,
                    name_ + " is a Polyglot book, which is read-only; to learn, put it under a native book");
    }
    Store store;
    store.path_ = path_;
    store.name_ = name_;
    store.format_ = format_;
    store.access_ = access;
    if (!path_.empty()) {
        store.get_connection();
    } else if (access == Access::read) {
        store.connection_ = connection_->copy_in_memory();
    } else {
        throw Error(ErrorCode::read_only,
                    name_ + " is read-only; `bookctl import` converts it to a writable book");
    }
    return store;
}

Store::Store() = default;
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

Connection& Store::get_connection() {
    if (!connection_)
        connection_ = is_new_ ? Connection::create_staged(path_, name_, *format_)
                              : Connection::open(path_, name_, *format_, access_ != Access::read);
    return *connection_;
}

Connection& Store::begin_write() {
    if (is_new_ && access_ == Access::create && !(connection_ && connection_->is_in_transaction())) {
        connection_.reset();
        std::unique_ptr<FileLock> lock = AtomicFile::lock_creation(path_, busy_timeout_);
        is_new_ = is_absent_or_empty(path_);
        if (is_new_) connection_ = Connection::create_staged(path_, name_, *format_, std::move(lock));
    }
    get_connection().begin_write(busy_timeout_);
    return *connection_;
}

std::string_view Store::find(Table table, Key key) {
    const Snapshot snapshot(*this);
    if (polyglot_file_ && table == Table::moves) return polyglot_file_->find(key);
    const std::string_view delta_value =
        table == Table::moves ? connection_->table(Table::delta).find(key) : "";
    const std::string_view value = delta_value.empty() ? connection_->table(table).find(key) : delta_value;
    if (move_transform_ == nullptr || table != Table::moves || value.empty()) return value;
    transformed_value_.truncate();
    transform_entries(key, value, transformed_value_);
    return transformed_value_.view();
}

void Store::transform_entries(Key key, std::string_view value, ByteWriter& out) {
    MoveEntryView(value).decode_into(transformed_entries_);
    move_transform_->apply(key, transformed_entries_);
    RawAccess::encode<MoveEntry>(out, transformed_entries_);
}

std::string Store::get_setting(std::string_view name) {
    for (const Setting& setting : get_view<Table::settings>(kSingletonKey)) {
        if (setting.name == name) return setting.value;
    }
    return {};
}

int Store::get_format_version() {
    const Snapshot snapshot(*this);
    return connection_->file_version();
}

ContentIds Store::get_content_ids() const noexcept {
    if (polyglot_file_) return polyglot_file_->get_content_ids();
    return connection_ ? connection_->get_content_ids() : ContentIds{};
}

bool Store::is_empty(Table table) {
    return !RawCursor(*this, table).next();
}

std::vector<Key> Store::get_keys(Table table) {
    std::vector<Key> keys;
    for (RawCursor cursor(*this, table); cursor.next();) keys.push_back(cursor.key());
    return keys;
}

std::vector<MoveEntry> Store::get_entries(Key key) {
    return get<Table::moves>(key);
}

BookMetadata Store::get_metadata() {
    if (polyglot_file_) {
        const Snapshot snapshot(*this);
        return {.position_count = polyglot_file_->record_count(),
                .move_count = polyglot_file_->record_count()};
    }
    return get<Table::metadata>(kSingletonKey).value_or(BookMetadata{});
}

Snapshot::Snapshot(Store& store) : connection_(&store.get_connection()) {
    if (store.polyglot_file_ && !connection_->is_in_transaction()) store.polyglot_file_->refresh();
    connection_->begin_read(store.read_mode_, store.busy_timeout_);
}

Snapshot::~Snapshot() {
    connection_->end_transaction();
}

}  // namespace book
