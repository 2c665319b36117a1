#include "storage/integrity_check.hpp"

#include <set>

#include "book/error.hpp"
#include "storage/connection.hpp"
#include "storage/raw_access.hpp"
#include "storage/record_validation.hpp"

namespace book {
namespace {

class IntegrityChecker {
public:
    explicit IntegrityChecker(Store& store) : store_(&store), snapshot_(store) {}

    std::vector<std::string> check_book() && {
        try_check([&] { check_file_structure(); });
        for (const Table table : kAllTables) try_check([&] { check_table(table); });
        if (messages_.empty() && !has_matching_counters(store_->get_metadata()))
            messages_.push_back(store_->name() + " is corrupt: its stored counters do not match its records");
        return std::move(messages_);
    }

private:
    /// Calls `check`. If it throws anything but an I/O error, records the message and returns false.
    template <class Check>
    bool try_check(Check check) {
        try {
            check();
            return true;
        } catch (const Error& error) {
            if (error.code() == ErrorCode::io) throw;
            if (reported_errors_.emplace(error.what()).second) messages_.emplace_back(error.what());
            return false;
        }
    }

    void check_file_structure() {
        const Database& database = RawAccess::get_connection(*store_).database();
        if (database.has_unknown_write_version())
            messages_.push_back(database.name() + " is corrupt: its header has an unknown write version");
        for (Statement query(database, "PRAGMA integrity_check(20)"); query.step();) {
            if (query.get_bytes(0) != "ok") messages_.emplace_back(query.get_bytes(0));
        }
        database.rethrow_vfs_exception();
    }

    void check_table(Table table) {
        RawCursor cursor(*store_, table);
        const auto check_remaining_pages = [&] {
            while (const std::optional<std::string_view> packed = cursor.read_next_page()) {
                const auto [first_key, last_key] = cursor.get_page_key_range();
                validate_page(table, {first_key, last_key, *packed});
                for (PackedReader reader(*packed); reader; reader.next())
                    count_key(table, reader.key(), reader.value());
            }
        };
        // After an error, the cursor resumes at the next page.
        while (!try_check(check_remaining_pages)) {
        }
    }

    void count_key(Table table, Key key, std::string_view value) {
        if (table == Table::moves) {
            ++actual_.position_count;
            actual_.move_count += MoveEntryEncoding::count_entries(RawAccess::make_view<MoveEntry>(value));
        }
        if (table == Table::games) ++actual_.game_count;
        if (table == Table::delta) ++actual_.delta_position_count;
        if (table == Table::learned_games) actual_.last_learned_game_id = key;
        if (table == Table::log && key == actual_.last_log_id + 1) actual_.last_log_id = key;
    }

    [[nodiscard]] bool has_matching_counters(const BookMetadata& stored) const noexcept {
        return actual_.position_count == stored.position_count && actual_.move_count == stored.move_count &&
               actual_.game_count == stored.game_count &&
               actual_.last_learned_game_id <= stored.last_learned_game_id &&
               actual_.last_log_id == stored.last_log_id &&
               actual_.delta_position_count == stored.delta_position_count;
    }

    Store* store_;
    Snapshot snapshot_;
    BookMetadata actual_;  ///< Computed from the records.
    std::vector<std::string> messages_;
    std::set<std::string> reported_errors_;
};

}  // namespace

std::vector<std::string> check_integrity(Store& store) {
    return IntegrityChecker(store).check_book();
}

}  // namespace book
