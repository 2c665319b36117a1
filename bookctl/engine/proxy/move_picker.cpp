#include "engine/proxy/move_picker.hpp"

#include <algorithm>

namespace bookctl {

std::optional<ProxyResponse> MovePicker::pick_response(const book::Game& game, const uci::Go& go,
                                                       bool is_game_move) const {
    const bool has_engine = !options.engine.command.empty();
    if (has_engine && !is_game_move) return std::nullopt;
    std::vector<book::Move> allowed;
    for (const std::string& token : go.searchmoves) {
        if (const book::Move move = uci::read_move(game.position(), token)) allowed.push_back(move);
    }
    if (has_engine && allowed.empty() != go.searchmoves.empty()) return std::nullopt;
    const bool uses_book = is_game_move && options.own_book;
    if (uses_book) {
        if (std::optional<ProxyResponse> response = proxy_book.pick_move(game, allowed)) return response;
    }
    if (has_engine && !(model.is_loaded() && is_within_model_plies(game))) return std::nullopt;

    if (allowed.empty()) allowed = game.position().legal_moves();
    // Learning cannot tell who chose a move, so the model must not play one that it would credit.
    const std::vector<book::Move> rejected =
        uses_book ? proxy_book.list_rejected_moves(game) : std::vector<book::Move>();
    std::vector<book::Move> candidates = allowed;
    std::erase_if(candidates, [&](book::Move move) { return std::ranges::contains(rejected, move); });
    // A rejected move may be the only good one, which only a search can tell.
    if (has_engine && (allowed.empty() || candidates != allowed)) return std::nullopt;
    if (allowed.empty()) return ProxyResponse{.description = "there is no legal move"};
    return model.pick_move(game, candidates.empty() ? allowed : candidates);
}

bool MovePicker::is_within_model_plies(const book::Game& game) const {
    // This depends only on `game`, so that takebacks, pondering and restarts do not affect it.
    const int own_move_count = (options.model.plies + 1) / 2;
    if (game.position().ply() / 2 < own_move_count) return true;
    if (!options.own_book) return false;
    const std::size_t ply_count = game.moves().size();
    for (std::size_t distance = 2;
         distance <= std::min(2 * static_cast<std::size_t>(own_move_count), ply_count); distance += 2) {
        if (proxy_book.has_move(game.prefix(ply_count - distance))) return true;
    }
    return false;
}

}  // namespace bookctl
