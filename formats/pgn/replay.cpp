#include "formats/pgn/replay.hpp"

#include "base/quote.hpp"
#include "book/chess/words.hpp"
#include "book/error.hpp"

namespace formats {
namespace {

/// Returns nullopt for an unsupported variant. A game without the tag is standard chess.
std::optional<book::Variant> get_declared_variant(const Tags& tags) {
    const std::string_view name = tags.raw(Tag::variant);
    return name == "Standard" || is_unknown(name) ? book::Variant::standard : book::read_variant(name);
}

book::Position parse_fen_tag(std::string_view fen, book::Variant declared_variant) {
    const book::Position position = book::Position::from_fen(fen, declared_variant);
    // A shuffled start is Chess960 even if its castling rights are also valid in standard chess.
    const bool may_be_shuffled_start = position.variant() == book::Variant::standard &&
                                       position.occupied() == book::Position().occupied() &&
                                       position.key() != book::Position().key();
    return may_be_shuffled_start ? book::Position::from_fen(fen) : position;
}

std::size_t get_tag_offset(const PgnGame& game, Tag tag) noexcept {
    return static_cast<std::size_t>(game.tags.raw(tag).data() - game.text.data());
}

}  // namespace

std::optional<ParseError> get_start_position(const PgnGame& game, book::Position& position) {
    const std::optional<book::Variant> variant = get_declared_variant(game.tags);
    if (!variant) {
        return ParseError{ParseErrorCode::variant, get_tag_offset(game, Tag::variant),
                          "the variant " + book::quote(game.tags.raw(Tag::variant)) +
                              " is neither standard chess nor Chess960"};
    }
    const std::string_view fen = game.tags.raw(Tag::fen);
    try {
        position =
            is_unknown(fen) || fen == "startpos" ? book::Position(*variant) : parse_fen_tag(fen, *variant);
    } catch (const book::Error& error) {
        return ParseError{ParseErrorCode::bad_fen, get_tag_offset(game, Tag::fen), error.what()};
    }
    return std::nullopt;
}

std::optional<book::Variant> get_variant(const PgnGame& game) {
    book::Position start;
    if (!game.tags.has(Tag::fen) || get_start_position(game, start)) return get_declared_variant(game.tags);
    return start.variant();
}

ParseError make_move_error(const PgnGame& game, const book::Position& position,
                           book::UnresolvedMove unresolved_move, std::size_t offset) {
    book::MoveError error = diagnose_move(position, unresolved_move, game.get_token_at(offset));
    return {static_cast<ParseErrorCode>(error.cause), offset, std::move(error.message)};
}

std::optional<ParseError> read_main_line(const PgnGame& game, std::size_t plies, MainLine& line) {
    if (game.error) return game.error;
    if (std::optional<ParseError> parse_error = get_start_position(game, line.start)) return parse_error;
    line.moves.clear();
    book::Position position = line.start;
    return replay_main_line(game, position, plies, [&](const book::Position& /*before*/, book::Move move) {
        line.moves.push_back(move);
    });
}

}  // namespace formats
