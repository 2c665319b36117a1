#include "chess/game_termination.hpp"

#include <array>
#include <bit>

namespace book {

std::string_view to_string(GameTermination::Reason reason) noexcept {
    constexpr std::array<std::string_view, 5> kReasonNames = {"mate", "stalemate", "threefold repetition",
                                                              "fifty moves", "insufficient material"};
    return kReasonNames[index(reason)];
}

std::optional<GameTermination> find_game_termination(const Game& game) {
    using Reason = GameTermination::Reason;
    const Position& position = game.position();
    if (position.legal_moves().empty()) {
        if (position.in_check()) return GameTermination{Reason::checkmate, win_for(~position.side_to_move())};
        return GameTermination{Reason::stalemate, Result::draw};
    }
    if (game.visits(position.key()) >= 3) return GameTermination{Reason::threefold_repetition, Result::draw};
    if (position.halfmove_clock() >= 100) return GameTermination{Reason::fifty_moves, Result::draw};
    if (has_insufficient_material(position, Color::white) &&
        has_insufficient_material(position, Color::black))
        return GameTermination{Reason::insufficient_material, Result::draw};
    return std::nullopt;
}

bool has_insufficient_material(const Position& position, Color side) noexcept {
    constexpr Bitboard kDarkSquares = 0xaa55aa55aa55aa55;
    const Bitboard non_kings = position.occupied() & ~position.pieces(Piece::king);
    if ((non_kings & position.pieces(side)) == 0) return true;
    if (non_kings == position.pieces(Piece::knight)) return std::has_single_bit(non_kings);
    return non_kings == position.pieces(Piece::bishop) &&
           ((non_kings & kDarkSquares) == 0 || (non_kings & ~kDarkSquares) == 0);
}

Result get_time_forfeit_result(const Position& position) noexcept {
    const Color opponent = ~position.side_to_move();
    return has_insufficient_material(position, opponent) ? Result::draw : win_for(opponent);
}

}  // namespace book
