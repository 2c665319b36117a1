#pragma once

#include <climits>
#include <span>
#include <unordered_map>
#include <vector>

#include "graph/line_tree.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

/// A position in which the trained side has an answer (see prepared_moves.hpp).
struct Question {
    static constexpr int kUnknownDepth = INT_MAX;

    book::Key key;
    std::vector<book::Move> answers;
    book::LineTree::LineId line_id;
    /// The fewest plies from the start; unknown if only a chapter that begins at a FEN leads here.
    int depth = kUnknownDepth;
};

/// The questions that answers and prepared replies lead to from a position. It does not refer to the book.
class QuestionSet {
public:
    /// In a book with more positions, a set is limited to `kMaxUnauthoredCount` questions, plus those that
    /// have an authored answer or a review.
    static constexpr std::uint64_t kMaxUnlimitedPositionCount = 50'000;
    static constexpr std::size_t kMaxUnauthoredCount = 1000;

    /// If `start` is the standard starting position, annotated chapters that begin at a FEN are included.
    QuestionSet(book::LayeredBook& layered_book, const book::Game& start, book::Color side,
                const book::ResolvedSettings& selection);

    /// In the order of study: probable and early positions first, and each after those of its line.
    [[nodiscard]] std::span<const Question> questions() const noexcept { return questions_; }
    /// Returns null if the position `key` is not in the set.
    [[nodiscard]] const Question* find_question(book::Key key) const;
    [[nodiscard]] book::Game get_line(const Question& question) const {
        return lines_.get_line(question.line_id);
    }
    /// Returns whether the limit for a large book has excluded questions.
    [[nodiscard]] bool is_truncated() const noexcept { return is_truncated_; }

private:
    using Successors = std::unordered_map<book::Key, std::vector<book::Key>>;

    void assign_depths(book::Key start_key, Successors successors);

    std::vector<Question> questions_;
    std::unordered_map<book::Key, std::size_t> indices_by_key_;
    book::LineTree lines_;
    bool is_truncated_ = false;
};

}  // namespace bookctl
