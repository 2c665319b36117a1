#include "formats/registry.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "formats/arena/layout.hpp"
#include "formats/arena/reader.hpp"
#include "formats/arena/writer.hpp"
#include "formats/ctg/page.hpp"
#include "formats/ctg/reader.hpp"
#include "formats/io/input_reader.hpp"
#include "formats/pgn/variation_writer.hpp"
#include "formats/polyglot/reader.hpp"
#include "formats/polyglot/writer.hpp"
#include "formats/suite/writer.hpp"
#include "formats/table/writer.hpp"

namespace formats {
namespace {

/// The external books are in the order in which `ArchivedBooks` prefers them: ChessBase has counts and marks,
/// and Polyglot has exact weights.
constexpr auto kFormats = std::to_array<Format>({
    {.name = "ChessBase",
     .kind = FormatKind::external_book,
     .extensions = {".ctg"},
     .signatures = {ctg::kSignature},
     .read_book = read_ctg,
     .rejection_message = "is a ChessBase book, not PGN; its name must end in .ctg"},
    {.name = "Polyglot",
     .kind = FormatKind::external_book,
     .extensions = {".bin"},
     .read_book = read_polyglot,
     .write_book = write_polyglot,
     .has_weights = true},
    {.name = "PGN",
     .kind = FormatKind::games,
     .extensions = {".pgn"},
     .write_book = [](book::LayeredBook& layered_book, const ExportOptions& options,
                      ByteSink& out) { return write_variations(layered_book, options, out); },
     .write_suite = [](book::LayeredBook& layered_book, std::span<const book::Game> lines,
                       ByteSink& out) { write_suite(layered_book, lines, SuiteFormat::pgn, out); },
     .omits_unreachable_moves = true},
    {.name = "EPD",
     .extensions = {".epd"},
     .write_suite = [](book::LayeredBook& layered_book, std::span<const book::Game> lines,
                       ByteSink& out) { write_suite(layered_book, lines, SuiteFormat::epd, out); }},
    {.name = "CSV",
     .extensions = {".csv"},
     .write_book = [](book::LayeredBook& layered_book, const ExportOptions& options,
                      ByteSink& out) { return write_table(layered_book, options, TableFormat::csv, out); }},
    {.name = "JSON Lines",
     .extensions = {".jsonl"},
     .write_book =
         [](book::LayeredBook& layered_book, const ExportOptions& options, ByteSink& out) {
             return write_table(layered_book, options, TableFormat::json_lines, out);
         }},
    {.name = "Arena",
     .kind = FormatKind::external_book,
     .extensions = {".abk"},
     .signatures = {arena::kAbkSignature, arena::kAb2Signature},
     .read_book = read_arena,
     .write_book = write_arena,
     .has_weights = true,
     .has_size_limit = true,
     .rejection_message = "is an Arena book, not PGN; its name must end in .abk"},
    {.name = "ChessBase index",
     .kind = FormatKind::external_book,
     .extensions = {".ctb", ".cto"},
     .rejection_message = "is only the index of a ChessBase book; the moves are in its .ctg file"},
    {.name = "Shredder",
     .kind = FormatKind::external_book,
     .extensions = {".bkt"},
     .rejection_message = "is a Shredder book, which cannot be read; use a .ctg, .bin or .abk edition"},
    {.name = "SQLite",
     .kind = FormatKind::native_book,
     .signatures = {"SQLite format 3"},
     .rejection_message = "is a book or a database, not PGN; `bookctl merge` combines books"},
    {.name = "Model",
     .signatures = {kModelSignature},
     .rejection_message = "is a move-prediction model, not PGN"},
    {.name = "RAR", .signatures = {"Rar!\x1a"}, .rejection_message = "is a RAR archive; extract it first"},
    {.name = "PDF, RTF or Word",
     .signatures = {"%PDF-", "{\\rtf", "\xd0\xcf\x11\xe0"},
     .rejection_message = "is a formatted document; save it as plain text"},
});

const Format* find_format(std::string_view extension) noexcept {
    if (extension.empty()) return nullptr;
    for (const Format& format : kFormats) {
        if (std::ranges::contains(format.extensions, extension)) return &format;
    }
    return nullptr;
}

bool has_writer(const Format& format) noexcept {
    return format.write_book != nullptr || format.write_suite != nullptr;
}

}  // namespace

std::span<const Format> get_formats() noexcept {
    return kFormats;
}

const Format* find_format_by_extension(const std::filesystem::path& path) {
    return find_format(get_content_extension(path));
}

const Format* find_format_by_signature(std::string_view prefix) noexcept {
    for (const Format& format : kFormats) {
        for (const std::string_view signature : format.signatures) {
            if (!signature.empty() && prefix.starts_with(signature)) return &format;
        }
    }
    return nullptr;
}

const Format* find_export_format(const std::filesystem::path& target) {
    const std::filesystem::path name = has_gzip_extension(target) ? target.stem() : target;
    const Format* format = find_format(book::to_lower(name.extension().string()));
    return format != nullptr && has_writer(*format) ? format : nullptr;
}

std::string list_export_extensions() {
    std::string list;
    for (const Format& format : kFormats) {
        if (has_writer(format)) (list += list.empty() ? "" : ", ") += format.extensions.front();
    }
    return list.replace(list.rfind(','), 1, " or");
}

bool has_format_kind(const Input& input, FormatKind kind) {
    const Format* format = find_format_by_extension(input.name());
    return format != nullptr && format->kind == kind;
}

}  // namespace formats
