#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "book/chess/types.hpp"

namespace formats {

/// The tags that bookctl uses, starting with the Seven Tag Roster.
enum class Tag : std::uint8_t {
    event,
    site,
    date,
    round,
    white,
    black,
    result,
    white_elo,
    black_elo,
    eco,
    utc_date,
    utc_time,
    variant,
    time_control,
    termination,
    opening,
    variation,
    fen,
    game_start_time,
    start_time,
    time,
    termination_details,
    end_time,
    link,
    white_time_control,
    black_time_control,
    other,
};

struct TagPair {
    Tag tag;
    std::string_view raw;  ///< The value, not unescaped.
    std::size_t length;    ///< Of the whole pair, in bytes.
    bool quoted = true;
};

/// Parses a possibly malformed tag pair. Precondition: `text` starts with `[`.
std::optional<TagPair> parse_tag_pair(std::string_view text) noexcept;
/// Returns the name of `pair`, which was parsed from `text`. A known tag gets its standard spelling.
std::string_view get_tag_name(const TagPair& pair, std::string_view text) noexcept;
/// Returns the value `raw` unescaped, trimmed and in UTF-8.
std::string unescape_tag_value(std::string_view raw);

class Tags {
public:
    [[nodiscard]] std::string_view raw(Tag tag) const noexcept {
        return has(tag) ? values_[book::index(tag)] : std::string_view{};
    }
    /// Returns the unescaped and trimmed value in UTF-8; empty if it is missing or unknown.
    [[nodiscard]] std::string get_text(Tag tag) const;
    /// Returns the integer at the start of the value.
    [[nodiscard]] std::optional<int> get_number(Tag tag) const noexcept;

    [[nodiscard]] bool has(Tag tag) const noexcept { return (present_ & to_bit(tag)) != 0; }
    [[nodiscard]] bool empty() const noexcept { return present_ == 0; }
    void set(Tag tag, std::string_view raw) noexcept {
        present_ |= to_bit(tag);
        values_[book::index(tag)] = raw;
    }
    void clear() noexcept { present_ = 0; }
    /// Erases the tags whose values precede `position` in the text.
    void erase_before(const char* position) noexcept;

private:
    static constexpr std::uint32_t to_bit(Tag tag) noexcept { return std::uint32_t{1} << book::index(tag); }

    std::array<std::string_view, book::index(Tag::other) + 1> values_{};
    std::uint32_t present_ = 0;
};

/// Returns whether `value` is a placeholder such as ``, `?`, `-` or `????.??.??`.
constexpr bool is_unknown(std::string_view value) noexcept {
    for (const char c : value) {
        if (c != '?' && c != '.' && c != '-' && c != ' ') return false;
    }
    return true;
}

}  // namespace formats
