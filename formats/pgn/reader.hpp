#pragma once

// The PGN tokenizer. It does not check legality, and it accepts malformed input that is unambiguous.

#include <memory>
#include <vector>

#include "chess/movetext_lexer.hpp"
#include "formats/diagnostic.hpp"
#include "formats/pgn/tags.hpp"
#include "formats/pgn/token.hpp"

namespace formats {

/// A game with at least one move or an error. It references the reader and the reader's text.
struct PgnGame {
    std::string_view text;  ///< The reader's whole text; all offsets are relative to it.
    std::size_t begin = 0;
    std::size_t end = 0;
    Tags tags;
    std::span<const book::UnresolvedMove> moves;  ///< The main line.
    std::span<const std::uint32_t> offsets;       ///< The offset of each element of `moves`.
    std::vector<Token> tokens;                    ///< Not with `ParseMode::main_line`.
    std::size_t variation_move_count = 0;
    book::Result result = book::Result::unknown;
    bool terminated = false;  ///< The movetext ends in a result or `*`.
    std::optional<ParseError> error;

    /// Returns the raw text of the token at `offset`.
    [[nodiscard]] std::string_view get_token_at(std::size_t offset) const noexcept {
        return text.substr(offset, book::read_token(text.substr(offset), true).length);
    }
    /// Returns the text from the last move to the end of the game, which may describe the termination.
    [[nodiscard]] std::string_view get_trailing_text() const noexcept {
        return offsets.empty() ? std::string_view{} : text.substr(offsets.back(), end - offsets.back());
    }
};

class SimdMovetextScanner;
class TagScanner;

class PgnReader {
public:
    enum class ParseMode : std::uint8_t {
        main_line,
        main_line_or_position,  ///< Like `main_line`, and also returns games with a FEN tag but no move.
        all_tokens,
        study,  ///< Like `all_tokens`, plus all other text as comments, even in games without moves.
    };

    explicit PgnReader(ParseMode mode = ParseMode::main_line);
    PgnReader(PgnReader&&) noexcept;
    ~PgnReader();

    /// Precondition: `text` consists of complete games and is shorter than 4 GB.
    void start(std::string_view text, book::PieceLetters piece_letters = {}) noexcept;
    /// Returns the next game, which is valid until the next call, or null at the end.
    const PgnGame* next();

private:
    /// Unrecognized main-line text. A later move number that matches the move count proves that no move is
    /// missing, and clears the recovery point.
    struct RecoveryPoint {
        std::size_t offset;
        std::size_t move_count;
        std::size_t token_count;
        bool is_word;
    };

    void read_game(bool keeps_tokens);
    void resolve_irregularities();
    bool find_game();
    void read_text_after_result();
    bool read_element();
    bool read_bracket();
    void open_variation();
    void close_variation();
    void close_bracket();
    void read_semicolon();
    void close_labeled_variation();
    bool is_quoted_result(std::size_t offset);
    void handle_tag(const TagPair& pair);
    void handle_repeated_tag(Tag tag);
    void scan_tags();
    bool read_comment();
    bool read_movetext_token();
    bool handle_move_number(const book::MovetextToken& token, std::size_t offset);
    bool handle_result(book::Result result, std::size_t offset);
    void handle_annotation(int nag, std::size_t offset);
    void append_to_main_line(book::UnresolvedMove move, std::size_t offset);
    void add_move(book::UnresolvedMove move, std::size_t offset);
    void handle_unknown_token(std::size_t offset, std::size_t length);
    void scan_moves();
    void add_token(Token token, std::size_t offset);
    void add_comment(std::size_t offset, std::string_view comment);
    void set_limit_error(std::size_t offset, std::string message);
    void set_recovery_point(std::size_t offset, bool is_word = false);
    [[nodiscard]] int get_start_ply() const;
    void resolve_recovery_point();
    [[nodiscard]] std::string_view get_text_before_result() const noexcept;
    void resolve_main_line_prose();
    void resolve_result();
    void resolve_notation();

    ParseMode mode_;
    std::unique_ptr<SimdMovetextScanner> scanner_;
    std::unique_ptr<TagScanner> tag_scanner_;
    std::string_view text_;
    std::size_t offset_ = 0;
    book::PieceLetters piece_letters_;

    PgnGame game_;
    std::vector<book::UnresolvedMove> moves_;  ///< The main line; `move_count_` are in use.
    std::vector<std::uint32_t> offsets_;
    std::size_t move_count_ = 0;
    std::size_t depth_ = 0;
    std::size_t variation_offset_ = 0;
    std::vector<std::size_t> bracket_depths_;  ///< The depth inside each open square bracket.
    std::size_t result_offset_ = 0;
    std::size_t continuation_offset_ = 0;  ///< Result tokens before it belong to prose.
    MoveNumber pending_number_;            ///< For the next move or word.
    std::size_t pending_number_offset_ = 0;
    std::optional<RecoveryPoint> recovery_point_;
    int first_ply_ = -1;  ///< From the first move number; -1 if unknown.
    bool keeps_tokens_ = false;
    bool uses_scanner_ = false;
    bool has_prose_ = false;  ///< In the main line or, if `keeps_tokens_` is set, in a variation.
    bool has_label_ = false;  ///< The main line has a label such as `a)`.
    bool is_in_labeled_variation_ =
        false;  ///< The outermost variation starts at `; b)` and has no delimiter.
    bool has_notation_flags_ = false;
    bool has_detached_pieces_ = false;
};

/// Returns whether the start of `text` looks like UTF-16 or UTF-32.
bool is_utf16_or_utf32(std::string_view text) noexcept;

}  // namespace formats
