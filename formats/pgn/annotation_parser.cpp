#include "formats/pgn/annotation_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "base/quote.hpp"
#include "book/error.hpp"
#include "editing/nag.hpp"
#include "formats/io/text.hpp"
#include "formats/pgn/chapter.hpp"
#include "formats/pgn/comments.hpp"
#include "formats/pgn/replay.hpp"

namespace formats {
namespace {

/// Appends the content of `addition`, a later part of the same annotation, to `annotation`.
void append_annotation(book::Annotation& annotation, const book::Annotation& addition,
                       std::string_view separator = " ") {
    (annotation.text += annotation.text.empty() || addition.text.empty() ? "" : separator) += addition.text;
    annotation.nags.append_range(addition.nags);
    annotation.shapes.append_range(addition.shapes);
    for (const std::string& chapter : addition.chapters) {
        if (!chapter.empty()) annotation.chapters.push_back(chapter);
    }
}

/// Adds the tokens of one game to an `AnnotatedMoveForest`.
class AnnotationParser {
public:
    using Id = book::AnnotatedMoveForest::Id;
    static constexpr Id kNone = book::AnnotatedMoveForest::kNone;

    AnnotationParser(const PgnGame& game, const book::Position& start, book::AnnotatedMoveForest& forest,
                     const std::function<void(const ParseError&)>& on_error)
        : game_(&game),
          start_(start),
          forest_(&forest),
          on_error_(&on_error),
          start_id_(forest.add_start(start)),
          title_(get_chapter_title(game)),
          chapter_(forest.add_chapter(title_)) {}

    void parse() {
        lines_.emplace_back(Location{start_}, Location{start_}, State::reading);
        for (const Token& token : game_->tokens) {
            if (token.kind == Token::Kind::open_variation) {
                open_variation();
            } else if (token.kind == Token::Kind::close_variation) {
                close_variation();
            } else if (token.kind == Token::Kind::alternative) {
                start_alternative(lines_.back());
            } else {
                handle_token(token, lines_.back());
            }
        }
        const Line& main_line = lines_.front();
        if (main_line.current.last != kNone) (*forest_)[main_line.current.last].ends_chapter = true;
        if (!start_annotation_.has_commentary()) return;
        if (start_annotation_.chapters.empty() && !title_.empty())
            start_annotation_.chapters.push_back(title_);
        forest_->annotate_position(start_.key(), std::move(start_annotation_));
    }

private:
    enum class State : std::uint8_t {
        reading,
        invalid_move,  ///< The last move is invalid or null; variations that replace it are still read.
        skipped,
    };

    /// A position and the node that leads to it.
    struct Location {
        book::Position position;
        Id last = kNone;
    };

    struct Line {
        Line(const Location& start, const Location& parent_end, State first_state)
            : origin(start),
              context(parent_end),
              current(start),
              previous(start),
              initial_state(first_state),
              state(first_state) {}

        Location origin;   ///< Where the first move is played unless its number says otherwise.
        Location context;  ///< The end of the text that precedes this line.
        Location current;
        Location previous;  ///< Before the last move.
        State initial_state;
        State state;
        Id first = kNone;
        bool follows_null_move = false;  ///< The rest of the line becomes a comment.
        bool follows_comment = false;
        book::Annotation leading{};  ///< For the next move.
    };

    [[nodiscard]] bool is_in_variation() const noexcept { return lines_.size() > 1; }

    void open_variation() {
        const Line& parent = lines_.back();
        const bool is_skipped = parent.state == State::skipped;
        Line line(is_skipped ? parent.current : parent.previous, parent.current,
                  is_skipped ? State::skipped : State::reading);
        line.follows_null_move = is_skipped && parent.follows_null_move;
        lines_.push_back(std::move(line));
    }

    void close_variation() {
        if (!is_in_variation()) return;
        finish_line(lines_.back());
        lines_.pop_back();
    }

    void start_alternative(Line& line) {
        if (line.initial_state == State::skipped) return;
        finish_line(line);
        line = Line(line.origin, line.first == kNone ? line.context : line.current, line.initial_state);
    }

    void finish_line(Line& line) {
        annotate(line.first == kNone ? line.context.last : line.current.last,
                 std::exchange(line.leading, {}));
        assess_variation(line);
    }

    void assess_variation(const Line& line) {
        if (line.first == kNone || line.state != State::reading ||
            forest_->get_nags(line.current.last).empty())
            return;
        std::vector<Id> ids{line.current.last};
        while (ids.back() != line.first) ids.push_back((*forest_)[ids.back()].parent);
        book::VariationAssessment assessment;
        for (const Id id : ids | std::views::reverse)
            assessment.add_move((*forest_)[id].mover, forest_->get_nags(id));
        (*forest_)[line.first].ending_rating = assessment.get_ending_rating();
    }

    /// Adds `annotation` to node `id`, or to the start position if `id` is `kNone`.
    void annotate(Id id, const book::Annotation& annotation) {
        if (annotation.has_content()) append_annotation(get_annotation(id), annotation);
    }

    book::Annotation& get_annotation(Id id) {
        return id == kNone ? start_annotation_ : forest_->annotate(id);
    }

    void handle_token(const Token& token, Line& line) {
        if (token.kind == Token::Kind::move) {
            handle_move(token, line);
        } else if (token.kind == Token::Kind::nag) {
            handle_nag(token, line);
        } else {
            try {
                handle_comment(parse_comment(token.comment), line);
            } catch (const book::Error& error) {
                (*on_error_)({ParseErrorCode::unreadable_move, token.offset, error.what()});
            }
        }
        line.follows_comment = token.kind == Token::Kind::comment;
    }

    void handle_move(const Token& token, Line& line) {
        if (line.state != State::reading) {
            line.state = State::skipped;
        } else if (token.move.kind() == book::UnresolvedMove::Kind::null) {
            line.previous = line.current;
            line.state = State::invalid_move;
            line.follows_null_move = true;
        } else if (token.number.value == 0 || apply_move_number(token, line)) {
            play_move(token, line);
        }
        if (line.follows_null_move)
            quote_text(to_utf8(game_->text.substr(token.begin, token.end - token.begin)), line);
    }

    /// Keeps `text`, which follows a null move, in the comment of the last real move.
    void quote_text(std::string text, Line& line) {
        if (line.first == kNone) annotate(line.current.last, std::exchange(line.leading, {}));
        annotate(line.current.last, {.text = std::move(text)});
    }

    void play_move(const Token& token, Line& line) {
        line.previous = line.current;
        auto& [position, last] = line.current;
        const book::Move move = resolve_move(position, token.move);
        if (!move) {
            line.state = State::invalid_move;
            line.leading = {};
            return (*on_error_)(make_move_error(*game_, position, token.move, token.offset));
        }
        const Id chapter = last == kNone ? chapter_ : (*forest_)[last].chapter;
        last = forest_->add_move(start_id_, last, position, move, lines_.size() - 1);
        (*forest_)[last].chapter = chapter;
        if (line.first == kNone) line.first = last;
        if (line.leading.has_content()) annotate(last, std::exchange(line.leading, {}));
    }

    /// Moves `line.current` to the position that the number of `token` refers to. Returns false, after
    /// reporting it, if the number shows that a move is missing.
    bool apply_move_number(const Token& token, Line& line) {
        const book::Position& position = line.current.position;
        // The numbers after a FEN need not agree with its move counter.
        if (!is_in_variation() && line.first == kNone && position.key() != book::Position().key())
            number_offset_ = position.move_number() - token.number.value;
        const MoveNumber number{token.number.value + number_offset_, token.number.is_black};
        if (number.get_ply() == position.ply()) return true;

        const bool is_legal = static_cast<bool>(resolve_move(position, token.move));
        const bool is_repeated_number = line.first != kNone && number.get_ply() < position.ply() &&
                                        number.get_ply() % 2 == position.ply() % 2 &&
                                        !follows_separator(token, line);
        if (is_legal && (number.matches_ply(position.ply()) || is_repeated_number)) return true;
        if (is_in_variation() && start_branch(token, number, line)) return true;
        if (number.get_ply() < position.ply()) return true;
        line.state = State::skipped;
        line.leading = {};
        (*on_error_)({ParseErrorCode::illegal_move, token.offset,
                      fmt::format("a move is missing before {}: {}'s move {} is next",
                                  book::quote(game_->text.substr(token.begin, token.end - token.begin)),
                                  position.side_to_move() == book::Color::white ? "White" : "Black",
                                  position.move_number() - number_offset_)});
        return false;
    }

    [[nodiscard]] bool follows_separator(const Token& token, const Line& line) const {
        return line.follows_comment || trim_whitespace(game_->text.substr(0, token.begin)).ends_with(',');
    }

    /// Restarts `line` at the earlier position with `number`, preferably one in which `token` is legal.
    /// Returns false if the preceding moves do not reach such a position.
    bool start_branch(const Token& token, MoveNumber number, Line& line) {
        std::optional<Location> branch;
        const Location& end = line.first == kNone ? line.context : line.current;
        for (const int ply : {number.get_ply() + 1, number.get_ply()}) {
            if (!number.matches_ply(ply) || ply < start_.ply() || ply > end.position.ply()) continue;
            const Location location = rewind(end, ply);
            if (!branch || resolve_move(location.position, token.move)) branch = location;
        }
        if (!branch) return false;
        assess_variation(line);
        line.current = *branch;
        line.first = kNone;
        return true;
    }

    /// Returns the ancestor of `location` at `ply`.
    [[nodiscard]] Location rewind(const Location& location, int ply) const {
        if (ply == location.position.ply()) return location;
        Id id = location.last;
        for (int step = location.position.ply() - 1; step > ply; --step) id = (*forest_)[id].parent;
        return {forest_->get_line_before(id).position(), (*forest_)[id].parent};
    }

    /// Returns whether `token` is a symbol such as `∆` or `⌓` directly before the move that it refers to.
    [[nodiscard]] bool is_prefix_symbol(const Token& token) const {
        constexpr std::uint16_t kFirstPrefixNag = 140;
        constexpr std::uint16_t kLastPrefixNag = 143;
        const Token* next = &token + 1;
        return token.nag >= kFirstPrefixNag && token.nag <= kLastPrefixNag &&
               &token != &game_->tokens.back() && game_->text[token.offset] != '$' &&
               next->kind == Token::Kind::move && next->begin == token.end;
    }

    /// Keeps `nags`, which follow a null move, as text. A mark directly follows its move.
    void quote_nags(std::span<const std::uint16_t> nags, Line& line) {
        if (nags.empty()) return;
        if (!book::is_mark(nags.front())) return quote_text(book::format_nags(nags), line);
        get_annotation(line.current.last).text += book::format_nags(nags);
    }

    void handle_nag(const Token& token, Line& line) {
        const std::uint16_t nag = token.nag;
        if (line.follows_null_move) quote_nags({&nag, 1}, line);
        if (line.state != State::reading) return;
        const bool is_leading = (line.first == kNone && is_in_variation()) || is_prefix_symbol(token);
        (is_leading            ? line.leading
         : line.first == kNone ? start_annotation_
                               : forest_->annotate(line.current.last))
            .nags.push_back(nag);
    }

    void handle_comment(const CommentParts& parts, Line& line) {
        if (line.follows_null_move) {
            quote_nags(parts.annotation.nags, line);
            quote_text(parts.annotation.text, line);
            annotate(line.current.last, {.shapes = parts.annotation.shapes});
        }
        if (line.state != State::reading) return;
        const std::string_view separator = parts.is_continuation ? "" : " ";
        if (line.first == kNone && is_in_variation())
            return append_annotation(line.leading, parts.annotation, separator);
        if (parts.annotation.has_content())
            append_annotation(get_annotation(line.current.last), parts.annotation, separator);
        if (line.first == kNone) return;
        book::AnnotatedMoveForest::MoveNode& node = (*forest_)[line.current.last];
        if (!parts.annotation.chapters.empty() && !parts.is_continuation)
            node.chapter = forest_->add_chapter(parts.annotation.chapters.front());
        if (parts.rating) node.annotated_rating = parts.rating;
        node.is_stored &= !parts.skip;
        node.is_placeholder |= parts.is_placeholder;
    }

    const PgnGame* game_;
    book::Position start_;
    book::AnnotatedMoveForest* forest_;
    const std::function<void(const ParseError&)>* on_error_;
    Id start_id_;
    std::string title_;
    Id chapter_;
    int number_offset_ = 0;  ///< Converts the written move numbers to those of the positions.
    book::Annotation start_annotation_;
    std::vector<Line> lines_;  ///< The main line, then each open variation.
};

}  // namespace

void parse_annotations(std::string_view text, book::PieceLetters piece_letters,
                       std::optional<book::Variant> variant, book::AnnotatedMoveForest& forest,
                       const std::function<void(const ParseError&)>& on_error) {
    PgnReader reader(PgnReader::ParseMode::study);
    reader.start(text, piece_letters);
    while (const PgnGame* game = reader.next()) {
        if (!matches_variant(*game, variant)) continue;
        book::Position start;
        if (const std::optional<ParseError> parse_error = get_start_position(*game, start)) {
            if (!game->moves.empty() || game->error) on_error(*parse_error);
            continue;
        }
        AnnotationParser(*game, start, forest, on_error).parse();
        if (game->error) on_error(*game->error);  // The moves before the error are kept.
    }
}

}  // namespace formats
