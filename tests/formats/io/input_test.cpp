#include <catch2/catch.hpp>

#include "formats/import/external_book.hpp"
#include "formats/import/import.hpp"
#include "formats/io/input_reader.hpp"
#include "formats/opening_names/reader.hpp"
#include "formats/pgn/annotation_reader.hpp"
#include "formats/pgn/learning_input.hpp"
#include "support/books.hpp"
#include "support/games.hpp"
#include "support/sandbox.hpp"

namespace {

/// Returns an input that yields `bytes` one byte per read.
formats::Input make_stream_input(const std::string& name, std::string_view bytes) {
    return formats::Input::from_stream(name, [bytes](std::span<char> buffer) mutable {
        const std::size_t count = bytes.copy(buffer.data(), 1);
        bytes.remove_prefix(count);
        return count;
    });
}

}  // namespace

TEST_CASE("paths, buffers and streams are decompressed alike") {
    const std::string command = GENERATE("cat a.pgn", "gzip -c a.pgn", "xz -c a.pgn",
                                         "python3 -m zipfile -c a.zip a.pgn && cat a.zip");
    INFO(command);
    const test::Sandbox sandbox;
    const std::string expected = test::generate_random_pgn(0, 5);
    sandbox.write("a.pgn", expected);
    sandbox.run_checked("(" + command + ") > input");
    const std::string bytes = sandbox.read("input");

    CHECK(formats::read_file(sandbox / "input") == expected);
    CHECK(formats::read_file(formats::Input::from_bytes("input", bytes)) == expected);
    CHECK(formats::read_file(make_stream_input("input", bytes)) == expected);

    const std::string truncated = bytes.substr(0, bytes.size() / 2);
    if (bytes != expected) {
        CHECK(test::get_error_code([&] {
                  formats::read_file(formats::Input::from_bytes("input", truncated));
              }) == book::ErrorCode::bad_input);
    }
}

TEST_CASE("an empty buffer or stream has no content") {
    CHECK(formats::read_file(formats::Input::from_bytes("empty", {})).empty());
    CHECK(formats::read_file(make_stream_input("empty", {})).empty());
}

TEST_CASE("the total input size is unknown if any input is a stream") {
    const formats::Input buffer = formats::Input::from_bytes("buffer", "12345");
    CHECK(formats::InputReader({buffer, buffer}).bytes_total() == 10);
    CHECK(formats::InputReader({buffer, make_stream_input("stream", "123")}).bytes_total() == 0);
}

TEST_CASE("an exception from a stream callback reaches the caller") {
    const formats::Input input = formats::Input::from_stream("stream", [](std::span<char>) -> std::size_t {
        throw book::Error(book::ErrorCode::interrupted, "canceled");
    });
    CHECK(test::get_error_code([&] { formats::read_annotations({input}, {}); }) ==
          book::ErrorCode::interrupted);
}

TEST_CASE("diagnostics use the name of a buffer, which is not treated as a path") {
    std::vector<std::string> locations;
    const auto on_diagnostic = [&](const formats::Diagnostic& diagnostic) {
        locations.push_back(diagnostic.file + ":" + std::to_string(diagnostic.line));
    };
    const book::AnnotatedMoveForest forest = formats::read_annotations(
        {formats::Input::from_bytes(".", "1. e4 e5\n2. Ke3 *\n")}, {.on_diagnostic = on_diagnostic});
    CHECK(forest.nodes().size() == 2);
    CHECK(locations == std::vector<std::string>{".:2"});
}

TEST_CASE("every reader accepts buffers and streams") {
    const auto make_input = [is_stream = GENERATE(false, true)](const std::string& name,
                                                                std::string_view bytes) {
        return is_stream ? make_stream_input(name, bytes) : formats::Input::from_bytes(name, bytes);
    };
    const std::string pgn = test::make_pgn_game("1. e4 e5 2. Nf3");
    book::Store store = book::Store::create_in_memory("memory");

    SECTION("import") {
        const formats::ImportReport report = formats::import_files(store, {make_input("a.pgn", pgn)});
        CHECK(report.games.counted == 1);
        CHECK(report.metadata.move_count == 3);
    }
    SECTION("learning input") {
        CHECK(formats::read_learning_input({make_input("a.pgn", pgn)}, {.both_sides = true}).games.size() ==
              2);
    }
    SECTION("opening names") {
        book::Transaction transaction(store, book::Transaction::Kind::unlogged);
        const formats::Input input = make_input("a.tsv", "eco\tname\tpgn\nB20\tSicilian\t1. e4 c5\n");
        CHECK(formats::import_opening_names(transaction, {input}, {}) == 1);
        const book::Key key = test::parse_line("e4 c5").position().key();
        CHECK(store.get<book::Table::names>(key).value_or(book::OpeningName{}).name == "Sicilian");
    }
    SECTION("external book") {
        // The key of the start position, e2e4, and the weight 1.
        const std::string_view entry("\x46\x3b\x96\x18\x16\x91\xfc\x9c\x03\x1c\0\1\0\0\0\0", 16);
        book::Store external = formats::open_external_book(make_input("a.bin", entry));
        const std::vector<book::MoveEntry> entries = external.get_entries(book::Position().key());
        REQUIRE(entries.size() == 1);
        CHECK(entries[0].move == test::parse_line("e4").moves()[0]);
    }
}

TEST_CASE("an ambiguous learner is a typed error that names no flag") {
    const std::string pgn = test::make_pgn_game("1. e4", "1-0", {{"White", "A"}, {"Black", "B"}});
    const auto read_input = [&] {
        formats::read_learning_input({formats::Input::from_bytes("a.pgn", pgn)}, {});
    };
    CHECK_THROWS_AS(read_input(), formats::PlayerSelectionError);
    CHECK_THROWS_WITH(read_input(), !Catch::Contains("--"));
    CHECK(formats::PlayerSelectionError("reason", "Names").format_with_hint("hint") == "reason; hint. Names");
}
