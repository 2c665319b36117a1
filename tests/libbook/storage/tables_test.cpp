#include <catch2/catch.hpp>
#include <deque>

#include "storage/editor.hpp"
#include "storage/raw_access.hpp"
#include "storage/table_merge.hpp"
#include "support/books.hpp"

namespace {

constexpr book::Move kMoveE4 = book::Move::from_code(796);
constexpr book::Move kMoveD4 = book::Move::from_code(731);

/// Returns the stored names of the tables that have `flag`, separated by spaces.
std::string list_tables_with(bool book::TableInfo::* flag) {
    std::string names;
    for (const book::TableInfo& info : book::kTableInfos) {
        if (info.*flag) names.append(names.empty() ? "" : " ").append(info.name);
    }
    return names;
}

struct OpenTransaction {
    book::Store store = book::Store::create_in_memory("test");
    book::Transaction transaction{store, book::Transaction::Kind::undoable, "test"};

    /// Checks that `record` is stored as `expected`, and that decoding and encoding it again preserves it.
    template <book::Table kTable>
    void check_encoding(const book::RecordOf<kTable>& record, const std::vector<unsigned char>& expected) {
        INFO(get_table_info(kTable).name);
        transaction.put<kTable>(1, record);
        transaction.put<kTable>(2, store.get_view<kTable>(1).to_vector());
        for (const book::Key key : {1U, 2U}) {
            const std::string_view bytes = book::RawAccess::find(store, kTable, key);
            CHECK(std::vector<unsigned char>(bytes.begin(), bytes.end()) == expected);
        }
    }
};

}  // namespace

TEST_CASE("the stored table ids and names match the file format specification") {
    std::map<int, std::string_view> names_by_id;
    for (const book::TableInfo& info : book::kTableInfos) names_by_id[info.id] = info.name;
    CHECK(names_by_id == std::map<int, std::string_view>{{0, "moves"},
                                                         {1, "learning"},
                                                         {2, "comments"},
                                                         {3, "scores"},
                                                         {4, "names"},
                                                         {5, "starts"},
                                                         {6, "games"},
                                                         {7, "lessons"},
                                                         {8, "settings"},
                                                         {9, "log"},
                                                         {10, "undo"},
                                                         {11, "totals"},
                                                         {12, "recent"},
                                                         {13, "game_attributes"},
                                                         {14, "game_texts"},
                                                         {15, "game_index"},
                                                         {20, "reviews"}});
}

TEST_CASE("undo and salvage cover the content tables and not the history") {
    const std::string content = "moves learning comments scores names starts games lessons settings";
    const std::string stored_games = " game_attributes game_texts game_index";
    CHECK(list_tables_with(&book::TableInfo::is_content) == content + stored_games);
    CHECK(list_tables_with(&book::TableInfo::is_undoable) == content + stored_games);
    CHECK(list_tables_with(&book::TableInfo::is_salvaged) == content + " reviews" + stored_games + " recent");
    CHECK(list_tables_with(&book::TableInfo::is_created_on_write) == "reviews" + stored_games);
}

TEST_CASE_METHOD(OpenTransaction, "each record is encoded as the file format specifies") {
    book::MoveEntry entry{kMoveE4, {}, {}};
    entry.ratings.set(book::Source::games, book::points(2));
    entry.ratings.set(book::Source::hand, book::Rating::ban());
    entry.counts.add(book::Outcome::win, 300);
    entry.counts.add(book::Outcome::loss, 1);
    check_encoding<book::Table::moves>(entry, {0x1c, 3, 200, 0x28, 0xff, 0x1b, 0x15, 0xac, 2});
    book::MoveEntry banned_entry{kMoveE4, {}, {}};
    banned_entry.ratings.set(book::Source::hand, book::points(2));
    banned_entry.ratings.set(book::Source::hand, book::Rating::ban());
    check_encoding<book::Table::moves>(banned_entry, {0x1c, 3, 200, 0x38, 0xff, 0x1b, 0});
    check_encoding<book::Table::learning>({kMoveE4, -2, true, 9, {}, {3, -1}}, {0x1c, 3, 3, 1, 9, 0, 6, 1});
    check_encoding<book::Table::comments>({kMoveE4, book::Source::hand, "x"}, {0x1c, 3, 6, 1, 'x'});
    check_encoding<book::Table::comments>(
        {.move = kMoveE4,
         .text = "x y",
         .comment_offsets = {2},
         .nags = {1, 14},
         .shapes = {{book::square_at(3, 1), book::square_at(3, 3), 'G'}},
         .chapters = {"c"},
         .repertoire = book::Color::black,
         .sets_rating = true},
        {0x1c, 3, 0x74, 3, 'x', ' ', 'y', 1, 2, 2, 1, 14, 1, 11, 27, 'G', 1, 1, 'c'});
    check_encoding<book::Table::evaluations>({kMoveE4, -1, 5, "e", kMoveD4},
                                             {0x1c, 3, 1, 5, 1, 'e', 0xdb, 2});
    check_encoding<book::Table::names>({"A", "b"}, {1, 'A', 1, 'b'});
    check_encoding<book::Table::roots>({"f"}, {1, 'f'});
    check_encoding<book::Table::games>({{128, 0}}, {0x80, 1, 0});
    check_encoding<book::Table::games>({{1, 2}, 4}, {1, 2, 4, 0, 0, 0, 0, 0, 0, 0});
    check_encoding<book::Table::games>(
        {{1, 2},
         4,
         {0x0504030201, 0x0c0b0a090807, 6},
         book::UnfinishedGame{book::Result::draw, 9, "f", {kMoveE4}}},
        {1, 2, 4, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 1, 9, 1, 'f', 0x1c, 3});
    check_encoding<book::Table::learned_games>(
        {1,
         2,
         3,
         4,
         book::Color::black,
         book::Outcome::loss,
         -5,
         "",
         {kMoveE4},
         {{0, book::points(1), book::Source::games}},
         6,
         7,
         true,
         false,
         true},
        {2, 4, 3, 0, 0, 0, 0, 0, 0, 0, 4, 1, 2, 9, 0, 1, 0x1c, 3, 1, 0, 100, 8, 12, 7, 1, 0, 1});
    check_encoding<book::Table::settings>({"n", "v"}, {1, 'n', 1, 'v'});
    check_encoding<book::Table::reviews>({300, kMoveE4, true}, {0xd8, 4, 0x1c, 3, 1});
    check_encoding<book::Table::log>(
        {1, book::LogEntry::State::permanent, 3, "c", "s", book::LogEntry::CountEffect::incomplete, 300},
        {2, 2, 3, 1, 'c', 1, 's', 1, 0xac, 2});
    check_encoding<book::Table::log>({.command = "c", .summary = "s", .preceding_undone_count = 5},
                                     {0, 0, 0, 1, 'c', 1, 's', 0, 0, 5});
    check_encoding<book::Table::metadata>({1, 2, 3, 4, 5, 6, 7, 8}, {1, 2, 3, 4, 5, 6, 7, 8});
    check_encoding<book::Table::metadata>({1, 2, 3, 4, 5, 6, 7, 8, true}, {1, 2, 3, 4, 5, 6, 7, 8, 1});
}

TEST_CASE_METHOD(OpenTransaction, "typed accessors write, read and erase a key") {
    CHECK(store.is_empty(book::Table::names));
    CHECK(!store.get<book::Table::names>(7));
    CHECK(store.get<book::Table::comments>(7).empty());

    transaction.put<book::Table::names>(7, {"B20", "Sicilian"});
    transaction.put<book::Table::names>(3, {"C00", "French"});
    CHECK(store.get_view<book::Table::names>(7).decode_single().name == "Sicilian");
    CHECK(store.get_keys(book::Table::names) == std::vector<book::Key>{3, 7});

    transaction.erase<book::Table::names>(7);
    CHECK(!store.contains(book::Table::names, 7));
    CHECK(store.contains(book::Table::names, 3));
}

TEST_CASE_METHOD(OpenTransaction, "a batch whose keys do not ascend is rejected") {
    book::RecordBatch<book::Table::roots> batch;
    batch.add(5, book::RootPosition{"a"});
    batch.add(GENERATE(book::Key{4}, book::Key{5}), book::RootPosition{"b"});
    CHECK(test::get_error_code([&] { transaction.put(batch); }) == book::ErrorCode::invalid_argument);
    CHECK(test::get_error_code([&] { transaction.merge(batch); }) == book::ErrorCode::invalid_argument);
}

TEST_CASE_METHOD(OpenTransaction, "removing a move erases only its own comments and evaluations") {
    transaction.put<book::Table::evaluations>(
        1, std::vector<book::Evaluation>{{kMoveD4, 10, 1, "e"}, {kMoveE4, 20, 1, "e"}});
    transaction.put<book::Table::names>(2, {"A00", "Start"});
    book::Editor editor(transaction);
    for (const book::Move move : {kMoveE4, kMoveD4}) {
        editor.set_rating(1, move, book::Source::hand, book::points(5));
        editor.set_comment(1, move, book::Source::hand, "text");
    }
    editor.remove_move(1, kMoveE4);
    editor.flush();
    CHECK(store.get_view<book::Table::moves>(1).decode_single().move == kMoveD4);
    CHECK(store.get_view<book::Table::comments>(1).decode_single().move == kMoveD4);
    CHECK(store.get_view<book::Table::evaluations>(1).decode_single().move == kMoveD4);
    CHECK(get_keys_with_dependent_records(store) == std::vector<book::Key>{1});
}

TEST_CASE_METHOD(OpenTransaction, "merging tables applies each merge operator in the order of the stores") {
    std::deque<book::Store> sources;
    for (const bool is_first : {true, false}) {
        const std::string label = is_first ? "first" : "second";
        book::Transaction writer(sources.emplace_back(book::Store::create_in_memory(label)),
                                 book::Transaction::Kind::unlogged);
        writer.put<book::Table::names>(1, {"A00", label});
        writer.put<book::Table::roots>(1, {is_first ? "b" : "a"});
        writer.put<book::Table::comments>(
            1, std::vector<book::Annotation>{
                   {kMoveD4, book::Source::notes, label},
                   {kMoveE4, is_first ? book::Source::hand : book::Source::notes, label}});
        writer.put<book::Table::evaluations>(1, {kMoveE4, 0, 0, label});
        for (const book::Key key : {1U, 2U, 3U, 4U})
            writer.put<book::Table::games>(
                key, is_first ? book::ImportedGame{{10, 0}} : book::ImportedGame{{5, 20}});
        writer.commit();
    }
    book::merge_table<book::Table::names>(transaction, sources);
    book::merge_table<book::Table::roots>(transaction, sources);
    book::merge_table<book::Table::comments>(transaction, sources);
    book::merge_table<book::Table::evaluations>(transaction, sources);
    int conflict_count = 0;
    book::merge_table<book::Table::games>(
        transaction, sources, 2, 3, [&](const auto& existing, const auto& incoming) {
            conflict_count += existing.front().overlaps(incoming.front()) ? 1 : 0;
        });

    CHECK(store.get_view<book::Table::names>(1).decode_single().name == "first");
    CHECK(store.get_view<book::Table::roots>(1).decode_single().fen == "a");
    CHECK(store.get_view<book::Table::evaluations>(1).decode_single().engine == "first");
    std::vector<std::string> comments;
    for (const book::Annotation& comment : store.get_view<book::Table::comments>(1))
        comments.push_back(comment.text);
    CHECK(comments == std::vector<std::string>{"first second", "second", "first"});
    CHECK(store.get_keys(book::Table::games) == std::vector<book::Key>{2, 3});
    CHECK(store.get_view<book::Table::games>(2).decode_single().plies ==
          std::array<std::uint16_t, 2>{10, 20});
    CHECK(conflict_count == 2);
}
