#include <catch2/catch.hpp>

#include "formats/io/overwrite_check.hpp"
#include "operations/add_annotations.hpp"
#include "operations/find_novelties.hpp"
#include "operations/import_games.hpp"
#include "operations/learn_games.hpp"
#include "operations/merge_books.hpp"
#include "operations/open_book.hpp"
#include "operations/show_position.hpp"
#include "operations/undo_change.hpp"
#include "support/books.hpp"
#include "support/games.hpp"
#include "support/sandbox.hpp"

namespace {

struct OperationsFixture {
    test::Sandbox sandbox;
    std::filesystem::path path = sandbox / "a.book";

    [[nodiscard]] bookctl::ShowResult show_start_position() const {
        book::LayeredBook layered_book = bookctl::open_layered_book({path});
        return bookctl::show_position(layered_book, {});
    }

    bookctl::ExportBookResult export_book(const bookctl::ExportBookOptions& options) const {
        book::LayeredBook layered_book = bookctl::open_layered_book({path});
        return bookctl::export_book(layered_book, options);
    }
};

/// Returns an input that delivers `text` in reads of at most five bytes.
formats::Input make_stream_input(const std::string& name, const std::string& text) {
    return formats::Input::from_stream(name, [text, offset = std::size_t{0}](std::span<char> buffer) mutable {
        const std::size_t count = text.copy(buffer.data(), std::min<std::size_t>(buffer.size(), 5), offset);
        offset += count;
        return count;
    });
}

}  // namespace

TEST_CASE_METHOD(OperationsFixture, "import_games reads a stream and reports through its callbacks") {
    const std::string pgn = test::make_pgn_game("1. e4 e5") + test::make_pgn_game("1. e5");
    std::vector<std::string> diagnostics;
    int progress_call_count = 0;
    bookctl::ImportGamesOptions options{.path = path, .inputs = {make_stream_input("upload.pgn", pgn)}};
    options.import.on_diagnostic = [&](const formats::Diagnostic& diagnostic) {
        diagnostics.push_back(to_string(diagnostic));
    };
    options.import.on_progress = [&](const formats::ImportProgress& /*progress*/) { ++progress_call_count; };

    CHECK(bookctl::import_games(options).report.metadata.move_count == 2);
    CHECK(diagnostics == std::vector<std::string>{"upload.pgn:19: 1.e5 is illegal"});
    CHECK(progress_call_count > 0);
    CHECK(sandbox.list_files() == std::vector<std::string>{"a.book"});
}

TEST_CASE_METHOD(OperationsFixture, "an exception from the progress callback cancels an import") {
    bookctl::ImportGamesOptions options{.path = path, .inputs = {make_stream_input("a.pgn", "1. e4 1-0\n")}};
    options.import.on_progress = [](const formats::ImportProgress& /*progress*/) {
        throw book::Error(book::ErrorCode::interrupted, "canceled");
    };
    CHECK(test::get_error_code([&] { bookctl::import_games(options); }) == book::ErrorCode::interrupted);
    CHECK(sandbox.list_files().empty());
}

TEST_CASE_METHOD(OperationsFixture, "export_book writes to a sink without creating the target") {
    test::set_ratings(path, "", "e4=7");
    formats::StringSink sink;
    CHECK(export_book({.target = sandbox / "a.bin", .sink = &sink}).counts.move_count == 1);
    // The Polyglot key of the starting position, then e2e4.
    CHECK_THAT(sink.take_bytes(), Catch::StartsWith("\x46\x3b\x96\x18\x16\x91\xfc\x9c\x03\x1c"));
    CHECK(!sandbox.exists("a.bin"));
}

TEST_CASE_METHOD(OperationsFixture, "an empty export returns the reason and writes no file") {
    test::set_ratings(path, "", "e4=1");
    const bookctl::ExportBookResult result = export_book({.target = sandbox / "a.bin"});
    REQUIRE(result.empty_reason);
    CHECK(result.empty_reason->kind == bookctl::EmptyExportReason::Kind::ratings_below_minimum);
    CHECK_THAT(result.empty_reason->message, !Catch::Contains("--"));
    CHECK(!sandbox.exists("a.bin"));
}

TEST_CASE_METHOD(OperationsFixture, "add_annotations reads memory and logs one undoable change") {
    test::set_ratings(path, "", "c4=5");
    const bookctl::AddAnnotationsResult result =
        bookctl::add_annotations({.path = path,
                                  .inputs = {formats::Input::from_bytes("upload", "1. e4! (1. d4!?) *\n")},
                                  .max_listed_count = 1,
                                  .command = "add upload"});
    CHECK(result.new_move_count == 2);
    REQUIRE(result.changes.size() == 1);
    CHECK(result.changes[0].after == book::points(7));
    CHECK(show_start_position().moves.size() == 3);

    CHECK(bookctl::undo_change({path}).log_entry.command == "add upload");
    CHECK(show_start_position().moves.size() == 1);
}

TEST_CASE_METHOD(OperationsFixture, "learn_games reads a stream, and a dry run changes nothing") {
    test::set_ratings(path, "", "e4=7");
    const bool dry_run = GENERATE(false, true);
    const bookctl::LearnResult result =
        bookctl::learn_games({.book_paths = {path},
                              .inputs = {make_stream_input("match.pgn", test::make_pgn_game("1. e4", "0-1"))},
                              .reader = {.both_sides = true},
                              .dry_run = dry_run});
    REQUIRE(result.report.changes.size() == 1);
    CHECK(result.report.changes[0].after == book::points(6));
    CHECK(show_start_position().moves.at(0).book_move.rating == book::points(dry_run ? 7 : 6));
}

TEST_CASE_METHOD(OperationsFixture, "find_novelties skips an invalid game without a diagnostic callback") {
    test::set_ratings(path, "", "e4=7");
    book::LayeredBook layered_book = bookctl::open_layered_book({path});
    std::vector<std::uint64_t> game_numbers;
    const bookctl::NoveltyResult result = bookctl::find_novelties(
        layered_book,
        {.inputs = {make_stream_input("a.pgn", test::make_pgn_game("1. e5") + test::make_pgn_game("1. d4"))},
         .on_game = [&](const bookctl::GameNovelty& game) { game_numbers.push_back(game.game_number); }});
    CHECK(game_numbers == std::vector<std::uint64_t>{2});
    CHECK(result.novelty_count == 1);
}

TEST_CASE_METHOD(OperationsFixture, "errors have a specific type and name no command-line flag") {
    test::set_ratings(path, "", "e4=7");
    const std::string pgn = test::make_pgn_game("1. e4");
    const std::filesystem::path pgn_path = sandbox.write("games.pgn", pgn);
    const auto names_no_flag = Catch::Predicate<book::Error>(
        [](const book::Error& error) { return !std::string_view(error.what()).contains("--"); });

    CHECK_THROWS_MATCHES(export_book({.target = pgn_path}), formats::ProtectedFileError, names_no_flag);
    CHECK_THROWS_MATCHES(bookctl::merge_books({.target = pgn_path, .input_paths = {path}}),
                         formats::ProtectedFileError, names_no_flag);
    CHECK_THROWS_MATCHES(bookctl::import_games({.path = sandbox / "a.bin", .inputs = {pgn_path}}),
                         bookctl::UnwritableFormatError, names_no_flag);
    CHECK_THROWS_MATCHES(bookctl::learn_games({.book_paths = {path}, .inputs = {pgn_path}}),
                         formats::PlayerSelectionError, names_no_flag);
    CHECK(sandbox.read("games.pgn") == pgn);
}
