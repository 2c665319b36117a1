// Pages with a valid checksum and arbitrary content, so that the decoders behind the checksum are reached.

#include <sqlite3.h>
#include <zlib.h>

#include <cmath>
#include <format>
#include <memory>

#include "invariant.hpp"
#include "learning/history.hpp"
#include "learning/learning.hpp"
#include "storage/integrity_check.hpp"
#include "storage/raw_access.hpp"
#include "storage/statistics.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

/// An in-memory book whose rows are written directly through SQLite, bypassing `Store`.
class ForgedBook {
public:
    ForgedBook() : layered_book_(open_store()), database_(last_connection) {}

    [[nodiscard]] book::LayeredBook& layered_book() noexcept { return layered_book_; }

    /// `input` is a sequence of pages: a table index (1 byte), a length (2 bytes), and a page without its
    /// checksum.
    void load(std::string_view input) {
        std::array<std::vector<std::string_view>, book::kTableCount> pages_by_table;
        for (book::ByteReader in(input); in.remaining().size() > 3;) {
            std::vector<std::string_view>& pages =
                pages_by_table[in.read_fixed<std::uint8_t>() % pages_by_table.size()];
            const std::size_t length = in.read_fixed<std::uint16_t>();
            pages.push_back(in.read_bytes(std::min(length, in.remaining().size())));
        }
        const std::string empty = std::string(8, '\0') + std::string(8, '\xff');
        for (std::size_t table = 0; table < pages_by_table.size(); ++table) {
            const std::string name(book::kTableInfos[table].name);
            const std::string sql = std::format(
                "CREATE TABLE IF NOT EXISTS {0} (first_key INTEGER PRIMARY KEY, page BLOB NOT NULL); DELETE "
                "FROM {0}",
                name);
            sqlite3_exec(database_, sql.c_str(), nullptr, nullptr, nullptr);
            if (pages_by_table[table].empty()) insert(name, empty);
            for (const std::string_view page : pages_by_table[table]) insert(name, page);
        }
    }

private:
    static inline sqlite3* last_connection = nullptr;

    static book::Store open_store() {
        const auto record_connection =
            +[](sqlite3* database, char** /*error*/, const sqlite3_api_routines* /*api*/) {
                last_connection = database;
                return SQLITE_OK;
            };
        sqlite3_auto_extension(reinterpret_cast<void (*)()>(record_connection));
        return book::Store::create_in_memory("forged");
    }

    void insert(const std::string& table, std::string_view page) {
        book::ByteWriter row;
        const std::string checksum_input = table + std::string(page);
        row.write_fixed(static_cast<std::uint32_t>(
            crc32_z(0, reinterpret_cast<const Bytef*>(checksum_input.data()), checksum_input.size())));
        row.write_bytes(page);
        const book::Key first =
            page.size() < sizeof first ? 0 : book::ByteReader(page).read_fixed<book::Key>();
        sqlite3_stmt* statement = nullptr;
        sqlite3_prepare_v2(database_, ("REPLACE INTO " + table + " VALUES (?, ?)").c_str(), -1, &statement,
                           nullptr);
        sqlite3_bind_int64(statement, 1, static_cast<std::int64_t>(first ^ book::Key{1} << 63));
        sqlite3_bind_blob64(statement, 2, row.data(), row.size(), SQLITE_STATIC);
        check_invariant(sqlite3_step(statement) == SQLITE_DONE, "the page is stored");
        sqlite3_finalize(statement);
    }

    book::LayeredBook layered_book_;
    sqlite3* database_;
};

void check_moves(book::LayeredBook& layered_book, const book::Position& position) {
    for (const book::Policy policy : {book::Policy::rating, book::Policy::cycle, book::Policy::bayes}) {
        book::Settings settings;
        settings.mode = book::Mode::wide;
        settings.policy = policy;
        double probability_sum = 0;
        for (const book::BookMove& move :
             layered_book.get_moves(position, layered_book.resolve_settings(settings))) {
            check_invariant(position.is_legal(move.move), "a book move is legal");
            check_invariant(move.chance >= 0 && (move.chance == 0 || !move.base.banned()),
                            "a ban is never played");
            probability_sum += move.chance;
        }
        check_invariant(probability_sum == 0 || std::abs(probability_sum - 1) < 1e-6,
                        "probabilities sum to 1");
    }
}

void read_everything(book::LayeredBook& layered_book) {
    book::Store& store = layered_book.top();
    for (const book::Position& root : layered_book.get_roots()) check_moves(layered_book, root);
    compute_statistics(store);
    read_history(store);
}

void check_lookups(book::Store& store) {
    for (const book::Table table : book::kAllTables) {
        for (book::RawCursor cursor(store, table); cursor.next();)
            check_invariant(book::RawAccess::find(store, table, cursor.key()) == cursor.value(),
                            "a record is found");
    }
    for (book::Cursor<book::Table::moves> cursor(store); cursor.next();) {
        const std::vector<book::MoveEntry> entries = cursor.records().to_vector();
        book::ByteWriter out;
        book::RawAccess::encode<book::MoveEntry>(out, entries);
        check_invariant(book::RawAccess::make_view<book::MoveEntry>(out.view()).to_vector() == entries,
                        "entries round-trip through the codec");
    }
}

void apply_change(book::LayeredBook& layered_book, std::size_t operation_index) {
    if (operation_index % 3 == 0) return static_cast<void>(undo_last_change(layered_book));
    book::Transaction transaction(layered_book.top(), book::Transaction::Kind::undoable, "fuzz");
    if (operation_index % 3 == 1) {
        remove_learned_games(transaction, layered_book, {.latest_count = 1});
    } else {
        const book::Game game = book::Game::parse("", "e4 c5 Nf3");
        book::LearnedGame learned_game =
            make_learned_game(game.start(), game.moves(), book::Color::white, book::Outcome::loss);
        book::GameReport report{learned_game};
        learn_games(transaction, layered_book, std::span(&report, 1), {.credit = book::CreditRule::all});
    }
    transaction.commit();
}

}  // namespace

void page(std::string_view input) {
    static ForgedBook forged;
    forged.load(input);
    book::LayeredBook& layered_book = forged.layered_book();
    const bool is_valid = check_integrity(layered_book.top()).empty();
    const bool is_readable = is_accepted([&] { read_everything(layered_book); });
    check_invariant(is_readable || !is_valid, "a book that passes verify can be read");
    if (is_valid) check_lookups(layered_book.top());
    is_accepted([&] {
        apply_change(layered_book, input.empty() ? 0 : static_cast<unsigned char>(input.front()) / 64);
    });
}

}  // namespace fuzz
