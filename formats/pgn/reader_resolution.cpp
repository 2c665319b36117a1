// The pass of `PgnReader` after a game is tokenized: it resolves the result, prose and ambiguous notation.

#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "book/chess/position.hpp"
#include "book/error.hpp"
#include "formats/io/text.hpp"
#include "formats/pgn/boundary_detection.hpp"
#include "formats/pgn/prose.hpp"
#include "formats/pgn/reader.hpp"

namespace formats {
namespace {

using book::Result;
using book::UnresolvedMove;

/// Parses a bracketed result such as `(1-0)` at the end of `tail`.
std::optional<Result> parse_bracketed_result(std::string_view tail) {
    tail = trim_whitespace(tail);
    const std::size_t open = tail.find_last_of("([");
    if (open == std::string_view::npos || (!tail.ends_with(')') && !tail.ends_with(']'))) return std::nullopt;
    const std::string_view inside = tail.substr(open + 1, tail.size() - open - 2);
    return inside.size() < 3 || inside == "0.5" ? std::nullopt : book::read_result(inside);
}

/// Parses a phrase such as `White wins` at the start of `tail`.
Result parse_result_phrase(std::string_view tail) {
    constexpr auto kPhrases =
        std::to_array<std::pair<std::string_view, Result>>({{"white wins", Result::white_wins},
                                                            {"black resign", Result::white_wins},
                                                            {"black wins", Result::black_wins},
                                                            {"white resign", Result::black_wins},
                                                            {"draw", Result::draw}});
    const std::string lower = book::to_lower(tail.substr(0, 20));
    for (const auto& [phrase, result] : kPhrases) {
        if (lower.starts_with(phrase)) return result;
    }
    return Result::unknown;
}

/// Returns whether `game` has neither tags nor a result, like a sentence that starts with a move.
bool may_be_sentence(const PgnGame& game) noexcept {
    return game.tags.empty() && !game.terminated && game.result == Result::unknown;
}

}  // namespace

void PgnReader::resolve_irregularities() {
    close_labeled_variation();
    if (depth_ > 0 && !game_.error)
        game_.error = ParseError{ParseErrorCode::unclosed, variation_offset_,
                                 "a variation opens here and is never closed"};
    resolve_result();
    if (recovery_point_ && !recovery_point_->is_word) resolve_recovery_point();
    if (has_prose_ && keeps_tokens_) resolve_main_line_prose();
    if (keeps_tokens_ && (has_prose_ || mode_ == ParseMode::study))
        convert_prose_to_comments(game_.tokens, get_text_before_result());
    if (has_notation_flags_) resolve_notation();
    game_.moves = std::span(moves_).first(move_count_);
    game_.offsets = std::span(offsets_).first(move_count_);
}

int PgnReader::get_start_ply() const {
    const Tags& tags = game_.tags;
    try {
        return tags.has(Tag::fen) ? book::Position::from_fen(tags.raw(Tag::fen)).ply() : 0;
    } catch (const book::Error&) {
        return 0;  // `get_start_position` reports the error.
    }
}

void PgnReader::resolve_recovery_point() {
    const RecoveryPoint& point = *recovery_point_;
    const bool moves_followed = move_count_ > point.move_count;
    // A paragraph after a game that lacks its result is text between games.
    const bool is_between_games =
        !game_.terminated && boundary::count_line_breaks_before(text_, point.offset) > 1;
    if (!is_between_games && !moves_followed && !may_be_sentence(game_)) return;
    if (text_[point.offset] == '{') {
        if (moves_followed)
            game_.error = ParseError{ParseErrorCode::unclosed, point.offset,
                                     "a comment opens here and seems to lack its closing brace"};
        return;
    }
    move_count_ = point.move_count;
    if (keeps_tokens_) game_.tokens.resize(point.token_count, Token{});
    if (!is_between_games) add_move(UnresolvedMove(UnresolvedMove::Kind::unreadable), point.offset);
}

std::string_view PgnReader::get_text_before_result() const noexcept {
    return text_.substr(0, game_.terminated ? result_offset_ : offset_);
}

void PgnReader::resolve_main_line_prose() {
    constexpr std::size_t kMinProseGamePlies = 3;
    const bool has_numbered_start = first_ply_ >= 0 && game_.tags.has(Tag::fen);
    classify_prose(game_.tokens, {.text = get_text_before_result(),
                                  .first_ply = has_numbered_start ? first_ply_ : get_start_ply(),
                                  .is_terminated = game_.terminated});
    const UnresolvedMove unreadable(UnresolvedMove::Kind::unreadable);
    move_count_ = 0;
    for (std::size_t depth = 0; const Token& token : game_.tokens) {
        depth += token.kind == Token::Kind::open_variation ? 1U : 0U;
        depth -= token.kind == Token::Kind::close_variation ? 1U : 0U;
        if (token.kind != Token::Kind::move || depth > 0) continue;
        append_to_main_line(token.move, token.offset);
        if (token.move == unreadable) return;
    }
    if (recovery_point_ && may_be_sentence(game_) && move_count_ < kMinProseGamePlies &&
        boundary::count_line_breaks_before(text_, recovery_point_->offset) < 2) {
        pending_number_ = {};
        depth_ = 0;
        add_move(unreadable, recovery_point_->offset);
    }
}

void PgnReader::resolve_result() {
    if (move_count_ == 0 || game_.result != Result::unknown) return;
    const std::string_view tagged = game_.tags.raw(Tag::result);
    if (tagged == "0-0" && !game_.terminated && text_.substr(offsets_[move_count_ - 1]).starts_with(tagged)) {
        --move_count_;  // A double forfeit, not castling.
        std::erase_if(game_.tokens,
                      [&](const Token& token) { return token.offset == offsets_[move_count_]; });
    } else if (const std::optional<Result> result = book::read_result(tagged)) {
        game_.result = *result;
    } else if (const std::optional<Result> bracketed =
                   parse_bracketed_result(text_.substr(0, offset_).substr(offsets_[move_count_ - 1]))) {
        game_.result = *bracketed;
    } else if (recovery_point_ && recovery_point_->move_count == move_count_) {
        game_.result = parse_result_phrase(text_.substr(recovery_point_->offset));
    }
}

void PgnReader::resolve_notation() {
    book::disambiguate_notation(std::span(moves_).first(move_count_));
    std::vector<UnresolvedMove> token_moves;
    for (const Token& token : game_.tokens) {
        if (token.kind == Token::Kind::move) token_moves.push_back(token.move);
    }
    book::disambiguate_notation(token_moves);
    auto resolved = token_moves.begin();
    for (Token& token : game_.tokens) {
        if (token.kind == Token::Kind::move) token.move = *resolved++;
    }
}

}  // namespace formats
