#include <deque>
#include <map>

#include "learning/learning.hpp"
#include "storage/editor.hpp"
#include "storage/integrity_check.hpp"
#include "support/games.hpp"
#include "support/property.hpp"

namespace {

/// A game as it really went, and the reports of it that have not arrived yet.
struct SimulatedGame {
    book::Game game;
    book::Result result = book::Result::draw;
    int elo_gap = 0;
    bool is_time_forfeit = false;
    std::deque<std::size_t> live_report_lengths{};
    std::optional<std::chrono::system_clock::time_point> end_time{};
};

/// A book with White's first four moves of each game.
book::LayeredBook create_match_book(const std::vector<SimulatedGame>& games) {
    book::LayeredBook layered_book(book::Store::create_in_memory("match"));
    book::Transaction transaction(layered_book.top(), book::Transaction::Kind::permanent);
    book::Editor editor(transaction);
    for (const SimulatedGame& simulated : games) {
        for (std::size_t ply = 0; ply < 8; ply += 2)
            editor.set_rating(simulated.game.keys()[ply], simulated.game.moves()[ply], book::Source::hand,
                              book::points(5));
    }
    editor.flush();
    transaction.commit();
    return layered_book;
}

void learn_reports(book::LayeredBook& layered_book, std::vector<book::GameReport> reports) {
    book::Transaction transaction(layered_book.top(), book::Transaction::Kind::unlogged);
    learn_games(transaction, layered_book, reports);
    transaction.commit();
}

book::GameReport make_pgn_report(const SimulatedGame& simulated, std::size_t game_index) {
    book::GameReport report = make_live_report(simulated.game, book::Color::white, simulated.result,
                                               {.elo_gap = simulated.elo_gap});
    report.game.fingerprint = game_index + 1;
    report.game.is_excluded = simulated.is_time_forfeit;
    return report;
}

/// Games that share their openings. The engine of each is restarted after zero to three provisional reports,
/// or crashes.
std::vector<SimulatedGame> generate_match() {
    std::vector<SimulatedGame> games;
    for (std::size_t count = 1 + test::generate_index(6); games.size() < count;) {
        SimulatedGame simulated{test::generate_random_game(games.size(), 40, 2),
                                static_cast<book::Result>(test::generate_index(3)),
                                100 + static_cast<int>(games.size()), test::generate_index(4) == 0};
        RC_PRE(simulated.game.moves().size() == 40);
        for (const std::size_t length : {30U, 32U, 34U}) {
            if (test::generate_index(2) == 0) simulated.live_report_lengths.push_back(length);
        }
        if (test::generate_index(4) == 0) std::ranges::reverse(simulated.live_report_lengths);
        games.push_back(std::move(simulated));
    }
    return games;
}

std::vector<std::pair<int, book::Outcome>> list_counted_games(book::Store& store) {
    std::vector<std::pair<int, book::Outcome>> counted;
    for (book::Cursor<book::Table::learned_games> cursor(store); cursor.next();) {
        if (const book::LearnedGame game = cursor.get_record(); game.is_counted())
            counted.emplace_back(game.elo_gap, game.outcome);
    }
    std::ranges::sort(counted);
    return counted;
}

}  // namespace

TEST_CASE(
    "in any order of live reports, restarts, crashes and PGN files, each game counts once as its PGN says") {
    test::check_property(150, [] {
        std::vector<SimulatedGame> games = generate_match();
        book::LayeredBook layered_book = create_match_book(games);
        const auto learn_pgn_file = [&] {
            std::vector<book::GameReport> reports;
            for (std::size_t i = 0; i < games.size(); ++i) {
                if (games[i].end_time) reports.push_back(make_pgn_report(games[i], i));
            }
            learn_reports(layered_book, std::move(reports));
        };
        const auto is_pending = [](const SimulatedGame& game) {
            return !game.end_time || !game.live_report_lengths.empty();
        };
        while (std::ranges::any_of(games, is_pending)) {
            SimulatedGame* simulated = &games[test::generate_index(games.size())];
            if (!is_pending(*simulated)) simulated = &*std::ranges::find_if(games, is_pending);
            if (!simulated->end_time) {
                simulated->end_time = std::chrono::system_clock::now();
            } else {
                const std::size_t length = simulated->live_report_lengths.front();
                simulated->live_report_lengths.pop_front();
                learn_reports(
                    layered_book,
                    {make_live_report(
                        simulated->game.prefix(length), book::Color::white,
                        test::generate_index(2) == 0 ? book::Result::white_wins : book::Result::black_wins,
                        {.provisional = true, .first_ply = length, .last_move_time = simulated->end_time})});
            }
            if (test::generate_index(4) == 3) learn_pgn_file();
        }
        learn_pgn_file();

        std::vector<std::pair<int, book::Outcome>> expected_games;
        std::map<book::Move, book::Counts> expected_results;
        for (const SimulatedGame& simulated : games) {
            if (simulated.is_time_forfeit) continue;
            const book::Outcome outcome = outcome_for(book::Color::white, simulated.result);
            expected_games.emplace_back(simulated.elo_gap, outcome);
            expected_results[simulated.game.moves().front()].add(outcome);
        }
        RC_ASSERT((list_counted_games(layered_book.top()) == expected_games));
        for (const book::BookMove& move : layered_book.get_moves(book::Position(), book::ResolvedSettings()))
            RC_ASSERT((move.learned == expected_results[move.move]));
        RC_ASSERT(check_integrity(layered_book.top()).empty());
    });
}
