#include "engine/uci/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/number.hpp"
#include "book/chess/notation.hpp"
#include "book/error.hpp"
#include "chess/move_resolution.hpp"
#include "formats/io/text.hpp"

namespace bookctl::uci {
namespace {

/// Times are clamped to this many milliseconds, so that sums of them do not overflow even in nanoseconds.
constexpr std::int64_t kMaxTime = 100'000'000'000;

std::optional<std::int64_t> consume_integer(std::string_view& text) noexcept {
    std::string_view rest = text;
    std::string_view token = consume_token(rest);
    if (token.starts_with('+')) token.remove_prefix(1);
    const std::optional<std::int64_t> number = book::consume_number<std::int64_t>(token);
    if (number) text = rest;
    return number;
}

std::optional<int> consume_clamped_integer(std::string_view& text, int limit) noexcept {
    const std::optional<std::int64_t> number = consume_integer(text);
    if (!number) return std::nullopt;
    return static_cast<int>(std::clamp<std::int64_t>(*number, -limit, limit));
}

bool is_coordinate_move(std::string_view token) noexcept {
    const auto is_square = [&](std::size_t offset) {
        return token[offset] >= 'a' && token[offset] <= 'h' && token[offset + 1] >= '1' &&
               token[offset + 1] <= '8';
    };
    return (token.size() == 4 || token.size() == 5) && is_square(0) && is_square(2);
}

/// Removes the leading moves from `text` and returns them.
std::string_view consume_moves(std::string_view& text) noexcept {
    const std::string_view original = text;
    while (is_coordinate_move(peek_token(text))) consume_token(text);
    return formats::trim_whitespace(original.substr(0, original.size() - text.size()));
}

std::optional<Score> consume_score(std::string_view& text) noexcept {
    constexpr int kMaxMateDistance = 999;
    const std::string_view unit = consume_token(text);
    const std::optional<int> number = consume_clamped_integer(
        text, unit == "mate" ? kMaxMateDistance : Score::kMate - kMaxMateDistance - 1);
    if (!number || (unit != "cp" && unit != "mate")) return std::nullopt;
    if (unit == "cp") return Score{.centipawns = *number};
    return Score::from_mate(*number);
}

/// Calls `visit` with the name and the field of each numeric argument of `go`.
template <class AnyGo, class Visit>
void for_each_numeric_argument(AnyGo& go, Visit visit) {
    visit("wtime", go.time[0]);
    visit("btime", go.time[1]);
    visit("winc", go.increment[0]);
    visit("binc", go.increment[1]);
    visit("movestogo", go.movestogo);
    visit("depth", go.depth);
    visit("nodes", go.nodes);
    visit("mate", go.mate);
    visit("movetime", go.movetime);
}

void assign_number(std::optional<std::int64_t>& field, std::int64_t number) noexcept {
    field = number;
}
void assign_number(std::optional<std::chrono::milliseconds>& field, std::int64_t number) noexcept {
    field.emplace(std::clamp(number, -kMaxTime, kMaxTime));
}
std::int64_t to_integer(std::int64_t number) noexcept {
    return number;
}
std::int64_t to_integer(std::chrono::milliseconds time) noexcept {
    return time.count();
}

}  // namespace

std::string_view consume_token(std::string_view& text) noexcept {
    const auto is_whitespace = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
    const std::string_view::iterator first = std::ranges::find_if_not(text, is_whitespace);
    const std::string_view::iterator last = std::find_if(first, text.end(), is_whitespace);
    text = {last, text.end()};
    return {first, last};
}

std::string_view skip_to_command(std::string_view line) noexcept {
    constexpr auto kCommands =
        std::to_array<std::string_view>({"uci", "debug", "isready", "setoption", "register", "ucinewgame",
                                         "position", "go", "stop", "ponderhit", "quit", "result"});
    for (std::string_view rest = line; !rest.empty(); consume_token(rest)) {
        if (std::ranges::contains(kCommands, peek_token(rest))) return rest;
    }
    return line;
}

book::Move read_move(const book::Position& position, std::string_view token) {
    if (!is_coordinate_move(token)) return {};
    const book::MoveParseResult parsed = book::parse_move_text(token);
    return parsed.length == token.size() ? resolve_move(position, parsed.move) : book::Move();
}

std::optional<Info> read_info(std::string_view line) {
    constexpr int kMaxInfoValue = 100'000;
    if (consume_token(line) != "info") return std::nullopt;
    Info info;
    std::optional<Score> score;
    bool is_bound = false;
    for (std::string_view token; token = consume_token(line), !token.empty() && token != "string";) {
        if (token == "score") score = consume_score(line);
        if (token == "lowerbound" || token == "upperbound") is_bound = true;
        if (token == "multipv") info.multipv = consume_clamped_integer(line, kMaxInfoValue).value_or(1);
        if (token == "depth") info.depth = consume_clamped_integer(line, kMaxInfoValue).value_or(0);
        if (token == "nodes") info.nodes = static_cast<std::uint64_t>(consume_integer(line).value_or(0));
        if (token == "pv") info.pv = consume_moves(line);
    }
    if (!score) return std::nullopt;
    info.score = *score;
    info.score.is_bound = is_bound;
    return info;
}

std::optional<std::chrono::milliseconds> Go::get_max_search_time(book::Color side) const noexcept {
    if (infinite || ponder) return std::nullopt;
    // Some engines apply only one of the two limits.
    return std::max(movetime, time[index(side)]);
}

Go read_go(std::string_view line) {
    Go go;
    for (std::string_view token; token = consume_token(line), !token.empty();) {
        if (token == "infinite") go.infinite = true;
        if (token == "ponder") go.ponder = true;
        while (token == "searchmoves" && is_coordinate_move(peek_token(line)))
            go.searchmoves.emplace_back(consume_token(line));
        for_each_numeric_argument(go, [&](std::string_view name, auto& field) {
            if (token != name) return;
            if (const std::optional<std::int64_t> number = consume_integer(line))
                assign_number(field, *number);
        });
    }
    return go;
}

std::string format_go_command(const Go& go) {
    std::string command = go.ponder ? "go ponder" : "go";
    for_each_numeric_argument(go, [&](std::string_view name, const auto& field) {
        if (field) command += fmt::format(" {} {}", name, to_integer(*field));
    });
    if (go.infinite) command += " infinite";
    // Last, because Stockfish parses the rest of the line as moves.
    if (!go.searchmoves.empty()) command += " searchmoves";
    for (const std::string& move : go.searchmoves) (command += ' ') += move;
    return command;
}

std::optional<book::Game> read_position(std::string_view line, book::Variant variant) {
    consume_token(line);
    const std::string_view kind = consume_token(line);
    const std::size_t moves = std::min(line.find("moves"), line.size());
    try {
        book::Game game(kind == "startpos" ? book::Position(variant)
                                           : book::Position::from_fen(
                                                 formats::trim_whitespace(line.substr(0, moves)), variant));
        if (game.start().variant() != variant) return std::nullopt;
        line.remove_prefix(moves);
        consume_token(line);
        for (std::string_view token; token = consume_token(line), !token.empty();)
            game.play(read_move(game.position(), token));
        return game;
    } catch (const book::Error&) {
        return std::nullopt;
    }
}

std::string format_position_command(const book::Game& game) {
    const book::Position& start = game.start();
    const std::string fen = start.variant() == book::Variant::chess960 ? start.shredder_fen() : start.fen();
    return (fen == book::Position().fen() ? "position startpos" : "position fen " + fen) +
           (game.moves().empty() ? "" : " moves " + game.to_uci());
}

Option read_option(std::string_view line, std::string_view value_keyword) {
    Option option;
    std::string_view token;
    while (token = consume_token(line), !token.empty() && token != "name") {
    }
    while (token = consume_token(line), !token.empty() && token != value_keyword)
        (option.name += option.name.empty() ? "" : " ") += token;
    option.value = formats::trim_whitespace(line);
    return option;
}

std::string format_setoption_command(const Option& option) {
    std::string command =
        "setoption name " + option.name + (option.value.empty() ? "" : " value " + option.value);
    if (command.find_first_of("\r\n") == std::string::npos) return command;
    throw book::Error(book::ErrorCode::invalid_argument, "a UCI option must not contain a line break");
}

}  // namespace bookctl::uci
