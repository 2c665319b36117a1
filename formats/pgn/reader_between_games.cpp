// The parts of `PgnReader` that read the text before a game and after its result.

#include <algorithm>

#include "base/unicode_normalization.hpp"
#include "formats/pgn/boundary_detection.hpp"
#include "formats/pgn/prose.hpp"
#include "formats/pgn/reader.hpp"
#include "formats/pgn/vector_scan.hpp"

namespace formats {

bool is_utf16_or_utf32(std::string_view text) noexcept {
    if (text.size() < 8) return false;
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) return true;
    text.remove_prefix(std::min<std::size_t>(text.find_first_not_of('\0'), 3));
    const auto has_code_unit_size = [&](std::size_t step) {
        return text.size() > 2 * step && text[0] != 0 && text[1] == 0 && text[step] != 0 &&
               text[step + 1] == 0 && text[2 * step] != 0;
    };
    return has_code_unit_size(2) || has_code_unit_size(4);
}

/// Skips the text between games. Returns whether a game starts at `offset_`.
bool PgnReader::find_game() {
    for (bool is_between_games = false;; is_between_games = true) {
        offset_ += book::count_leading_whitespace(text_.substr(offset_));
        game_.begin = offset_;
        if (offset_ == text_.size()) return false;
        const char c = text_[offset_];
        if (c == '[' && text_.substr(offset_).starts_with("[Event \"")) return true;
        if (c == '[' && is_utf16_or_utf32(text_.substr(offset_))) {
            game_.error =
                ParseError{ParseErrorCode::not_text, offset_, "UTF-16 text begins here; save it as UTF-8"};
            while ((offset_ = scan::find<'['>(text_, offset_ + 1)) + 1 < text_.size() &&
                   text_[offset_ + 1] == 0) {
            }
            return false;
        }
        if (c == '[' ? parse_tag_pair(text_.substr(offset_)).has_value()
                     : boundary::is_game_start(text_, offset_, is_between_games))
            return true;
        if (c == '{') {
            const boundary::CommentExtent comment = boundary::find_comment_extent(text_, offset_);
            offset_ = comment.end + (comment.is_closed ? 1 : 0);
            if (mode_ == ParseMode::study && comment.is_closed) {
                // It forms a game without moves, whose start position is that of every game without tags.
                add_comment(game_.begin, text_.substr(0, comment.end).substr(game_.begin + 1));
                return false;
            }
        } else if (c == ';' || c == '%') {
            offset_ = boundary::find_line_break(text_, offset_);
        } else {
            offset_ = scan::find<'\n', '\r', '[', '{'>(text_, offset_ + 1);
        }
    }
}

/// Adds the rest of the result's line, and the comments that introduce no game without tags, as comments.
void PgnReader::read_text_after_result() {
    while ((offset_ += book::count_leading_whitespace(text_.substr(offset_))) < text_.size()) {
        const std::size_t start = offset_;
        const bool starts_line = boundary::count_line_breaks_before(text_, start) > 0;
        if (text_[start] == '{') {
            const boundary::CommentExtent comment = boundary::find_comment_extent(text_, start);
            if (!comment.is_closed) return;
            const std::size_t next =
                comment.end + 1 + book::count_leading_whitespace(text_.substr(comment.end + 1));
            const bool precedes_game =
                text_.substr(next).starts_with('{') || boundary::is_game_start(text_, next, false);
            if (starts_line && precedes_game) return;
            offset_ = comment.end + 1;
            add_comment(start, text_.substr(0, comment.end).substr(start + 1));
            continue;
        }
        if (starts_line || boundary::is_game_start(text_, start, false) ||
            (text_[start] == '[' && parse_tag_pair(text_.substr(start))))
            return;
        do {
            offset_ = scan::find<'\n', '\r', '[', '{'>(text_, offset_ + 1);
        } while (text_.substr(offset_).starts_with('[') && !parse_tag_pair(text_.substr(offset_)));
        offset_ = boundary::find_line_break(text_.substr(0, offset_), start);
        std::string_view rest = text_.substr(0, offset_).substr(start);
        rest.remove_prefix(std::min(rest.find_first_not_of(".,; "), rest.size()));
        if (!book::read_result(rest) && find_commentary(rest, true)) add_comment(start, rest);
    }
}

}  // namespace formats
