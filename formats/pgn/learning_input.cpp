#include "formats/pgn/learning_input.hpp"

#include <fmt/format.h>

#include <ranges>
#include <unordered_map>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/error.hpp"
#include "formats/io/text.hpp"
#include "formats/pgn/fingerprint.hpp"
#include "formats/pgn/parallel_reader.hpp"
#include "formats/pgn/replay.hpp"
#include "learning/learning.hpp"

namespace formats {
namespace {

using book::Color;

/// The number of games of each player.
class PlayerGameCounts {
public:
    struct Player {
        std::string name;
        std::uint64_t games = 0;
    };

    /// Counts a game, and returns the normalized player names by color.
    std::array<std::string, 2> add(const Tags& tags) {
        ++games_;
        std::array<std::string, 2> names = {tags.get_text(Tag::white), tags.get_text(Tag::black)};
        std::array<std::string, 2> keys = {normalize_name(names[0]), normalize_name(names[1])};
        add_player(keys[0], {std::move(names[0]), 1});
        if (keys[1] != keys[0]) add_player(keys[1], {std::move(names[1]), 1});
        return keys;
    }

    void add(const PlayerGameCounts& other) {
        games_ += other.games_;
        for (const auto& [key, player] : other.players_) add_player(key, player);
    }

    [[nodiscard]] std::uint64_t games() const noexcept { return games_; }

    [[nodiscard]] const Player& find_common_player() const {
        std::vector<const Player*> matches;
        for (const auto& [key, player] : players_) {
            if (player.games == games_ && !key.empty()) matches.push_back(&player);
        }
        if (matches.size() != 1)
            throw_selection_error(matches.empty() ? "no player appears in every game"
                                                  : "two players appear in every game");
        return *matches.front();
    }

private:
    void add_player(const std::string& key, const Player& player) {
        const auto [entry, is_new] = players_.try_emplace(key, player);
        if (!is_new) entry->second.games += player.games;
    }

    [[noreturn]] void throw_selection_error(const std::string& reason) const {
        constexpr std::size_t kMaxListedPlayers = 30;
        std::vector<Player> players;
        players.reserve(players_.size());
        for (const auto& [key, player] : players_) players.push_back(player);
        std::ranges::sort(players, [](const Player& a, const Player& b) {
            return std::tie(b.games, a.name) < std::tie(a.games, b.name);
        });
        std::string player_list = "Players and game counts:";
        for (const Player& player : players | std::views::take(kMaxListedPlayers))
            player_list += fmt::format("\n  {} {}", book::quote(player.name), player.games);
        if (players.size() > kMaxListedPlayers)
            player_list += fmt::format("\n  and {} more", players.size() - kMaxListedPlayers);
        throw PlayerSelectionError(reason, player_list);
    }

    std::unordered_map<std::string, Player> players_;
    std::uint64_t games_ = 0;
};

book::LearnedGame to_learned_game(const PgnGame& game, const MainLine& line, Color side,
                                  std::uint64_t fingerprint) {
    book::LearnedGame learned_game =
        book::make_learned_game(line.start, line.moves, side, outcome_for(side, game.result));
    learned_game.fingerprint = fingerprint;
    if (const std::optional<DateRange> date = get_date(game.tags))
        learned_game.played_time = to_unix_time(date->first);
    const int white = game.tags.get_number(Tag::white_elo).value_or(0);
    const int black = game.tags.get_number(Tag::black_elo).value_or(0);
    if (white > 0 && black > 0) learned_game.elo_gap = side == Color::white ? black - white : white - black;
    return learned_game;
}

/// Whether `text`, which starts at a move, has a comment such as `{book}` or `{book, mb=+0}`.
bool has_book_comment(std::string_view text) {
    const std::size_t start = text.find('{');
    if (start == std::string_view::npos) return false;
    const std::string_view comment = text.substr(start + 1, text.find_first_of(",[}", start) - start - 1);
    return book::to_lower(trim_whitespace(comment)) == "book";
}

/// Returns the number of plies through the last of the consecutive first moves of `side` that are marked as
/// book.
std::size_t count_opening_plies(const PgnGame& game, const MainLine& line, Color side) {
    std::size_t ply_count = 0;
    for (std::size_t ply = line.start.side_to_move() == side ? 0 : 1; ply < line.moves.size(); ply += 2) {
        const std::size_t end = ply + 1 < game.offsets.size() ? game.offsets[ply + 1] : game.end;
        if (!has_book_comment(game.text.substr(game.offsets[ply], end - game.offsets[ply]))) break;
        ply_count = ply + 1;
    }
    return ply_count;
}

/// Reads the main line. An error after the opening only truncates it: electronic boards, for example, record
/// the kings being placed in the center as moves.
std::optional<ParseError> read_opening(const PgnGame& game, MainLine& line) {
    constexpr std::size_t kOpeningPlyCount = 20;
    line.moves.clear();
    std::optional<ParseError> parse_error = read_main_line(game, book::ImportedGame::kMaxPlies, line);
    return line.moves.size() >= kOpeningPlyCount ? std::nullopt : parse_error;
}

/// For a game without a result marker at the end of its file: whether it can be complete, because it has a
/// Result tag and either ends its line or ends in checkmate.
bool may_be_complete(const PgnGame& game, MainLine& line) {
    if (game.result == book::Result::unknown || game.moves.empty() || read_opening(game, line)) return false;
    book::Position position = line.start;
    for (const book::Move move : line.moves) position.play(move);
    return game.text.ends_with('\n') || game.text.ends_with('\r') || position.is_checkmate();
}

/// The games of one chunk, once for each side that passes the filter.
struct ChunkResult {
    LearningInput input;
    std::vector<std::string> learners;  ///< The normalized player name for each of `input.games`.
    PlayerGameCounts player_counts;

    void append(ChunkResult& other) {
        input.games.append_range(other.input.games | std::views::as_rvalue);
        input.filter_report += other.input.filter_report;
        learners.append_range(other.learners | std::views::as_rvalue);
        player_counts.add(other.player_counts);
        input.filtered_count += other.input.filtered_count;
        input.skipped_count += other.input.skipped_count;
        input.abnormal_termination_count += other.input.abnormal_termination_count;
        for (const auto& [value, count] : other.input.unrecognized_terminations)
            input.unrecognized_terminations[value] += count;
        input.incomplete_count += other.input.incomplete_count;
    }
};

ChunkResult read_chunk(const Chunk& chunk, const GameFilter& filter, PgnReader& reader,
                       std::vector<ParseError>& parse_errors) {
    ChunkResult result;
    LearningInput& input = result.input;
    MainLine line;
    book::ByteWriter scratch;
    for (reader.start(chunk.text(), chunk.text_options().piece_letters);
         const PgnGame* game = reader.next();) {
        std::array<std::string, 2> players = result.player_counts.add(game->tags);
        const ColorMask sides = filter.get_matching_sides(*game, &input.filter_report);
        const bool lacks_end = !game->terminated && chunk.ends_file() && game->end == chunk.text().size();
        if (lacks_end && !may_be_complete(*game, line)) {
            ++input.incomplete_count;
            continue;
        }
        if (sides == 0) {
            ++input.filtered_count;
            continue;
        }
        const bool is_abnormal = !game->error && get_termination(*game) > Termination::adjudication;
        if (is_abnormal) ++input.abnormal_termination_count;
        if (std::optional<ParseError> parse_error = read_opening(*game, line)) {
            if (is_abnormal) continue;
            ++input.skipped_count;
            parse_errors.push_back(std::move(*parse_error));
            continue;
        }
        if (has_unrecognized_termination(*game))
            ++input.unrecognized_terminations[game->tags.get_text(Tag::termination)];
        const GameIdentity identity = compute_identity(*game, scratch);
        for (const Color side : {Color::white, Color::black}) {
            if ((sides & to_color_mask(side)) == 0) continue;
            book::GameReport report{to_learned_game(*game, line, side, identity.fingerprint),
                                    count_opening_plies(*game, line, side)};
            report.game.is_excluded = is_abnormal;
            report.game.is_provisional = lacks_end;
            report.version_1_fingerprint = identity.version_1_fingerprint;
            input.games.push_back(std::move(report));
            result.learners.push_back(std::move(players[book::index(side)]));
        }
    }
    return result;
}

}  // namespace

LearningInput read_learning_input(const InputList& inputs, const LearningInputOptions& options) {
    ChunkResult combined;
    struct ChunkState {
        PgnReader reader{PgnReader::ParseMode::main_line};  // Reused for its token cache.
        ChunkResult result;
    };
    read_in_parallel<ChunkState>(
        expand_inputs(inputs), options.strict, options.on_diagnostic,
        [&](const Chunk& chunk, ChunkState& state, std::vector<ParseError>& parse_errors) {
            state.result = read_chunk(chunk, options.filter, state.reader, parse_errors);
        },
        [&](ChunkState& state, std::uint64_t /*done*/, std::uint64_t /*total*/) {
            combined.append(state.result);
        });
    LearningInput& input = combined.input;
    if (combined.player_counts.games() == input.skipped_count)
        throw book::Error(book::ErrorCode::bad_input, "no usable game in the input");

    if (const auto unknown = input.filter_report.players.get_unknown_players(); !unknown.empty())
        throw PlayerSelectionError(unknown.front().reason, unknown.front().nearest_names);
    if (!options.both_sides && options.filter.players.empty()) {
        input.player = combined.player_counts.find_common_player().name;
        const std::string learner = normalize_name(input.player);
        std::vector<book::GameReport> learner_games;
        for (std::size_t i = 0; i < combined.learners.size(); ++i) {
            if (combined.learners[i] == learner) learner_games.push_back(std::move(input.games[i]));
        }
        input.games = std::move(learner_games);
    }
    return std::move(input);
}

}  // namespace formats
