#include "repertoire/question_set.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "graph/best_first_queue.hpp"
#include "graph/continuations.hpp"
#include "repertoire/prepared_moves.hpp"

namespace bookctl {
namespace {

/// Returns the root positions that annotations, and not imported games, have added.
std::vector<book::Position> get_chapter_roots(book::LayeredBook& layered_book) {
    std::vector<book::Position> roots = layered_book.get_roots();
    std::erase_if(roots, [&](const book::Position& root) {
        return std::ranges::none_of(
            layered_book.get_moves(root, book::ResolvedSettings()),
            [](const book::BookMove& move) { return is_authored(move) || is_placeholder(move.source); });
    });
    return roots;
}

}  // namespace

QuestionSet::QuestionSet(book::LayeredBook& layered_book, const book::Game& start, book::Color side,
                         const book::ResolvedSettings& selection) {
    // Without this factor, all moves of a long model game would have the probability of its first one.
    constexpr double kDiscountPerMove = 0.8;
    struct Visit {
        book::Position position;
        book::LineTree::LineId line_id;
    };
    const book::LayeredBook::ReadScope read_scope(layered_book);
    const bool is_limited = sum_position_counts(layered_book) > kMaxUnlimitedPositionCount;
    book::BestFirstQueue<Visit> queue;
    queue.push(start.position().key(), 1, {start.position(), lines_.add_start(start)});
    if (start.position().key() == book::Position().key()) {
        for (const book::Position& root : get_chapter_roots(layered_book))
            queue.push(root.key(), 0, {root, lines_.add_start(book::Game(root))});
    }

    Successors successors;
    std::size_t unauthored_count = 0;
    while (const auto entry = queue.pop()) {
        const book::Position& position = entry->item.position;
        const auto follow_move = [&](book::Move move, double factor) {
            const book::Position next = position.after(move);
            successors[position.key()].push_back(next.key());
            queue.push(next.key(), entry->priority * factor,
                       {next, lines_.add_move(entry->item.line_id, move)});
        };
        if (position.side_to_move() != side) {
            for (const PreparedReply& reply : get_prepared_replies(layered_book, position, selection))
                follow_move(reply.move, reply.probability);
            continue;
        }
        const std::vector<book::BookMove> answers = get_answers(layered_book, position, selection);
        if (answers.empty()) continue;
        if (is_limited && std::ranges::none_of(answers, is_authored) &&
            ++unauthored_count > kMaxUnauthoredCount &&
            !layered_book.top().contains(book::Table::reviews, position.key())) {
            is_truncated_ = true;
            continue;
        }
        indices_by_key_.emplace(position.key(), questions_.size());
        questions_.push_back({position.key(), list_moves(answers), entry->item.line_id});
        for (const book::BookMove& answer : answers)
            follow_move(answer.move, answer.chance * kDiscountPerMove);
    }
    assign_depths(start.position().key(), std::move(successors));
}

void QuestionSet::assign_depths(book::Key start_key, Successors successors) {
    std::vector<book::Key> level = {start_key};
    for (int depth = 0; !level.empty(); ++depth) {
        std::vector<book::Key> next_level;
        for (const book::Key key : level) {
            const auto unvisited = successors.extract(key);
            if (!unvisited) continue;
            if (const auto found = indices_by_key_.find(key); found != indices_by_key_.end())
                questions_[found->second].depth = depth;
            next_level.append_range(unvisited.mapped());
        }
        level = std::move(next_level);
    }
}

const Question* QuestionSet::find_question(book::Key key) const {
    const auto found = indices_by_key_.find(key);
    return found == indices_by_key_.end() ? nullptr : &questions_[found->second];
}

}  // namespace bookctl
