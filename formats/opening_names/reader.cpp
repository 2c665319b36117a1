#include "formats/opening_names/reader.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <map>

#include "base/ascii.hpp"
#include "base/unicode_normalization.hpp"
#include "book/chess/game.hpp"
#include "book/error.hpp"
#include "formats/io/text.hpp"
#include "formats/pgn/chunks.hpp"
#include "formats/pgn/replay.hpp"
#include "formats/pgn/vector_scan.hpp"
#include "formats/registry.hpp"

namespace formats {
namespace {

using OpeningNameMap = std::map<book::Key, book::OpeningName>;

/// Adds the names in `input` to `names` and returns their count.
std::size_t read_pgn_names(const Input& input, std::optional<book::Variant> variant,
                           const DiagnosticHandler& on_diagnostic, OpeningNameMap& names) {
    std::size_t name_count = 0;
    for (GameStream games({input}); const PgnGame* game = games.next();) {
        if (!matches_variant(*game, variant)) continue;
        book::OpeningName name{game->tags.get_text(Tag::eco), game->tags.get_text(Tag::opening)};
        if (const std::string variation = game->tags.get_text(Tag::variation); !variation.empty())
            name.name += ": " + variation;
        if (name.eco.empty() && name.name.empty()) continue;
        book::Position position;
        std::optional<ParseError> parse_error =
            game->error ? game->error : get_start_position(*game, position);
        if (!parse_error)
            parse_error = replay_main_line(*game, position, game->moves.size(),
                                           [](const book::Position& /*before*/, book::Move /*move*/) {});
        if (parse_error) {
            report_diagnostic(games.locate(*parse_error), false, on_diagnostic);
            continue;
        }
        names.try_emplace(position.key(), std::move(name));
        ++name_count;
    }
    return name_count;
}

/// Trims `cell`, and replaces each run of whitespace or invisible characters by one space.
std::string collapse_whitespace(std::string_view cell) {
    std::string text;
    while (!cell.empty()) {
        // A continuation byte of UTF-8 would be read as a character of a code page.
        const std::size_t space_length =
            (cell.front() & 0xC0) == 0x80 ? 0 : book::count_leading_whitespace(cell);
        text += space_length > 0 ? ' ' : cell.front();
        cell.remove_prefix(std::max<std::size_t>(space_length, 1));
    }
    return std::string(trim_whitespace(text));
}

/// Returns the end of the row that starts at `offset`. A quoted cell may have a few line breaks.
std::size_t find_row_end(std::string_view text, std::size_t offset) {
    constexpr int kMaxLineCount = 8;
    const std::size_t line_end = scan::find_line_break(text, offset);
    const std::size_t quote = text.substr(offset, line_end - offset).rfind('"');
    const bool opens_cell = quote != std::string_view::npos &&
                            (quote == 0 || std::string_view("\t,;").contains(text[offset + quote - 1]));
    std::size_t end = line_end;
    for (int line_count = 1; opens_cell && line_count <= kMaxLineCount; ++line_count) {
        if (std::ranges::count(text.substr(offset, end - offset), '"') % 2 == 0) return end;
        if (end == text.size()) break;
        end = scan::find_line_break(text, end + 1);
    }
    return line_end;
}

std::vector<std::string> split_row(const std::string& row, char separator) {
    const boost::tokenizer cells(
        row, boost::escaped_list_separator<char>(std::string(), std::string(1, separator), "\""));
    std::vector<std::string> texts;
    for (const std::string& cell : cells) texts.push_back(collapse_whitespace(cell));
    return texts;
}

/// The separator and column indexes of a table.
struct Columns {
    char separator;
    std::size_t eco;
    std::size_t name;
    std::size_t pgn;

    /// Returns nullopt unless `row` is a header. Spreadsheets may use commas or semicolons instead of tabs.
    static std::optional<Columns> from_header(const std::string& row) {
        for (const char separator : {'\t', ',', ';'}) {
            std::vector<std::string> column_names = split_row(row, separator);
            for (std::string& column_name : column_names)
                column_name = trim_whitespace(book::to_lower(book::normalize_text(column_name)));
            const auto find_column = [&](const char* column_name) {
                return static_cast<std::size_t>(std::ranges::find(column_names, column_name) -
                                                column_names.begin());
            };
            const Columns columns{separator, find_column("eco"), find_column("name"), find_column("pgn")};
            if (std::max({columns.eco, columns.name, columns.pgn}) < column_names.size()) return columns;
        }
        return std::nullopt;
    }
};

std::size_t read_table_names(const Input& input, const DiagnosticHandler& on_diagnostic,
                             OpeningNameMap& names) {
    const std::string text = read_text_file(input);
    reject_unmarked_utf16(input.name(), text);
    std::size_t name_count = 0;
    std::optional<Columns> columns;
    std::uint64_t next_line = 1;
    for (std::size_t offset = 0, end = 0; offset < text.size();
         offset = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1)) {
        end = find_row_end(text, offset);
        const std::uint64_t line = next_line;
        next_line += 1 + scan::count_line_breaks(std::string_view(text).substr(offset, end - offset));
        const std::string row = to_utf8(std::string_view(text).substr(offset, end - offset));
        if (const std::optional<Columns> header = Columns::from_header(row); header || !columns) {
            columns = header;
            continue;
        }
        std::vector<std::string> cells = split_row(row, columns->separator);
        if (std::ranges::all_of(cells, &std::string::empty)) continue;
        cells.resize(std::max({cells.size(), columns->eco + 1, columns->name + 1, columns->pgn + 1}));
        try {
            const book::Game game = book::Game::parse("", cells[columns->pgn]);
            if (game.moves().empty())
                throw book::Error(book::ErrorCode::bad_input, "the column pgn has no moves");
            names.try_emplace(game.position().key(),
                              book::OpeningName{cells[columns->eco], cells[columns->name]});
            ++name_count;
        } catch (const book::Error& error) {
            report_diagnostic({ParseErrorCode::unreadable_move, input.name(), line, error.what()}, false,
                              on_diagnostic);
        }
    }
    return name_count;
}

}  // namespace

std::size_t import_opening_names(book::Transaction& transaction, const InputList& inputs,
                                 const DiagnosticHandler& on_diagnostic,
                                 std::optional<book::Variant> variant) {
    OpeningNameMap names;
    for (const Input& input : inputs) {
        const std::size_t name_count = has_format_kind(input, FormatKind::games)
                                           ? read_pgn_names(input, variant, on_diagnostic, names)
                                           : read_table_names(input, on_diagnostic, names);
        if (name_count > 0) continue;
        throw book::Error(
            book::ErrorCode::bad_input,
            input.name() +
                " has no opening names: expected a .pgn file with ECO and Opening tags, or a table "
                "whose header names the columns eco, name and pgn");
    }
    book::RecordBatch<book::Table::names> batch;
    for (const auto& [key, name] : names) batch.add(key, name);
    transaction.put(batch);
    return names.size();
}

}  // namespace formats
