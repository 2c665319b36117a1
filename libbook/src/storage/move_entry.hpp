#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "book/counts.hpp"
#include "book/rating.hpp"
#include "storage/move_records.hpp"
#include "storage/record_view.hpp"

namespace book {

inline constexpr std::size_t kSourceCount = index(Source::hand) + 1;

/// How annotations rate a move relative to imports; see conditional_rating.hpp.
struct RatingRule {
    /// The values are stored.
    enum class Role : std::uint8_t {
        none,
        first_choice,
        alternative,
        clear_disadvantage,
        decisive_disadvantage
    };

    Role role = Role::none;
    bool is_interesting = false;  ///< The move has the mark `!?`.

    friend bool operator==(RatingRule, RatingRule) noexcept = default;
};

/// The rating of a move from each source. All are kept, so erasing one exposes the next in priority.
class RatingsBySource {
public:
    [[nodiscard]] bool empty() const noexcept { return source_mask_ == 0; }
    /// Bit `index(source)` is set for each source that has a rating.
    [[nodiscard]] unsigned source_mask() const noexcept { return source_mask_; }
    /// The highest-priority source that has a rating; the lowest-priority source if `empty()`.
    [[nodiscard]] Source source() const noexcept {
        return static_cast<Source>(std::bit_width(source_mask_ | 1U) - 1);
    }
    [[nodiscard]] Rating base() const noexcept { return by_source_[index(source())]; }

    [[nodiscard]] std::optional<Rating> get(Source source) const noexcept {
        if ((source_mask_ >> index(source) & 1) == 0) return std::nullopt;
        return by_source_[index(source)];
    }
    /// Returns the rating from `source` that its ban replaced. Only a manual ban keeps one.
    [[nodiscard]] std::optional<Rating> get_suspended_rating(Source source) const noexcept {
        if (source != Source::hand || suspended_rating_.banned()) return std::nullopt;
        return suspended_rating_;
    }
    void set(Source source, Rating rating) noexcept {
        if (source == Source::hand && get(source) != rating)
            suspended_rating_ = rating.banned() ? get(source).value_or(Rating::ban()) : Rating::ban();
        source_mask_ |= static_cast<std::uint8_t>(1U << index(source));
        by_source_[index(source)] = rating;
        if (source == Source::notes) rule_ = {};
    }
    void erase(Source source) noexcept {
        source_mask_ &= static_cast<std::uint8_t>(~(1U << index(source)));
        by_source_[index(source)] = {};
        if (source == Source::hand) suspended_rating_ = Rating::ban();
        if (source == Source::notes) rule_ = {};
    }
    /// The rule that determines the `Source::notes` rating. Setting or erasing that rating removes the rule.
    [[nodiscard]] RatingRule get_rule() const noexcept { return rule_; }
    [[nodiscard]] bool has_rule() const noexcept { return rule_ != RatingRule{}; }
    void set_rule(RatingRule rule) noexcept { rule_ = rule; }
    friend bool operator==(const RatingsBySource&, const RatingsBySource&) noexcept = default;

private:
    std::array<Rating, kSourceCount> by_source_{};
    Rating suspended_rating_ = Rating::ban();  ///< A ban stands for none.
    std::uint8_t source_mask_ = 0;
    RatingRule rule_;
};

/// One move of a position. The entries of a position are sorted by move, and each has at least one rating.
struct MoveEntry {
    Move move;
    RatingsBySource ratings;
    Counts counts;

    [[nodiscard]] Rating base() const noexcept { return ratings.base(); }
    [[nodiscard]] Source source() const noexcept { return ratings.source(); }
    friend bool operator==(const MoveEntry&, const MoveEntry&) noexcept = default;
};

using MoveEntryView = RecordView<MoveEntry>;

/// Sets the `games` rating of each entry that has games. The result depends only on the counts in `entries`.
/// Also recomputes the conditional ratings.
void rate_by_counts(std::span<MoveEntry> entries) noexcept;

/// Discards the counts of the entries that have fewer than `min_game_count` games, removes those that are
/// left without a rating, and calls `rate_by_counts`. `entries` can become empty.
void prune_and_rate(std::vector<MoveEntry>& entries, std::uint64_t min_game_count) noexcept;

/// Merge operator: adds the counts, and recomputes the `games` ratings if both sides have games. If both have
/// a rating from another source, the one in `entries` is kept.
void merge_entries(std::vector<MoveEntry>& entries, std::span<const MoveEntry> incoming);

/// Fast paths that depend on the encoding of `MoveEntry`. About 90% of all positions have one entry with one
/// game, which these functions handle without the general codec.
class MoveEntryEncoding {
public:
    /// The size of the smallest entry, which has one rating and no count above 1.
    static constexpr std::size_t kMinSize = 5;

    [[gnu::always_inline]] static std::uint64_t count_entries(MoveEntryView entries) {
        if (entries.size_bytes() < 2 * kMinSize) return entries.empty() ? 0 : 1;
        return count_by_decoding(entries);
    }

    /// Returns the move if the size of `entries` proves that there is exactly one entry. Otherwise returns no
    /// move, and the caller must decode `entries`.
    static Move get_only_move(MoveEntryView entries) {
        if (entries.empty() || entries.size_bytes() >= 2 * kMinSize) return {};
        return Move::from_code(ByteReader(entries.bytes_).read_fixed<std::uint16_t>());
    }

    /// The encoded entry of a position that occurs in exactly one game, rated as by `rate_by_counts`.
    class SingleGameEntry {
    public:
        SingleGameEntry(Move move, Outcome outcome) noexcept {
            const std::uint64_t bits = move.code() | kSingleGameRating << 16 | 1ULL << (32 + index(outcome));
            std::memcpy(bytes_.data(), &bits, bytes_.size());
        }
        [[nodiscard]] MoveEntryView view() const noexcept {
            return MoveEntryView(std::string_view(bytes_.data(), bytes_.size()));
        }

    private:
        std::array<char, kMinSize> bytes_{};
    };

    /// Memoizes a function of a position that has one entry of the minimum size. The function must not depend
    /// on the move.
    template <class Value>
    class SingleEntryCache {
    public:
        [[nodiscard]] static bool is_cacheable(MoveEntryView entries) noexcept {
            return entries.size_bytes() == kMinSize;
        }
        /// Returns the cached value, or the result of `compute()`. Precondition: `is_cacheable(entries)`.
        template <class Compute>
        const Value& get_or_compute(MoveEntryView entries, Compute compute) {
            assert(is_cacheable(entries));
            ByteReader in(entries.bytes_.substr(sizeof(std::uint16_t)));
            const int encoded_rating = in.read_fixed<std::uint16_t>();
            Slot& slot = slots_by_counts_[in.read_fixed<std::uint8_t>()];
            if (slot.encoded_rating != encoded_rating) slot = {encoded_rating, compute()};
            return slot.value;
        }

    private:
        struct Slot {
            int encoded_rating = -1;
            Value value{};
        };
        std::array<Slot, 256> slots_by_counts_{};
    };

    /// The position of the source in an encoded rating.
    static constexpr unsigned kSourceShift = 10;

private:
    static constexpr std::uint64_t kSingleGameRating = 100 | index(Source::games) << kSourceShift;

    static std::uint64_t count_by_decoding(MoveEntryView entries);
};

}  // namespace book
