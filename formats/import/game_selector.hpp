#pragma once

#include "formats/import/game_header.hpp"
#include "formats/import/import.hpp"
#include "formats/pgn/chunks.hpp"

namespace formats {

/// Parses chunks of PGN and applies a filter. Each thread needs its own object.
class GameSelector {
public:
    /// For each game of `chunk` that passes `filter`, fills `header` and calls `visit(game)`, which returns
    /// an optional `ParseError`. Adds the other games and those with an error to `counts`, and the errors to
    /// `parse_errors`.
    template <class Visit>
    void for_each_selected_game(const Chunk& chunk, const GameFilter& filter, GameHeader& header,
                                GameCounts& counts, std::vector<ParseError>& parse_errors, Visit visit) {
        reader_.start(chunk.text(), chunk.text_options().piece_letters);
        while (const PgnGame* game = reader_.next()) {
            counts.main_line_move_count += game->moves.size();
            counts.variation_move_count += game->variation_move_count;
            std::optional<ParseError> parse_error =
                parse_game_header(*game, filter, counts.filter_report, scratch_, header);
            if (!parse_error) {
                counts.count_termination(*game, filter);
                if (header.sides == 0) {
                    ++counts.filtered;
                    continue;
                }
                parse_error = visit(*game);
            }
            if (!parse_error) continue;
            ++counts.skipped_by_error[book::index(parse_error->code)];
            parse_errors.push_back(std::move(*parse_error));
        }
    }

private:
    PgnReader reader_;
    book::ByteWriter scratch_;
};

}  // namespace formats
