#include "analysis/suite.hpp"

#include <utility>

#include "graph/chess960_roots.hpp"

namespace book {
namespace {

std::uint64_t get_root_weight(LayeredBook& layered_book, const Position& root) {
    std::uint64_t weight = 1;
    for (const MoveEntry& entry : layered_book.find_entries(root.key()).entries)
        weight += entry.counts.games();
    return weight;
}

/// See `SuiteRequest::variant`.
std::vector<Game> select_suite_starts(LayeredBook& layered_book, const Game& start,
                                      std::optional<Variant> variant) {
    if (!start.moves().empty() || start.position().key() != Position().key() || variant == Variant::standard)
        return {start};
    const LayeredBook::ReadScope read_scope(layered_book);
    const std::vector<Position> roots = get_variant_roots(layered_book, Variant::chess960);
    std::uint64_t chess960_weight = 0;
    for (const Position& root : roots) chess960_weight += get_root_weight(layered_book, root);
    const bool has_standard_moves = !layered_book.find_entries(start.position().key()).entries.empty();
    const std::uint64_t standard_weight =
        has_standard_moves ? get_root_weight(layered_book, start.position()) : 0;
    if (!variant && chess960_weight <= standard_weight) return {start};
    return {roots.begin(), roots.end()};
}

}  // namespace

int get_white_score(const Position& position, const Evaluation& evaluation) noexcept {
    return position.side_to_move() == Color::white ? evaluation.centipawns : -evaluation.centipawns;
}

std::optional<int> find_white_evaluation(LayeredBook& layered_book, const Position& position,
                                         std::uint64_t min_nodes) {
    const std::optional<Evaluation> evaluation = layered_book.find_evaluation(position.key(), Move{});
    if (!evaluation || evaluation->nodes < min_nodes) return std::nullopt;
    return get_white_score(position, *evaluation);
}

SuiteSampler::SuiteSampler(LayeredBook& layered_book, const Game& start, const ResolvedSettings& selection,
                           const SuiteRequest& request)
    : layered_book_(&layered_book),
      starts_(select_suite_starts(layered_book, start, request.variant)),
      finder_(layered_book, selection),
      plies_(request.plies),
      max_search_position_count_(request.max_search_position_count),
      rng_(request.seed) {}

std::optional<Game> SuiteSampler::sample_next_line() {
    const LayeredBook::ReadScope read_scope(*layered_book_);
    while (!starts_.empty() && !is_search_truncated()) {
        if (next_start_index_ >= starts_.size()) next_start_index_ = 0;
        Game& start = starts_[next_start_index_];
        if (const std::size_t candidate_count = starts_.size() - next_start_index_; candidate_count > 1)
            std::swap(start, starts_[next_start_index_ + static_cast<std::size_t>(rng_() % candidate_count)]);
        Game line = start;
        bool is_new_leaf = false;
        if (extend_line(line, 0, is_new_leaf) == 0) {
            std::swap(start, starts_.back());
            starts_.pop_back();
        } else if (is_new_leaf) {
            ++next_start_index_;
        }
        if (!is_new_leaf) continue;
        node_count_at_last_line_ = nodes_.size();
        return line;
    }
    return std::nullopt;
}

double SuiteSampler::Node::sum_remaining_probability() const noexcept {
    double sum = 0;
    for (const Choice& choice : remaining) sum += choice.chance;
    return sum;
}

double SuiteSampler::extend_line(Game& line, std::size_t depth, bool& is_new_leaf) {
    const auto [iterator, is_new] = nodes_.try_emplace({line.position().key(), depth});
    if (depth == plies_) {
        is_new_leaf = is_new;
        return 0;
    }
    Node& node = iterator->second;
    if (is_new) {
        for (const Continuation& continuation : finder_.get_continuations(line.position())) {
            node.chances.push_back(continuation.chance);
            node.remaining.push_back({.move = continuation.move, .chance = continuation.chance});
        }
    }
    std::vector<Choice> distribution = node.remaining;
    const double total = node.sum_remaining_probability();
    if (total == 0) return 0;
    for (Choice& choice : distribution) choice.chance /= total;
    Choice& sampled = *find_move(node.remaining, *sample_move(distribution, rng_));
    line.play(sampled.move);
    const double remaining_fraction =
        line.visits(line.position().key()) > 1 ? 0 : extend_line(line, depth + 1, is_new_leaf);
    sampled.chance =
        node.chances[static_cast<std::size_t>(&sampled - node.remaining.data())] * remaining_fraction;
    return node.sum_remaining_probability();
}

Suite sample_suite(LayeredBook& layered_book, const Game& start, const ResolvedSettings& selection,
                   const SuiteRequest& request) {
    const LayeredBook::ReadScope read_scope(layered_book);
    SuiteSampler sampler(layered_book, start, selection, request);
    std::vector<Game> lines;
    while (lines.size() < request.count) {
        std::optional<Game> line = sampler.sample_next_line();
        if (!line) break;
        if (!request.accept || request.accept(*line)) lines.push_back(std::move(*line));
    }
    const bool is_search_truncated = lines.size() < request.count && sampler.is_search_truncated();
    return {std::move(lines), is_search_truncated};
}

}  // namespace book
