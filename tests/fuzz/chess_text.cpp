// FEN and SAN.

#include <algorithm>

#include "base/unicode_normalization.hpp"
#include "base/utf8.hpp"
#include "book/chess/game.hpp"
#include "book/chess/notation.hpp"
#include "chess/move_resolution.hpp"
#include "chess/movetext_lexer.hpp"
#include "invariant.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

void check_fen_round_trip(const book::Position& position) {
    const std::string written = position.fen();
    const book::Position reparsed = book::Position::from_fen(written);
    check_invariant(reparsed.fen() == written, "a written FEN reads back as itself");
    check_invariant(reparsed.key() == position.key(), "the incremental key equals the key of the FEN");
    for (const book::Position& other : {reparsed, book::Position::from_fen(position.shredder_fen()),
                                        book::Position::from_fen(written, position.variant())})
        check_invariant(other.castling_rooks() == position.castling_rooks(),
                        "a FEN keeps the castling rooks");
}

void check_move_round_trip(const book::Position& position, book::Move move) {
    check_invariant(position.is_legal(move), "a generated move is legal");
    check_invariant(parse_move(position, to_san(position, move)) == move, "SAN reads back as its move");
    check_invariant(parse_move(position, to_uci(position, move)) == move,
                    "UCI notation reads back as its move");
}

void check_fen(std::string_view input, std::optional<book::Variant> variant) {
    book::Position position;
    if (!is_accepted([&] { position = book::Position::from_fen(input, variant); })) return;
    check_fen_round_trip(position);
    const std::vector<book::Move> moves = position.legal_moves();
    for (std::size_t i = 0; i < moves.size(); ++i) {
        if (i % 8 != input.size() % 8 && !position.is_castling(moves[i])) continue;
        check_move_round_trip(position, moves[i]);
        check_fen_round_trip(position.after(moves[i]));
    }
}

}  // namespace

void fen(std::string_view input) {
    check_fen(input, std::nullopt);
    check_fen(input, book::Variant::standard);
    check_fen(input, book::Variant::chess960);
}

/// If the first line of `input` is a FEN, it is the start position.
void san(std::string_view input) {
    book::Game game;
    if (const std::size_t end = input.find('\n'); end != std::string_view::npos && is_accepted([&] {
                                                      game = book::Game::parse(input.substr(0, end), "");
                                                  }))
        input.remove_prefix(end);

    book::Position position = game.start();
    for (std::string_view rest = input;
         rest.remove_prefix(book::count_leading_whitespace(rest)), !rest.empty();) {
        const book::MovetextToken token = book::read_token(rest, rest.size() % 2 == 0);
        check_invariant(token.length >= 1 && token.length <= rest.size(), "a token is within its text");
        if (token.kind == book::MovetextToken::Kind::move) {
            if (const book::Move move = resolve_move(position, token.move)) {
                check_invariant(std::ranges::count(position.legal_moves(), move) == 1,
                                "a resolved move is legal");
                position.play(move);
            } else {
                const book::MoveError error =
                    diagnose_move(position, token.move, rest.substr(0, token.length));
                check_invariant(book::is_utf8(error.message), "a message is UTF-8");
            }
        }
        rest.remove_prefix(token.length);
    }

    if (!is_accepted([&] { game.play_line(input); }))
        return check_invariant(game.moves().empty(), "an invalid line leaves the game unchanged");
    for (const std::string& line : {game.to_san(), game.to_uci()}) {
        check_invariant(std::ranges::equal(book::Game::parse(game.start().fen(), line).moves(), game.moves()),
                        "a written line reads back as its moves");
    }
}

}  // namespace fuzz
