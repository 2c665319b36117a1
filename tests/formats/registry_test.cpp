#include "formats/registry.hpp"

#include <catch2/catch.hpp>

#include "support/books.hpp"
#include "support/sandbox.hpp"

namespace {

std::string get_format_name(const formats::Format* format) {
    return format == nullptr ? "none" : std::string(format->name);
}

}  // namespace

TEST_CASE("lookup by extension ignores case and a compression suffix") {
    CHECK(get_format_name(formats::find_format_by_extension("a.bin")) == "Polyglot");
    CHECK(get_format_name(formats::find_format_by_extension("a.PGN.zst")) == "PGN");
    CHECK(get_format_name(formats::find_format_by_extension("a.abk.gz")) == "Arena");
    CHECK(get_format_name(formats::find_format_by_extension("a.ctg")) == "ChessBase");
    CHECK(get_format_name(formats::find_format_by_extension("a.cto")) == "ChessBase index");
    for (const char* name : {"a.book", "a", "a.gz", "a.bin/b", "-"})
        CHECK(get_format_name(formats::find_format_by_extension(name)) == "none");
}

TEST_CASE("lookup by signature needs the whole signature") {
    CHECK(get_format_name(formats::find_format_by_signature("SQLite format 3")) == "SQLite");
    CHECK(get_format_name(formats::find_format_by_signature("\3ABK and more")) == "Arena");
    CHECK(get_format_name(formats::find_format_by_signature("\3AB2")) == "Arena");
    for (const char* prefix : {"", "SQLite", "[Event \"?\"]"})
        CHECK(get_format_name(formats::find_format_by_signature(prefix)) == "none");
}

TEST_CASE("an export format has a writer and at most gzip compression") {
    CHECK(get_format_name(formats::find_export_format("a.CSV.gz")) == "CSV");
    CHECK(get_format_name(formats::find_export_format("a.epd")) == "EPD");
    for (const char* name : {"a.ctg", "a.bin.zst", "a.gz", "a.book"})
        CHECK(get_format_name(formats::find_export_format(name)) == "none");
    CHECK(formats::list_export_extensions() == ".bin, .pgn, .epd, .csv, .jsonl or .abk");
}

TEST_CASE("no registry row shadows another") {
    for (const formats::Format& format : formats::get_formats()) {
        INFO(format.name);
        for (const std::string_view extension : format.extensions) {
            if (!extension.empty())
                CHECK(formats::find_format_by_extension("a" + std::string(extension)) == &format);
        }
        for (const std::string_view signature : format.signatures) {
            if (!signature.empty()) CHECK(formats::find_format_by_signature(signature) == &format);
        }
    }
}

TEST_CASE("registered writers write to any sink") {
    const test::Sandbox sandbox;
    test::set_ratings(sandbox / "a.book", "", "e4=7");
    book::LayeredBook layered_book(book::Store(sandbox / "a.book", book::Store::Access::read));
    const auto export_book = [&](const char* name) {
        formats::StringSink sink;
        const formats::ExportOptions options{layered_book.resolve_settings({})};
        CHECK(formats::find_export_format(name)->write_book(layered_book, options, sink).move_count == 1);
        return sink.take_bytes();
    };
    // The key of the start position, e2e4, and the weight 60,000.
    CHECK(export_book("a.bin") ==
          std::string("\x46\x3b\x96\x18\x16\x91\xfc\x9c\x03\x1c\xea\x60\0\0\0\0", 16));
    CHECK_THAT(export_book("a.pgn"), Catch::Contains("\n1. e4 "));
    CHECK_THAT(export_book("a.csv"), Catch::Contains(",0x463b96181691fc9c,e4,e2e4,7,"));
    CHECK(test::Json::parse(export_book("a.jsonl"))["uci"] == "e2e4");

    formats::StringSink sink;
    const std::array lines = {test::parse_line("Nf3")};
    formats::find_export_format("a.epd")->write_suite(layered_book, lines, sink);
    CHECK(sink.take_bytes() == "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq -\n");
}
