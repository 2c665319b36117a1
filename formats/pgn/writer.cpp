#include "formats/pgn/writer.hpp"

#include <algorithm>
#include <cassert>

#include "book/chess/notation.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/pgn/comments.hpp"

namespace formats {
namespace {

/// Returns the offset of the next space in `comment` at which a line can break, or the size of `comment`.
std::size_t find_word_end(std::string_view comment, std::size_t offset) noexcept {
    constexpr std::size_t kMaxJoinedSize = 60;
    std::size_t end = comment.find(' ', offset);
    // Other programs read `%` at the start of a line as an escape, and `[` as a tag.
    // They may also miss a command such as `[%eval 0.3]` if a line break follows its name.
    const auto follows_command_name = [&] {
        const std::string_view text = comment.substr(offset, end - offset);
        return text.substr(text.rfind(' ') + 1).contains("[%");
    };
    while (end < comment.size() - 1 && end - offset < kMaxJoinedSize &&
           (comment[end + 1] == '%' || comment[end + 1] == '[' || follows_command_name()))
        end = comment.find(' ', end + 1);
    return std::min(end, comment.size());
}

}  // namespace

void PgnWriter::write_tag(std::string_view name, std::string_view value) {
    ((text_ += '[') += name) += " \"";
    for (const char c : value) {
        if (c == '"' || c == '\\') text_ += '\\';
        text_ += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
    text_ += "\"]\n";
}

void PgnWriter::begin_game(const book::Position& start, book::Result result, const TagList& tags) {
    TagList all_tags;
    const bool is_chess960 = start.variant() == book::Variant::chess960;
    if (is_chess960) all_tags.emplace_back("Variant", "Chess960");
    if (is_chess960 || start.key() != book::Position().key())
        all_tags.insert(all_tags.end(), {{"SetUp", "1"}, {"FEN", start.fen()}});
    all_tags.append_range(tags);
    write_tag_section(result, all_tags, /*has_annotator=*/true);
}

void PgnWriter::write_tag_section(book::Result result, const TagList& tags, bool has_annotator) {
    TagList roster = {{"Event", "?"},
                      {"Site", "?"},
                      {"Date", "????.??.??"},
                      {"Round", "?"},
                      {"White", "?"},
                      {"Black", "?"},
                      {"Result", std::string(to_string(result))}};
    TagList other_tags;
    for (const auto& tag : tags) {
        const auto existing = std::ranges::find(roster, tag.first, &TagList::value_type::first);
        (existing != roster.end() ? *existing : other_tags.emplace_back()) = tag;
    }
    for (const auto& [name, value] : roster) write_tag(name, value);
    result_tag_end_ = text_.size() - std::string_view("\"]\n").size();
    if (has_annotator) (text_ += kAnnotatorTag) += '\n';
    for (const auto& [name, value] : other_tags) write_tag(name, value);
    text_ += '\n';
    column_ = 0;
    needs_number_ = true;
    result_ = result;
}

void PgnWriter::write_token(std::string_view token, bool is_in_comment) {
    constexpr std::size_t kLineWidth = 78;
    if (column_ > 0 && column_ + token.size() >= kLineWidth) {
        text_ += '\n';
        column_ = 0;
    } else if (column_ > 0 && (token != ")" || is_in_comment)) {
        text_ += ' ';
        ++column_;
    }
    if (std::exchange(has_pending_parenthesis_, false)) {
        text_ += '(';
        ++column_;
    }
    text_ += token;
    column_ += token.size();
}

void PgnWriter::write_move(const book::Position& before, book::Move move) {
    const bool numbered = std::exchange(needs_number_, false) || before.side_to_move() == book::Color::white;
    std::string text = numbered ? to_numbered_san(before, move) : to_san(before, move);
    if (depth_ == 0 && text.ends_with('#') && result_ == book::Result::unknown) {
        // Other programs reject the result `*` after checkmate.
        result_ =
            before.side_to_move() == book::Color::white ? book::Result::white_wins : book::Result::black_wins;
        text_.replace(result_tag_end_ - 1, 1, to_string(result_));
    }
    if (numbered) text.insert(text.rfind('.') + 1, 1, ' ');
    write_token(text);
}

void PgnWriter::write_nag(int number) {
    write_token('$' + std::to_string(number));
}

void PgnWriter::write_comment(std::string_view text, std::string_view commands) {
    if (text.empty() && commands.empty()) return;
    needs_number_ = true;
    // A book's export has such a comment after most moves.
    if (text.empty() && find_word_end(commands, 0) == commands.size())
        return write_token(((token_ = '{') += commands) += '}', true);
    for (const std::string& content : format_comments(commands, text)) {
        for (std::size_t begin = 0; begin < content.size();) {
            const std::size_t end = find_word_end(content, begin);
            write_token((begin == 0 ? "{" : "") + content.substr(begin, end - begin) +
                            (end == content.size() ? "}" : ""),
                        true);
            begin = end + 1;
        }
    }
}

void PgnWriter::open_variation() {
    has_pending_parenthesis_ = needs_number_ = true;
    ++depth_;
}

void PgnWriter::close_variation() {
    assert(depth_ > 0);
    write_token(")");
    --depth_;
    needs_number_ = true;
}

void PgnWriter::end_game() {
    assert(depth_ == 0);
    write_token(to_string(result_));
    text_ += "\n\n";
}

void PgnWriter::write_game(const book::Game& game, book::Result result, const TagList& tags) {
    begin_game(game.start(), result, tags);
    write_main_line(game);
    end_game();
}

void PgnWriter::write_original_game(const book::Game& game, book::Result result, TagList tags,
                                    std::string_view final_comment) {
    tags.emplace_back("Result", to_string(result));  // Overrides a tag that contradicts the movetext.
    write_tag_section(result, tags, /*has_annotator=*/false);
    write_main_line(game);
    write_comment(final_comment);
    end_game();
}

void PgnWriter::write_main_line(const book::Game& game) {
    book::Position position = game.start();
    for (const book::Move played : game.moves()) {
        write_move(position, played);
        position.play(played);
    }
}

}  // namespace formats
