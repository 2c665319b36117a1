#include "book/chess/game.hpp"

#include <algorithm>

#include "base/unicode_normalization.hpp"
#include "book/chess/notation.hpp"
#include "book/error.hpp"
#include "chess/move_resolution.hpp"
#include "chess/movetext_lexer.hpp"

namespace book {

Game Game::parse(std::string_view fen, std::string_view moves, std::optional<Variant> variant) {
    Game game(fen.empty() || fen == "startpos" ? Position(variant.value_or(Variant::standard))
                                               : Position::from_fen(fen, variant));
    game.play_line(moves);
    return game;
}

int Game::visits(Key key) const noexcept {
    return static_cast<int>(std::ranges::count(keys_, key));
}

void Game::play(Move move) {
    if (!position_.is_legal(move)) {
        throw Error(ErrorCode::invalid_argument, to_coordinates(move) + " is illegal in " + position_.fen());
    }
    position_.play(move);
    moves_.push_back(move);
    keys_.push_back(position_.key());
}

void Game::play_line(std::string_view text) {
    std::vector<UnresolvedMove> unresolved;
    std::vector<std::string_view> move_texts;
    bool after_number = false;
    int variation_depth = 0;
    for (text.remove_prefix(count_leading_whitespace(text)); !text.empty();
         text.remove_prefix(count_leading_whitespace(text))) {
        if (text.starts_with('{')) {
            const std::size_t end = text.find('}');
            if (end == std::string_view::npos)
                throw Error(ErrorCode::invalid_argument, "a comment in the moves has no closing }");
            text.remove_prefix(end + 1);
            continue;
        }
        if (text.starts_with('(') || (text.starts_with(')') && variation_depth > 0)) {
            variation_depth += text.starts_with('(') ? 1 : -1;
            text.remove_prefix(1);
            continue;
        }
        const MovetextToken token = read_token(text, after_number);
        after_number = token.kind == MovetextToken::Kind::number;
        // A mark that follows no move stands for an unknown one, as in `???`.
        const bool is_unreadable =
            token.kind == MovetextToken::Kind::unknown || (unresolved.empty() && text.starts_with('?'));
        if (variation_depth == 0 && (token.kind == MovetextToken::Kind::move || is_unreadable)) {
            unresolved.push_back(token.kind == MovetextToken::Kind::move
                                     ? token.move
                                     : UnresolvedMove(UnresolvedMove::Kind::unreadable));
            move_texts.push_back(text.substr(0, token.length));
        }
        text.remove_prefix(token.length);
    }
    if (variation_depth > 0)
        throw Error(ErrorCode::invalid_argument, "a variation in the moves has no closing )");
    disambiguate_notation(unresolved);

    Game updated = *this;
    for (std::size_t i = 0; i < unresolved.size(); ++i) {
        const Move move = resolve_move(updated.position_, unresolved[i]);
        if (!move)
            throw Error(ErrorCode::invalid_argument,
                        diagnose_move(updated.position_, unresolved[i], move_texts[i]).message);
        updated.play(move);
    }
    *this = std::move(updated);
}

Game Game::prefix(std::size_t ply_count) const {
    Game game(start_);
    for (const Move move : moves().first(std::min(ply_count, moves_.size()))) game.play(move);
    return game;
}

std::string Game::to_san() const {
    std::string text;
    Position position = start_;
    for (const Move move : moves_) {
        const bool numbered = text.empty() || position.side_to_move() == Color::white;
        if (!text.empty()) text += ' ';
        text += numbered ? to_numbered_san(position, move) : book::to_san(position, move);
        position.play(move);
    }
    return text;
}

std::string Game::to_uci() const {
    std::string text;
    Position position = start_;
    for (const Move move : moves_) {
        if (!text.empty()) text += ' ';
        text += book::to_uci(position, move);
        position.play(move);
    }
    return text;
}

}  // namespace book
