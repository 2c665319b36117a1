#include "operations/pick_moves.hpp"

#include <cassert>

#include "api/book_factory.hpp"

namespace bookctl {
namespace {

std::string pick_continuation(book::Book& opening_book, book::Game game, std::size_t max_plies) {
    std::string moves;
    for (std::size_t ply = 0; ply < max_plies; ++ply) {
        const std::optional<book::Move> move = opening_book.pick(game);
        if (!move) break;
        moves += (moves.empty() ? "" : " ") + to_uci(game.position(), *move);
        game.play(*move);
    }
    return moves;
}

}  // namespace

PickResult pick_moves(const PickOptions& options) {
    assert(options.on_pick && options.max_plies > 0);
    book::Book opening_book = book::make_book(open_layers_for_probing(options.book_paths));
    opening_book.configure(options.settings);
    if (options.seed) opening_book.seed(*options.seed);
    for (std::uint64_t i = 0; i < options.count; ++i) {
        const std::string moves = pick_continuation(opening_book, options.line, options.max_plies);
        if (moves.empty()) return {.is_out_of_book = true};
        options.on_pick(moves);
    }
    return {};
}

}  // namespace bookctl
