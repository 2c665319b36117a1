#include "formats/pgn/player_names.hpp"

#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>
#include <utility>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "base/unicode_normalization.hpp"
#include "book/error.hpp"
#include "formats/io/text.hpp"
#include "platform/on_demand_library.hpp"

#define LIBICU(function) BOOK_LOAD_SYMBOL(BOOK_ICU_LIBRARY, function)

namespace formats {
namespace {

constexpr std::size_t kMaxNearestNameCount = 5;

/// Letters that the round trip through capitals changes: the Turkish i, and Greek vowels, which lose their
/// accent.
constexpr auto kCaseVariants = std::to_array<std::pair<std::string_view, std::string_view>>({{"\u0131", "i"},
                                                                                             {"i\u0307", "i"},
                                                                                             {"ά", "α"},
                                                                                             {"έ", "ε"},
                                                                                             {"ή", "η"},
                                                                                             {"ί", "ι"},
                                                                                             {"ϊ", "ι"},
                                                                                             {"ΐ", "ι"},
                                                                                             {"ό", "ο"},
                                                                                             {"ύ", "υ"},
                                                                                             {"ϋ", "υ"},
                                                                                             {"ΰ", "υ"},
                                                                                             {"ώ", "ω"}});

/// Returns the output of an ICU function, which `convert(buffer, capacity, status)` calls. `convert` returns
/// the required length.
template <class String, class Convert>
String collect_icu_output(std::size_t expected_size, Convert convert) {
    for (String output(expected_size, {});;) {
        UErrorCode status = U_ZERO_ERROR;
        const std::int32_t length = convert(output.data(), static_cast<std::int32_t>(output.size()), &status);
        if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR) {
            throw book::Error(book::ErrorCode::io,
                              std::string("case folding failed: ") + LIBICU(u_errorName)(status));
        }
        output.resize(static_cast<std::size_t>(length));
        if (status != U_BUFFER_OVERFLOW_ERROR) return output;
    }
}

/// Applies Unicode's NFKC_Casefold and `kCaseVariants`.
std::string fold_case(std::string_view utf8) {
    constexpr UChar32 kReplacement = 0xfffd;
    const auto get_length = [](const auto& text) { return static_cast<std::int32_t>(text.size()); };
    const auto utf16 = collect_icu_output<std::u16string>(
        utf8.size(), [&](UChar* buffer, std::int32_t capacity, UErrorCode* status) {
            std::int32_t length = 0;
            LIBICU(u_strFromUTF8WithSub)(buffer, capacity, &length, utf8.data(), get_length(utf8),
                                         kReplacement, nullptr, status);
            return length;
        });
    const auto normalized = collect_icu_output<std::u16string>(
        utf16.size(), [&](UChar* buffer, std::int32_t capacity, UErrorCode* status) {
            const UNormalizer2* normalizer = LIBICU(unorm2_getNFKCCasefoldInstance)(status);
            return LIBICU(unorm2_normalize)(normalizer, utf16.data(), get_length(utf16), buffer, capacity,
                                            status);
        });
    auto folded = collect_icu_output<std::string>(
        utf8.size(), [&](char* buffer, std::int32_t capacity, UErrorCode* status) {
            std::int32_t length = 0;
            LIBICU(u_strToUTF8)(buffer, capacity, &length, normalized.data(), get_length(normalized), status);
            return length;
        });
    for (const auto& [variant, replacement] : kCaseVariants) {
        for (std::size_t offset = 0; (offset = folded.find(variant, offset)) != std::string::npos;)
            folded.replace(offset, variant.size(), replacement);
    }
    return folded;
}

/// Returns the Dice coefficient of the byte pairs, which is independent of the order of the words, plus 1 if
/// `key` contains `requested_key`.
double compute_similarity(std::string_view requested_key, std::string_view key) {
    std::size_t common_count = 0;
    for (std::size_t offset = 0; offset + 1 < key.size(); ++offset)
        common_count += requested_key.contains(key.substr(offset, 2)) ? 1U : 0U;
    return 2.0 * static_cast<double>(std::min(common_count, requested_key.size())) /
               static_cast<double>(requested_key.size() + key.size()) +
           (key.contains(requested_key) ? 1 : 0);
}

/// Returns the normalized words of `name`, which ASCII spaces and punctuation separate.
std::vector<std::string> split_name(std::string_view name) {
    std::vector<std::string> words;
    while (!name.empty()) {
        const std::size_t size = std::min(name.find_first_of(" ,.-_"), name.size());
        if (size > 0) words.push_back(normalize_name(name.substr(0, size)));
        name.remove_prefix(std::min(size + 1, name.size()));
    }
    return words;
}

/// Returns whether `player` may be the person whose name has `requested_words`: a full word is equal, and the
/// other words of one name are equal to, abbreviate or are abbreviated by those of the other, in any order.
bool is_name_variant(std::span<const std::string> requested_words, const PlayerName& player) {
    constexpr std::size_t kMaxAbbreviationSize = 2;  // In bytes: `M`, `Mi`, or one Cyrillic letter.
    const auto is_in_key = [&](const std::string& word) {
        return word.size() > 1 && player.key.contains(word);
    };
    // An import calls this for each game, and most names fail this test, which allocates nothing.
    if (std::ranges::none_of(requested_words, is_in_key)) return false;

    std::vector<std::string> unmatched_words = split_name(player.text);
    std::vector<std::string_view> unmatched_requested_words;
    bool has_equal_word = false;
    for (const std::string& word : requested_words) {
        if (std::erase(unmatched_words, word) == 0) {
            unmatched_requested_words.emplace_back(word);
        } else if (word.size() > 1) {
            has_equal_word = true;
        }
    }
    std::erase_if(unmatched_requested_words, [&](std::string_view requested_word) {
        return 0 < std::erase_if(unmatched_words, [&](std::string_view word) {
                   const std::size_t size = std::min(word.size(), requested_word.size());
                   return size <= kMaxAbbreviationSize && word.starts_with(requested_word.substr(0, size));
               });
    });
    return has_equal_word && (unmatched_words.empty() || unmatched_requested_words.empty());
}

}  // namespace

std::string normalize_name(std::string_view name) {
    const bool is_plain_ascii =
        std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~' && c != '&'; });
    std::string key = book::to_lower(is_plain_ascii ? name : book::normalize_text(fold_case(to_utf8(name))));
    std::erase(key, ' ');
    return key;
}

PlayerName::PlayerName(std::string_view name) : text(to_utf8(name)), key(normalize_name(text)) {}

void PlayerSearch::Request::add_candidate(double similarity, const PlayerName& player) {
    const auto next = std::ranges::find_if(nearest, [&](const Candidate& candidate) {
        return std::tie(candidate.similarity, player.key) <= std::tie(similarity, candidate.name.key);
    });
    if (next == nearest.end() ? nearest.size() == kMaxNearestNameCount : next->name.key == player.key) return;
    nearest.insert(next, {similarity, player});
    if (nearest.size() > kMaxNearestNameCount) nearest.pop_back();
}

void PlayerSearch::add(std::span<const PlayerName> requested, const PlayerName& player) {
    for (std::size_t i = 0; i < requested.size(); ++i) {
        if (i == requests_.size()) requests_.push_back({requested[i].text, split_name(requested[i].text)});
        Request& request = requests_[i];
        request.is_found |= requested[i].key == player.key;
        if (request.is_found || player.key.empty()) continue;
        constexpr double kVariantBonus = 2;  // The maximum of `compute_similarity`.
        const double bonus = is_name_variant(request.words, player) ? kVariantBonus : 0;
        request.add_candidate(compute_similarity(requested[i].key, player.key) + bonus, player);
    }
}

void PlayerSearch::merge(const PlayerSearch& other) {
    for (std::size_t i = 0; i < other.requests_.size(); ++i) {
        if (i == requests_.size()) requests_.push_back({other.requests_[i].name, other.requests_[i].words});
        requests_[i].is_found |= other.requests_[i].is_found;
        for (const auto& [similarity, name] : other.requests_[i].nearest)
            requests_[i].add_candidate(similarity, name);
    }
}

std::vector<PlayerSearch::UnknownPlayer> PlayerSearch::get_unknown_players() const {
    std::vector<UnknownPlayer> unknown_players;
    for (const Request& request : requests_) {
        if (request.is_found) continue;
        std::string list;
        for (const Candidate& candidate : request.nearest)
            list += (list.empty() ? "Nearest names: " : ", ") + book::quote(candidate.name.text);
        unknown_players.push_back({book::quote(request.name) + " plays in none of these games",
                                   list.empty() ? "They have no player names" : list});
    }
    return unknown_players;
}

}  // namespace formats
