#pragma once

// Maps file extensions and signatures to formats. To add a format, create a directory with its reader and
// writer, and add a row to `kFormats` in registry.cpp.

#include "book/chess/game.hpp"
#include "formats/export/export_counts.hpp"
#include "formats/export/export_options.hpp"
#include "formats/io/byte_sink.hpp"
#include "formats/io/input.hpp"

namespace formats {

struct ConversionOptions;
struct ConvertedBook;

/// The first bytes of a move-prediction model.
inline constexpr std::string_view kModelSignature = "BOOKNET\n";

enum class FormatKind : std::uint8_t {
    games,          ///< PGN.
    native_book,    ///< A book of this library, or another SQLite database.
    external_book,  ///< An opening book of another program.
    other,
};

/// One row of the registry. A null function pointer means that the operation is not supported.
struct Format {
    using BookReader = ConvertedBook (*)(const Input&, const ConversionOptions&);
    using BookWriter = ExportCounts (*)(book::LayeredBook&, const ExportOptions&, ByteSink&);
    using SuiteWriter = void (*)(book::LayeredBook&, std::span<const book::Game> lines, ByteSink&);

    std::string_view name;
    FormatKind kind = FormatKind::other;
    std::array<std::string_view, 3> extensions{};  ///< In lower case, with the dot.
    std::array<std::string_view, 3> signatures{};  ///< The possible first bytes of a file.
    BookReader read_book = nullptr;
    BookWriter write_book = nullptr;
    SuiteWriter write_suite = nullptr;
    bool has_weights = false;              ///< `write_book` uses `weights` and `min_games` of its options.
    bool has_size_limit = false;           ///< `write_book` uses `max_bytes` of its options.
    bool omits_unreachable_moves = false;  ///< `write_book` writes only moves that are reachable from a root.
    /// If not empty, the reason why the format is rejected as PGN or, without `read_book`, as an external
    /// book. In the error it follows the file name.
    std::string_view rejection_message{};
};

std::span<const Format> get_formats() noexcept;

/// Ignores case and a compression suffix (`.gz`, `.zst`, `.bz2`, `.xz`). Returns null if no format matches.
const Format* find_format_by_extension(const std::filesystem::path& path);
/// `prefix` is the start of the decompressed content. Returns null if no format matches.
const Format* find_format_by_signature(std::string_view prefix) noexcept;
/// Returns the format with a writer that the extension of `target` selects, or null. Ignores only the suffix
/// `.gz`, because `OutputFile` supports no other compression.
const Format* find_export_format(const std::filesystem::path& target);
/// Lists the extensions that `find_export_format` accepts, as in `.bin, .pgn or .epd`.
std::string list_export_extensions();

/// Returns whether the extension of `input` selects a format of the given `kind`.
bool has_format_kind(const Input& input, FormatKind kind);

}  // namespace formats
