#pragma once

// Sparse features. A feature is the index of an embedding vector, and a group of features has one index for
// each value of a `Category`.

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <vector>

#include "prediction/features/board.hpp"

namespace bookctl::prediction {

using Feature = std::uint16_t;

/// One of `count` alternatives.
struct Category {
    int value = 0;
    int count = 1;

    /// Returns the combination of both categories.
    friend constexpr Category operator*(Category a, Category b) noexcept {
        return {a.value * b.count + b.value, a.count * b.count};
    }
};

constexpr Category categorize(bool flag) noexcept {
    return {flag ? 1 : 0, 2};
}
constexpr Category categorize(Piece piece) noexcept {
    return {static_cast<int>(piece), 7};
}
constexpr Category categorize(Square square) noexcept {
    return {static_cast<int>(square), 64};
}
/// Clamps `number` to the range from `min` to `max`.
constexpr Category categorize(int number, int min, int max) noexcept {
    return {std::clamp(number, min, max) - min, max - min + 1};
}
constexpr Category categorize_membership(Bitboard squares, Square square) noexcept {
    return categorize((squares & bit(square)) != 0);
}
/// Precondition: `piece` is not `Piece::none`.
constexpr Category categorize_present(Piece piece) noexcept {
    return {static_cast<int>(piece), 6};
}

/// Appends features to a list. Each call starts a new group after the previous one, so a caller must make the
/// same calls in the same order for every input.
class FeatureWriter {
public:
    explicit FeatureWriter(std::vector<Feature>& features) noexcept : features_(&features) {}

    void add(Category category) { add_if(true, category); }
    void add_if(bool is_active, Category category) {
        if (is_active) append(category);
        feature_count_ += category.count;
    }
    /// Adds `get_category(square)` for each of `squares`, in one group.
    template <class GetCategory>
    void add_each(Bitboard squares, GetCategory get_category) {
        for_each_square(squares, [&](Square square) { append(get_category(square)); });
        feature_count_ += get_category(Square{}).count;
    }

    /// The total size of the groups so far.
    [[nodiscard]] int feature_count() const noexcept { return feature_count_; }

private:
    void append(Category category) {
        assert(category.value >= 0 && category.value < category.count);
        features_->push_back(static_cast<Feature>(feature_count_ + category.value));
    }

    std::vector<Feature>* features_;
    int feature_count_ = 0;
};

}  // namespace bookctl::prediction
