#include "formats/pgn/termination.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "base/ascii.hpp"
#include "formats/io/text.hpp"
#include "formats/pgn/termination_phrases.hpp"

namespace formats {
namespace {

/// Converts `text` to the form of the phrase tables, with a space at each end.
std::string normalize_words(std::string_view text) {
    std::string words = " ";
    for (const char c : to_utf8(text) + ' ') {
        if (book::is_letter(c) || book::is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80) {
            words += book::to_lower(c);
        } else if (!words.ends_with(' ')) {
            words += ' ';
        }
    }
    return words;
}

/// Returns whether `pattern`, in which `*` matches any text, matches all of `text`.
bool matches_pattern(std::string_view text, std::string_view pattern) noexcept {
    const std::size_t last_star = pattern.rfind('*');
    if (last_star == std::string_view::npos) return text == pattern;
    const std::string_view suffix = pattern.substr(last_star + 1);
    if (!text.ends_with(suffix) || !text.starts_with(pattern.substr(0, pattern.find('*')))) return false;
    text.remove_suffix(suffix.size());
    for (pattern.remove_suffix(suffix.size()); !pattern.empty();) {
        const std::string_view literal = pattern.substr(0, pattern.find('*'));
        const std::size_t offset = text.find(literal);
        if (offset == std::string_view::npos) return false;
        text.remove_prefix(offset + literal.size());
        pattern.remove_prefix(literal.size() + 1);
    }
    return true;
}

template <class Predicate>
std::optional<Termination> find_phrase(std::initializer_list<TerminationPhrases> table, Predicate matches) {
    for (const auto& [termination, phrases] : table) {
        if (std::ranges::any_of(phrases, matches)) return termination;
    }
    return std::nullopt;
}

std::optional<Termination> classify_tag(const PgnGame& game, Tag tag) {
    if (!game.tags.has(tag)) return std::nullopt;
    std::string words = normalize_words(game.tags.raw(tag));
    // Chess.com names the winner, in a sentence of at least three words.
    if (game.result != book::Result::draw && std::ranges::count(words, ' ') > 3) {
        const std::string winner =
            normalize_words(game.tags.raw(game.result == book::Result::white_wins ? Tag::white : Tag::black));
        if (const std::size_t offset = words.find(winner); offset != std::string::npos)
            words.erase(offset, winner.size() - 1);
    }
    return find_phrase(kTagPhrases, [&](std::string_view phrase) { return words.contains(phrase); });
}

/// Returns the text of the comment after the result on the same line, or else of the last comment after the
/// last move.
std::string_view get_final_comment(const PgnGame& game) {
    std::string_view comment = game.text.substr(game.end);
    comment.remove_prefix(std::min(comment.find_first_not_of(' '), comment.size()));
    if (game.terminated && comment.starts_with('{'))
        return comment.substr(1, comment.find_first_of("}\r\n") - 1);
    comment = game.get_trailing_text();
    const std::size_t open = comment.rfind('{');
    if (open == std::string_view::npos) return {};
    comment.remove_prefix(open + 1);
    return comment.substr(0, comment.find('}'));
}

/// Removes what programs write before their message: a score, a time, a variation, a result or `book`.
std::string_view skip_search_data(std::string_view comment) noexcept {
    for (;;) {
        comment = trim_whitespace(comment);
        const std::string_view word = comment.substr(0, comment.find_first_of(" \t\r\n"));
        if (word != "book," && word.find_first_of("0123456789=%/-") == std::string_view::npos) return comment;
        comment.remove_prefix(word.size());
    }
}

/// A message must be the whole comment, apart from search data, so that prose does not match.
std::optional<Termination> classify_final_comment(const PgnGame& game) {
    const std::string_view comment = skip_search_data(get_final_comment(game));
    if (comment.empty()) return std::nullopt;
    const std::string words = normalize_words(comment);
    std::size_t subject_length = 0;
    for (const std::string& subject :
         {std::string(" white "), std::string(" black "), normalize_words(game.tags.raw(Tag::white)),
          normalize_words(game.tags.raw(Tag::black))}) {
        if (words.starts_with(subject)) subject_length = std::max(subject_length, subject.size());
    }
    // A player's name may also be the first word of a message without a subject.
    const std::string_view message = trim_whitespace(words);
    const std::string_view predicate = trim_whitespace(std::string_view(words).substr(subject_length));
    return find_phrase(kCommentPatterns, [&](std::string_view pattern) {
        return matches_pattern(message, pattern) || matches_pattern(predicate, pattern);
    });
}

std::optional<Termination> classify_game(const PgnGame& game) {
    if (game.result == book::Result::unknown) return Termination::unfinished;
    const std::optional<Termination> tagged = classify_tag(game, Tag::termination);
    if (tagged > Termination::adjudication) return tagged;
    // cutechess and Arena tag some forfeits as adjudications, and xboard writes only a comment.
    const std::optional<Termination> commented =
        tagged == Termination::normal ? std::nullopt : classify_final_comment(game);
    return std::max({tagged, commented, classify_tag(game, Tag::termination_details)});
}

}  // namespace

Termination get_termination(const PgnGame& game) {
    return classify_game(game).value_or(Termination::normal);
}

bool has_unrecognized_termination(const PgnGame& game) {
    const std::string_view value = trim_whitespace(game.tags.raw(Tag::termination));
    // Lichess writes "Unknown" where it has no reason.
    return !is_unknown(value) && book::to_lower(value) != "unknown" && !classify_game(game);
}

}  // namespace formats
