#include "repertoire/prepared_moves.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

namespace bookctl {

std::vector<book::BookMove> get_answers(book::LayeredBook& layered_book, const book::Position& position,
                                        const book::ResolvedSettings& selection) {
    std::vector<book::BookMove> moves = layered_book.get_moves(position, selection);
    std::erase_if(moves, [](const book::BookMove& move) { return move.chance == 0; });
    return moves;
}

std::vector<book::Move> list_moves(std::span<const book::BookMove> book_moves) {
    return book_moves | std::views::transform(&book::BookMove::move) | std::ranges::to<std::vector>();
}

std::vector<PreparedReply> get_prepared_replies(book::LayeredBook& layered_book,
                                                const book::Position& position,
                                                const book::ResolvedSettings& selection) {
    constexpr double kTranspositionWeight = 0.25;
    const book::LayeredBook::ReadScope read_scope(layered_book);
    const std::vector<book::BookMove> stored_moves = layered_book.get_moves(position, selection);
    std::vector<PreparedReply> replies;
    double total_weight = 0;
    for (const book::Move move : position.legal_moves()) {
        if (get_answers(layered_book, position.after(move), selection).empty()) continue;
        const book::BookMove* stored = find_move(stored_moves, move);
        const double weight =
            stored != nullptr ? static_cast<double>(stored->counts.games() + 1) : kTranspositionWeight;
        replies.push_back({move, weight});
        total_weight += weight;
    }
    for (PreparedReply& reply : replies) reply.probability /= total_weight;
    std::ranges::stable_sort(replies, std::greater{}, &PreparedReply::probability);
    return replies;
}

bool has_answer_within_one_ply(book::LayeredBook& layered_book, const book::Position& position,
                               book::Color side, const book::ResolvedSettings& selection) {
    return position.side_to_move() == side ? !get_answers(layered_book, position, selection).empty()
                                           : !get_prepared_replies(layered_book, position, selection).empty();
}

}  // namespace bookctl
