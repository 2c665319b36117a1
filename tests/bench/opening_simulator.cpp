#include "opening_simulator.hpp"

#include <cmath>
#include <map>
#include <numbers>
#include <unordered_set>

#include "storage/transaction.hpp"

namespace bench {
namespace {

constexpr int kOwnMoveDepth = 5;

/// Returns `count` sorted moves that give no check and lead to positions not in `seen`, and adds those.
std::vector<book::Move> pick_unseen_moves(const book::Position& position, std::size_t count,
                                          std::unordered_set<book::Key>& seen, book::Rng& rng) {
    std::vector<book::Move> legal = position.legal_moves();
    std::ranges::shuffle(legal, rng);
    std::vector<book::Move> moves;
    for (const book::Move move : legal) {
        const book::Position next = position.after(move);
        if (moves.size() < count && !next.in_check() && seen.insert(next.key()).second) moves.push_back(move);
    }
    if (moves.size() < count) throw std::logic_error("too few moves in " + position.fen());
    std::ranges::sort(moves);
    return moves;
}

}  // namespace

OpeningTree::OpeningTree() {
    book::Rng rng(1);
    std::vector<book::Position> positions(1);
    std::unordered_set<book::Key> seen = {positions[0].key()};
    for (std::size_t turn_index = 0; turn_index < positions.size(); ++turn_index) {
        const book::Position position = positions[turn_index];
        Turn& turn = turns.emplace_back(Turn{position.key(), {}});
        for (const book::Move move : pick_unseen_moves(position, turn_index == 0 ? 4 : 3, seen, rng)) {
            OwnMove& own = turn.moves.emplace_back(OwnMove{move, own_move_count++, {}});
            if (position.move_number() == kOwnMoveDepth) continue;
            for (const book::Move reply : pick_unseen_moves(position.after(move), kReplies, seen, rng)) {
                own.replies.push_back({reply, positions.size()});
                positions.push_back(position.after(move).after(reply));
            }
        }
    }
}

OpeningSimulator::OpeningSimulator(const OpeningTree& tree, double standard_deviation, std::uint64_t seed)
    : tree_(&tree),
      standard_deviation_(standard_deviation),
      shifts_rng_(seed),
      games_rng_(~seed),
      bases_(tree.own_move_count) {
    for (int& base : bases_) base = 3 + static_cast<int>(shifts_rng_() % 5);
    sample_shifts();
}

book::LayeredBook OpeningSimulator::create_book() const {
    std::map<book::Key, std::vector<book::MoveEntry>> positions;
    for (const OpeningTree::Turn& turn : tree_->turns) {
        for (const OpeningTree::OwnMove& own : turn.moves)
            find_or_insert_move(positions[turn.key], own.move)
                .ratings.set(book::Source::hand, book::points(bases_[own.id]));
    }
    book::RecordBatch<book::Table::moves> records;
    for (const auto& [key, entries] : positions) records.add(key, entries);
    book::Store store = book::Store::create_in_memory("simulation");
    {
        book::Transaction transaction(store, book::Transaction::Kind::unlogged);
        transaction.put(records);
        transaction.commit();
    }
    return book::LayeredBook(std::move(store));
}

void OpeningSimulator::sample_shifts() {
    constexpr double kCorrelation = 0.4;
    std::normal_distribution<double> noise(0, std::sqrt(1 - kCorrelation * kCorrelation));
    shifts_.clear();
    for (const int base : bases_)
        shifts_.push_back(standard_deviation_ *
                          (kCorrelation * (base - 5) / std::numbers::sqrt2 + noise(shifts_rng_)));
}

SimulatedGame OpeningSimulator::play(book::LayeredBook& layered_book,
                                     const book::ResolvedSettings& settings) {
    SimulatedGame game;
    const book::LayeredBook::ReadScope read_scope(layered_book);
    std::vector<book::Choice> choices;
    for (const OpeningTree::Turn* turn = &tree_->turns.front();;) {
        layered_book.get_choices(turn->key, choices);
        compute_probabilities(choices, settings);
        const std::optional<book::Move> move = sample_move(choices, games_rng_);
        if (!move) break;
        const OpeningTree::OwnMove& own = *find_move(turn->moves, *move);
        game.moves.push_back(*move);
        game.elo += shifts_[own.id];
        game.bits -= std::log2(find_move(choices, *move)->chance);
        if (own.replies.empty()) break;
        const OpeningTree::Reply& reply = own.replies[games_rng_() % OpeningTree::kReplies];
        game.moves.push_back(reply.move);
        turn = &tree_->turns[reply.turn];
    }
    game.outcome = sample_outcome(game.elo);
    return game;
}

book::Outcome OpeningSimulator::sample_outcome(double elo) {
    const double score = 1 / (1 + std::pow(10, -elo / 400));
    const double draws = 0.3 * 4 * score * (1 - score);
    const double sample = std::uniform_real_distribution<double>()(games_rng_);
    if (sample < score - draws / 2) return book::Outcome::win;
    return sample < score + draws / 2 ? book::Outcome::draw : book::Outcome::loss;
}

}  // namespace bench
