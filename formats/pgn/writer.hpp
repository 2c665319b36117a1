#pragma once

#include <string>
#include <utility>
#include <vector>

#include "book/chess/game.hpp"

namespace formats {

using TagList = std::vector<std::pair<std::string, std::string>>;

/// Serializes games. The output is valid PGN for any tag values and comments.
class PgnWriter {
public:
    /// Writes the Seven Tag Roster (`?` where `tags` has no value), the Annotator tag, a FEN tag if `start`
    /// is nonstandard, and the remaining `tags`.
    void begin_game(const book::Position& start, book::Result result, const TagList& tags = {});
    void write_move(const book::Position& before, book::Move move);
    void write_nag(int number);
    /// `commands`, such as `[%rating 7]`, are written verbatim; `text` is escaped. Lines wrap at spaces.
    void write_comment(std::string_view text, std::string_view commands = {});
    void open_variation();
    void close_variation();
    void end_game();

    /// Writes a complete game without annotations.
    void write_game(const book::Game& game, book::Result result, const TagList& tags = {});
    /// Like `write_game`, but adds no tag beyond the Seven Tag Roster. `tags` must define the start position.
    void write_original_game(const book::Game& game, book::Result result, TagList tags,
                             std::string_view final_comment);

    /// Returns the text written since the previous call.
    [[nodiscard]] std::string take_text() noexcept { return std::exchange(text_, {}); }
    [[nodiscard]] std::size_t size() const noexcept { return text_.size(); }

private:
    void write_tag_section(book::Result result, const TagList& tags, bool has_annotator);
    void write_main_line(const book::Game& game);
    void write_tag(std::string_view name, std::string_view value);
    void write_token(std::string_view token, bool is_in_comment = false);

    std::string text_;
    std::string token_;  ///< A reused buffer.
    std::size_t result_tag_end_ = 0;
    std::size_t column_ = 0;
    int depth_ = 0;
    bool needs_number_ = true;
    bool has_pending_parenthesis_ = false;  ///< The next token is prefixed by `(`.
    book::Result result_ = book::Result::unknown;
};

}  // namespace formats
