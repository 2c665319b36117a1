#pragma once

#include <map>

#include "graph/traversal.hpp"

namespace book {

struct SuiteRequest {
    std::size_t count = 1000;
    std::size_t plies = 8;
    std::uint64_t seed = 0;
    /// Applies if the start is the standard position. With `chess960`, the lines begin at the book's Chess960
    /// roots instead. The default is the variant with more games, where each root counts as one more game.
    std::optional<Variant> variant{};
    /// The search ends after this many consecutive positions without a new line. Proving that no line is long
    /// enough could otherwise take a visit to every position of the book, at several depths.
    std::uint64_t max_search_position_count = 200'000;
    /// If set, only the lines for which it returns true are kept.
    std::function<bool(const Game&)> accept{};
};

/// Converts the `evaluation` of `position` to centipawns for White.
int get_white_score(const Position& position, const Evaluation& evaluation) noexcept;

/// Returns the stored evaluation of `position` in centipawns for White, if it has at least `min_nodes`.
std::optional<int> find_white_evaluation(LayeredBook& layered_book, const Position& position,
                                         std::uint64_t min_nodes = 0);

/// Samples lines without replacement. Each edge stores the probability mass of its unsampled lines, so rare
/// lines need no rejection sampling and exhaustion is detected.
class SuiteSampler {
public:
    /// Ignores `count` and `accept` of `request`. `layered_book` must outlive the sampler.
    SuiteSampler(LayeredBook& layered_book, const Game& start, const ResolvedSettings& selection,
                 const SuiteRequest& request);

    /// Returns a line that ends in a new position, or nullopt if none is left or the search is truncated.
    /// Each start gets one line, in random order, before any start gets another.
    std::optional<Game> sample_next_line();
    /// Whether the search has reached `SuiteRequest::max_search_position_count`, so that more lines may
    /// exist.
    [[nodiscard]] bool is_search_truncated() const noexcept {
        return !starts_.empty() && nodes_.size() - node_count_at_last_line_ > max_search_position_count_;
    }

private:
    struct Node {
        std::vector<double> chances;
        std::vector<Choice> remaining;

        [[nodiscard]] double sum_remaining_probability() const noexcept;
    };

    /// Extends `line`, which is `depth` plies past the start, and sets `is_new_leaf` if it reaches full
    /// length in a new position. Returns the remaining probability mass below the original end of `line`.
    double extend_line(Game& line, std::size_t depth, bool& is_new_leaf);

    LayeredBook* layered_book_;
    std::vector<Game> starts_;          ///< Those that may have more lines.
    std::size_t next_start_index_ = 0;  ///< The earlier starts have had their line in this round.
    ContinuationFinder finder_;
    std::size_t plies_;
    std::uint64_t max_search_position_count_;
    std::size_t node_count_at_last_line_ = 0;
    Rng rng_;
    std::map<std::pair<Key, std::size_t>, Node> nodes_;
};

struct Suite {
    std::vector<Game> lines{};
    bool is_search_truncated = false;  ///< See `SuiteSampler::is_search_truncated`.
};

/// Samples lines of exactly `request.plies` moves from `start` by their probabilities. The lines end in
/// distinct positions. Returns fewer than `request.count` only if no more exist or the search is truncated.
Suite sample_suite(LayeredBook& layered_book, const Game& start, const ResolvedSettings& selection,
                   const SuiteRequest& request);

}  // namespace book
