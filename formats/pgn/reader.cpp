// The tokenizer of `PgnReader`. See also reader_between_games.cpp and reader_resolution.cpp.

#include "formats/pgn/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "base/ascii.hpp"
#include "base/unicode_normalization.hpp"
#include "editing/nag.hpp"
#include "formats/pgn/boundary_detection.hpp"
#include "formats/pgn/simd_movetext_scanner.hpp"
#include "formats/pgn/tag_scanner.hpp"
#include "formats/pgn/vector_scan.hpp"

namespace formats {
namespace {

using book::MovetextToken;
using book::Result;
using book::UnresolvedMove;

constexpr std::size_t kMaxVariationDepth = 10'000;
constexpr std::size_t kMaxCommentSize = std::size_t{1} << 20;
/// Bounds the memory of one game in `ParseMode::all_tokens`.
constexpr std::size_t kMaxTokenCount = 2'000'000;

/// Returns whether a move number with dots immediately precedes `offset`.
bool follows_number(std::string_view text, std::size_t offset) noexcept {
    while (offset > 0 && text[offset - 1] == ' ') --offset;
    if (offset == 0 || text[offset - 1] != '.') return false;
    while (offset > 0 && text[offset - 1] == '.') --offset;
    const std::size_t digits_end = offset;
    while (offset > 0 && book::is_digit(text[offset - 1])) --offset;
    return offset < digits_end && (offset == 0 || !book::is_letter(text[offset - 1]));
}

/// Returns whether the next non-whitespace character can continue a move, like `-` or `x`.
bool may_continue_move(std::string_view text, std::size_t offset) noexcept {
    while (offset < text.size() && static_cast<unsigned char>(text[offset]) <= ' ') ++offset;
    if (offset == text.size()) return false;
    const char c = text[offset];
    return c == '-' || c == 'x' || c == ':' || c == '=' || c == '&' || static_cast<unsigned char>(c) >= 127;
}

/// Old game records have such a token instead of a final move: `24. Resigns`.
bool is_termination_phrase(std::string_view token) {
    const std::string lower = book::to_lower(token);
    return lower.starts_with("resign") || lower.starts_with("draw");
}

/// Returns whether the symbol from `begin` to `end` is a low quotation mark, not ChessBase's sign.
bool opens_quotation(std::string_view text, std::size_t begin, std::size_t end) noexcept {
    constexpr auto kMarks = std::to_array<std::string_view>({"\u201a", "\u201e", "\x82", "\x84"});
    return std::ranges::contains(kMarks, text.substr(begin, end - begin)) && end < text.size() &&
           (book::is_letter(text[end]) || static_cast<unsigned char>(text[end]) >= 0xC3) &&
           book::count_leading_whitespace(text.substr(end)) == 0;
}

}  // namespace

PgnReader::PgnReader(ParseMode mode) : mode_(mode), moves_(512), offsets_(512) {}
PgnReader::PgnReader(PgnReader&&) noexcept = default;
PgnReader::~PgnReader() = default;

void PgnReader::start(std::string_view text, book::PieceLetters piece_letters) noexcept {
    assert(text.size() <= std::numeric_limits<std::uint32_t>::max());
    game_.text = text_ = text;
    offset_ = 0;
    piece_letters_ = piece_letters;
}

const PgnGame* PgnReader::next() {
    while (offset_ < text_.size()) {
        const std::size_t start = offset_;
        const bool needs_tokens = mode_ == ParseMode::all_tokens || mode_ == ParseMode::study;
        read_game(needs_tokens);
        if (has_prose_ && !needs_tokens) [[unlikely]] {
            offset_ = start;  // Only the tokens show which moves belong to the prose.
            read_game(true);
        }
        resolve_irregularities();
        if (mode_ == ParseMode::study && game_.terminated) read_text_after_result();
        if (move_count_ > 0 || game_.error) return &game_;
        if (mode_ == ParseMode::study && !game_.tokens.empty()) return &game_;
        if (mode_ == ParseMode::main_line_or_position && !game_.tags.raw(Tag::fen).empty()) return &game_;
    }
    return nullptr;
}

void PgnReader::read_game(bool keeps_tokens) {
    game_.tags.clear();
    game_.tokens.clear();
    game_.result = Result::unknown;
    game_.terminated = false;
    game_.error.reset();
    move_count_ = depth_ = continuation_offset_ = 0;
    game_.variation_move_count = 0;
    bracket_depths_.clear();
    pending_number_ = {};
    keeps_tokens_ = keeps_tokens;
    uses_scanner_ = !keeps_tokens && piece_letters_.is_english();
    recovery_point_.reset();
    first_ply_ = -1;
    has_notation_flags_ = has_detached_pieces_ = has_prose_ = has_label_ = is_in_labeled_variation_ = false;

    if (find_game()) {
        while (read_element()) {
            if (game_.tokens.size() > kMaxTokenCount) [[unlikely]]
                set_limit_error(offset_, fmt::format("the game has more than {} moves, NAGs and comments",
                                                     kMaxTokenCount));
        }
    }
    game_.end = offset_;
}

/// Reads one tag pair, comment, parenthesis or token. Returns false at the end of the game.
bool PgnReader::read_element() {
    while (offset_ < text_.size() && static_cast<unsigned char>(text_[offset_]) <= ' ') ++offset_;
    if (offset_ < text_.size() && text_[offset_] != '[')
        offset_ += book::count_leading_whitespace(text_.substr(offset_));
    if (offset_ == text_.size()) return false;
    if (is_in_labeled_variation_) [[unlikely]] {
        const int line_break_count = boundary::count_line_breaks_before(text_, offset_);
        if (line_break_count > 1 || (line_break_count == 1 && boundary::is_white_first_move(text_, offset_)))
            close_labeled_variation();
    }
    switch (text_[offset_]) {
        case '[': return read_bracket();
        case '{': return read_comment();
        case '(': open_variation(); break;
        case ')':
            has_label_ |= depth_ == 0 && move_count_ > 0;
            // Directly in square brackets, it follows a label such as `a)`.
            if (depth_ > 0 && (bracket_depths_.empty() || bracket_depths_.back() < depth_)) close_variation();
            ++offset_;
            break;
        case ']': close_bracket(); break;
        case '%':
            if (boundary::count_line_breaks_before(text_, offset_) == 0) return read_movetext_token();
            offset_ = boundary::find_line_break(text_, offset_);
            return true;
        case ';': read_semicolon(); return true;
        default: return read_movetext_token();
    }
    // The scanner would skip the first move number, which sets `first_ply_`.
    if (move_count_ > 0) scan_moves();
    return true;
}

/// If an empty line precedes the repeated tag's section, the earlier tags belong to a game without moves.
void PgnReader::handle_repeated_tag(Tag tag) {
    const auto earlier = static_cast<std::size_t>(game_.tags.raw(tag).data() - text_.data());
    std::size_t start = offset_;
    while (start > earlier && boundary::count_line_breaks_before(text_, start) < 2)
        start = text_.rfind('[', start - 1);
    if (start > earlier || tag == Tag::event) {
        game_.begin = start > earlier ? start : offset_;
        game_.tags.erase_before(text_.data() + game_.begin);
    }
}

[[gnu::always_inline]] inline void PgnReader::handle_tag(const TagPair& pair) {
    if (pair.tag != Tag::other && game_.tags.has(pair.tag)) [[unlikely]]
        handle_repeated_tag(pair.tag);
    game_.tags.set(pair.tag, pair.raw);
    offset_ += pair.length;
    game_.tokens.clear();
    recovery_point_.reset();
    depth_ = 0;
    has_prose_ = false;
}

/// The fast path for the lines that follow a tag pair.
void PgnReader::scan_tags() {
    if (!tag_scanner_) tag_scanner_ = std::make_unique<TagScanner>();
    while (text_.size() - offset_ > 2) {
        const std::size_t line_feed = offset_ + (text_[offset_] == '\r' ? 1 : 0);
        if (text_[line_feed] != '\n' || text_[line_feed + 1] != '[') return;
        offset_ = line_feed + 1;
        const TagPair pair = tag_scanner_->scan_pair(text_.substr(offset_));
        if (pair.length == 0) return;
        handle_tag(pair);
    }
}

bool PgnReader::read_bracket() {
    const std::optional<TagPair> pair = parse_tag_pair(text_.substr(offset_));
    if (pair && (move_count_ == 0 || !boundary::is_bracketed_text(text_, offset_, *pair))) {
        if (move_count_ > 0) return false;
        // A chapter that consists of a comment and lacks its result ends here.
        if (mode_ == ParseMode::study && !game_.tokens.empty() && !has_prose_ &&
            boundary::count_line_breaks_before(text_, offset_) > 1)
            return false;
        handle_tag(*pair);
        scan_tags();
        return true;
    }
    const std::optional<std::size_t> close = boundary::find_closing_bracket(text_, offset_);
    const bool is_command = text_.substr(offset_).starts_with("[%");
    if (close && (is_command || move_count_ == 0)) {
        const std::size_t start = std::exchange(offset_, *close + 1);
        if (is_command) add_comment(start, text_.substr(start, offset_ - start));
    } else if (move_count_ > 0 && (close || boundary::has_numbered_move(text_, offset_ + 1))) {
        open_variation();
        bracket_depths_.push_back(depth_);
    } else {
        set_recovery_point(offset_++);
    }
    return true;
}

void PgnReader::open_variation() {
    if (depth_++ == 0) variation_offset_ = offset_;
    if (depth_ == kMaxVariationDepth)
        set_limit_error(offset_, fmt::format("variations are nested {} deep", kMaxVariationDepth));
    add_token({.kind = Token::Kind::open_variation}, offset_++);
}

void PgnReader::close_variation() {
    add_token({.kind = Token::Kind::close_variation}, offset_);
    if (--depth_ == 0) is_in_labeled_variation_ = false;
}

void PgnReader::close_labeled_variation() {
    if (!is_in_labeled_variation_ || depth_ != 1) return;
    close_variation();
    bracket_depths_.clear();
}

void PgnReader::close_bracket() {
    if (!bracket_depths_.empty()) {
        while (depth_ >= bracket_depths_.back()) close_variation();
        bracket_depths_.pop_back();
    }
    ++offset_;
}

void PgnReader::read_semicolon() {
    if (depth_ == 0 && has_label_ && boundary::precedes_labeled_alternative(text_, offset_)) {
        open_variation();
        bracket_depths_.push_back(depth_);
        is_in_labeled_variation_ = has_prose_ = true;
        uses_scanner_ = false;
        return;
    }
    const std::size_t start = offset_++;
    if (depth_ > 0 && (!bracket_depths_.empty() || boundary::separates_alternatives(text_, start)))
        return add_token({.kind = Token::Kind::alternative}, start);
    // Punctuation in prose.
    if (depth_ == 0 && recovery_point_ && recovery_point_->is_word &&
        (book::is_lower(text_[start - 1]) || start < continuation_offset_))
        return;
    offset_ = boundary::find_line_break(text_, start);
    add_comment(start, text_.substr(start + 1, offset_ - start - 1));
}

bool PgnReader::read_comment() {
    const boundary::CommentExtent comment = boundary::find_comment_extent(text_, offset_);
    const std::size_t start = std::exchange(offset_, comment.end);
    if (!comment.is_closed) {
        game_.error = ParseError{ParseErrorCode::unclosed, start, "a comment opens here and is never closed"};
        return false;
    }
    add_comment(start, text_.substr(start + 1, offset_++ - start - 1));
    if (comment.has_nested_brace && depth_ == 0) set_recovery_point(start);
    return true;
}

bool PgnReader::read_movetext_token() {
    const std::size_t offset = offset_;
    const std::string_view rest = text_.substr(offset_);
    if (move_count_ == 0 && depth_ == 0 && rest.size() > 3 && rest.starts_with("1.") &&
        book::is_letter(rest[rest[2] == ' ' ? 3 : 2])) {
        offset_ += 2;  // Fast path for the usual start of a game.
        recovery_point_.reset();
        first_ply_ = 0;
        pending_number_ = {1, false};
        pending_number_offset_ = offset;
        scan_moves();
        return true;
    }
    const bool knight = rest[0] == 'N';
    const MovetextToken token = book::read_token(
        rest, !knight || has_detached_pieces_ || follows_number(text_, offset), piece_letters_);
    offset_ += token.length;
    switch (token.kind) {
        case MovetextToken::Kind::move:
            has_detached_pieces_ |= rest[1] == ' ';
            add_move(token.move, offset);
            break;
        case MovetextToken::Kind::number:
            if (!handle_move_number(token, offset)) return false;
            break;
        case MovetextToken::Kind::result: return handle_result(token.result, offset);
        case MovetextToken::Kind::annotation:
            if (keeps_tokens_ || rest[0] == '<' || rest[0] == '>') handle_annotation(token.number, offset);
            break;
        case MovetextToken::Kind::unknown: handle_unknown_token(offset, token.length); break;
    }
    if (move_count_ > 0) scan_moves();
    return true;
}

void PgnReader::handle_annotation(int nag, std::size_t offset) {
    if (const book::NagSymbol* symbol = book::match_informant_symbol(text_.substr(offset))) {
        offset_ = offset + symbol->symbol.size();
        if (opens_quotation(text_, offset, offset_)) return;
        nag = symbol->nag;
    }
    if (nag > 0 && nag <= std::numeric_limits<std::uint16_t>::max())
        add_token({.kind = Token::Kind::nag, .nag = static_cast<std::uint16_t>(nag)}, offset);
}

bool PgnReader::handle_move_number(const MovetextToken& token, std::size_t offset) {
    if (depth_ > 0 && !keeps_tokens_) return true;
    pending_number_ = {token.number, token.black || boundary::is_followed_by_dots(text_, offset_)};
    pending_number_offset_ = offset;
    if (depth_ > 0) return true;
    const int ply = pending_number_.get_ply();
    if (move_count_ == 0) {
        // In `1. P-K4 P-K4 2.`, the first moves are present but unreadable.
        if (recovery_point_ && follows_number(text_, recovery_point_->offset) && first_ply_ >= 0 &&
            ply > first_ply_)
            return true;
        first_ply_ = ply;
        recovery_point_.reset();
        return true;
    }
    const bool is_black_reply = ply == 0 && move_count_ == 1 &&
                                (game_.tags.has(Tag::fen) || boundary::is_black_first_move(text_, offset));
    if (is_black_reply) {
        pending_number_.is_black = true;
        return true;
    }
    if (ply == 0 && boundary::count_line_breaks_before(text_, offset) > 0 &&
        boundary::is_game_start(text_, offset, true)) {
        // Discards moves parsed from a title, as in `Game 3: the e4 trap`.
        if (recovery_point_ && recovery_point_->move_count == 0) {
            move_count_ = 0;
            first_ply_ = 0;
            recovery_point_.reset();
            return true;
        }
        offset_ = offset;
        return false;
    }
    if (ply == 0 && boundary::count_line_breaks_before(text_, offset) > 1)
        set_recovery_point(offset);  // A numbered heading.
    if (recovery_point_) {
        if (first_ply_ < 0) first_ply_ = get_start_ply();
        if (static_cast<std::int64_t>(move_count_) == ply - first_ply_) recovery_point_.reset();
    }
    return true;
}

/// Returns whether the result token from `offset` to `offset_` is part of prose in the main line.
bool PgnReader::is_quoted_result(std::size_t offset) {
    if (offset < continuation_offset_) return true;
    const bool follows_prose = recovery_point_ && recovery_point_->is_word;
    if (!follows_prose &&
        (move_count_ == 0 || offset_ == text_.size() || text_[offset_] == '\n' || text_[offset_] == '\r'))
        return false;
    const int first_ply = first_ply_ >= 0 && game_.tags.has(Tag::fen) ? first_ply_ : get_start_ply();
    const std::size_t min_move_count = follows_prose ? recovery_point_->move_count : move_count_;
    continuation_offset_ =
        boundary::find_game_continuation(text_, offset_,
                                         {.min_ply = first_ply + static_cast<int>(min_move_count),
                                          .max_ply = first_ply + static_cast<int>(move_count_),
                                          .follows_prose = follows_prose})
            .value_or(0);
    return continuation_offset_ != 0;
}

bool PgnReader::handle_result(Result result, std::size_t offset) {
    if (is_in_labeled_variation_) [[unlikely]] {
        const std::size_t next = scan::find<';', '\n', '\r'>(text_, offset_);
        if (!text_.substr(next).starts_with(';')) close_labeled_variation();
    }
    if (depth_ > 0) {
        // A variation that quotes a game may end in a result. Only the start of another game ends this one.
        const std::size_t next = offset_ + book::count_leading_whitespace(text_.substr(offset_));
        return next < text_.size() && (boundary::count_line_breaks_before(text_, next) == 0 ||
                                       !boundary::is_game_start(text_, next, true));
    }
    if (is_quoted_result(offset)) [[unlikely]] {
        has_prose_ = true;
        set_recovery_point(offset, true);
        add_token({.kind = Token::Kind::word}, offset);
        return true;
    }
    game_.result = result;
    game_.terminated = true;
    result_offset_ = offset;
    return false;
}

void PgnReader::add_move(UnresolvedMove move, std::size_t offset) {
    has_notation_flags_ |= move.notation_flags() != 0;
    add_token({.kind = Token::Kind::move, .move = move}, offset);
    if (depth_ == 0) return append_to_main_line(move, offset);
    ++game_.variation_move_count;
}

void PgnReader::append_to_main_line(UnresolvedMove move, std::size_t offset) {
    if (move_count_ == moves_.size()) {
        moves_.resize(2 * move_count_);
        offsets_.resize(2 * move_count_);
    }
    moves_[move_count_] = move;
    offsets_[move_count_++] = static_cast<std::uint32_t>(offset);
}

void PgnReader::handle_unknown_token(std::size_t offset, std::size_t length) {
    const bool resembles_move =
        (follows_number(text_, offset) && !is_termination_phrase(text_.substr(offset, length))) ||
        (length <= 7 && std::ranges::any_of(text_.substr(offset, length), book::is_digit));
    has_prose_ |= depth_ == 0 || keeps_tokens_;
    set_recovery_point(offset, true);
    add_token({.kind = Token::Kind::word, .resembles_move = resembles_move}, offset);
}

void PgnReader::scan_moves() {
    if (!uses_scanner_ || recovery_point_ || text_.size() - offset_ < 64) return;
    if (!scanner_) scanner_ = std::make_unique<SimdMovetextScanner>();
    if (moves_.size() < move_count_ + 2 * SimdMovetextScanner::kStride) {
        moves_.resize(2 * moves_.size());
        offsets_.resize(moves_.size());
    }
    SimdMovetextScanner::MoveBuffer buffer{moves_.data(), offsets_.data(), move_count_, moves_.size()};
    // The scanner does not check comment sizes, so its input is limited to the maximum size.
    const std::size_t from = std::exchange(
        offset_, scanner_->scan_moves(text_.substr(0, offset_ + kMaxCommentSize), offset_, buffer));
    // Skips the dots of a move number, which could be parsed as the start of `.5-.5`.
    if (offset_ > from && text_.substr(offset_).starts_with('.') && book::is_digit(text_[offset_ - 1])) {
        const std::size_t last = buffer.count > move_count_ ? offsets_[buffer.count - 1] : offset_;
        if (last == offset_ || last + game_.get_token_at(last).size() < offset_)
            offset_ = std::min(text_.find_first_not_of('.', offset_), text_.size());
    }
    // The last move may continue after a space, as in `e2 - e4`.
    if (buffer.count > move_count_ && may_continue_move(text_, offset_)) {
        const std::size_t last = offsets_[buffer.count - 1];
        if (const MovetextToken token = book::read_token(text_.substr(last)); last + token.length > offset_) {
            offset_ = last + token.length;
            moves_[buffer.count - 1] = token.move;
            has_notation_flags_ |= token.move.notation_flags() != 0;
        }
    }
    if (depth_ == 0) {
        move_count_ = buffer.count;
    } else {
        game_.variation_move_count += buffer.count - move_count_;
    }
}

/// Adds `token`, which extends from `offset` to `offset_`.
void PgnReader::add_token(Token token, std::size_t offset) {
    if (!keeps_tokens_) return;
    token.begin = token.offset = static_cast<std::uint32_t>(offset);
    token.end = static_cast<std::uint32_t>(offset_);
    const MoveNumber number = std::exchange(pending_number_, {});
    if (number.value > 0 && (token.kind == Token::Kind::move || token.kind == Token::Kind::word)) {
        token.begin = static_cast<std::uint32_t>(pending_number_offset_);
        if (token.kind == Token::Kind::move) token.number = number;
    }
    game_.tokens.push_back(token);
}

void PgnReader::add_comment(std::size_t offset, std::string_view comment) {
    if (comment.size() > kMaxCommentSize) [[unlikely]]
        set_limit_error(offset, fmt::format("a comment is longer than {} MB", kMaxCommentSize >> 20));
    add_token({.kind = Token::Kind::comment, .comment = comment}, offset);
}

/// Marks the game as too large. The rest is parsed only to find its end.
void PgnReader::set_limit_error(std::size_t offset, std::string message) {
    if (!game_.error) game_.error = ParseError{ParseErrorCode::too_large, offset, std::move(message)};
    game_.tokens.clear();
    keeps_tokens_ = false;
}

void PgnReader::set_recovery_point(std::size_t offset, bool is_word) {
    if (!recovery_point_ && depth_ == 0)
        recovery_point_ = RecoveryPoint{offset, move_count_, game_.tokens.size(), is_word};
}

}  // namespace formats
