#include "engine/match/match_pgn.hpp"

#include <fmt/chrono.h>

#include "formats/pgn/writer.hpp"

namespace bookctl {

std::string to_pgn(const Match& match, const std::array<std::string, 2>& names, const PlayedGame& played) {
    const std::tm now = fmt::gmtime(std::time(nullptr));
    formats::TagList tags = {{"Event", "bookctl autoplay"},
                             {"Date", fmt::format("{:%Y.%m.%d}", now)},
                             {"Round", std::to_string(played.round)},
                             {"UTCDate", fmt::format("{:%Y.%m.%d}", now)},
                             {"UTCTime", fmt::format("{:%H:%M:%S}", now)},
                             {"Termination", std::string(to_string(played.end.kind))}};
    for (const book::Color side : {book::Color::white, book::Color::black}) {
        const std::string tag = side == book::Color::white ? "White" : "Black";
        tags.emplace_back(tag, names[played.get_player_index(side)]);
        if (const std::optional<int> elo = match.players[played.get_player_index(side)].elo)
            tags.emplace_back(tag + "Elo", std::to_string(*elo));
    }
    if (match.rules.clock) {
        using Seconds = std::chrono::duration<double>;
        tags.emplace_back("TimeControl", fmt::format("{}+{}", Seconds(match.rules.clock->base).count(),
                                                     Seconds(match.rules.clock->increment).count()));
    }

    formats::PgnWriter pgn;
    book::Position position = played.game.start();
    pgn.begin_game(position, played.end.result, tags);
    for (std::size_t ply = 0; ply < played.game.moves().size(); ++ply) {
        pgn.write_move(position, played.game.moves()[ply]);
        if (std::ranges::binary_search(played.book_plies[played.get_player_index(position.side_to_move())],
                                       ply))
            pgn.write_comment("book");
        position.play(played.game.moves()[ply]);
    }
    pgn.write_comment(played.end.reason);
    pgn.end_game();
    return pgn.take_text();
}

}  // namespace bookctl
