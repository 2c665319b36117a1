// Uses the library as an engine does, for the fault tests. Usage: learner BOOK THREADS GAMES [preload]
// Each thread probes, and learns GAMES wins with 1.e4; if GAMES is 0, until stdin has input or ends. A failed
// learn() is retried once. Prints the game count, the probe count and the maximum probe latency in seconds.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <iostream>
#include <thread>

#include "book/book.hpp"

namespace {

using Clock = std::chrono::steady_clock;

struct WorkerCounters {
    int game_count = 0;
    int probe_count = 0;
    Clock::duration max_latency{};
};

/// Probes the start position and returns the learned game count of the first move of `game`.
std::uint64_t probe_book(book::Book& book, const book::Game& game, WorkerCounters& counters) {
    const Clock::time_point start_time = Clock::now();
    const std::vector<book::BookMove> moves = book.moves(book::Position());
    const auto first_move = std::ranges::find(moves, game.moves().front(), &book::BookMove::move);
    if (first_move == moves.end() || !book.pick(game.start().key()))
        throw std::runtime_error("the probe returned no move");
    ++counters.probe_count;
    counters.max_latency = std::max(counters.max_latency, Clock::now() - start_time);
    return first_move->learned.games();
}

WorkerCounters run_worker(book::Book& book, int game_limit, const std::atomic<bool>& stopped) {
    constexpr int kProbesPerGame = 10;
    const book::Game game = book::Game::parse("", "e4 c5 Nf3 d6 d4");
    const auto learn = [&] { book.learn(game, book::Color::white, book::Result::white_wins); };
    WorkerCounters counters;
    do {
        std::uint64_t previous_game_count = 0;
        for (int count = 0; count < kProbesPerGame; ++count) {
            previous_game_count = probe_book(book, game, counters);
            if (game_limit == 0) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        try {
            learn();
        } catch (const book::Error&) {
            learn();
        }
        if (probe_book(book, game, counters) <= previous_game_count)
            throw std::runtime_error("a probe does not reflect the learned game");
    } while (++counters.game_count != game_limit && !stopped);
    return counters;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    book::Book book(arguments.at(0), {.preload = arguments.size() > 3});
    const int game_limit = std::stoi(arguments.at(2));
    std::atomic<bool> stopped = false;
    std::vector<std::future<WorkerCounters>> threads(std::stoul(arguments.at(1)));
    for (std::future<WorkerCounters>& thread : threads)
        thread = std::async(std::launch::async, [&] { return run_worker(book, game_limit, stopped); });
    if (game_limit == 0) {
        std::cout << "playing\n" << std::flush;
        std::cin.get();
        stopped = true;
    }
    WorkerCounters total;
    for (std::future<WorkerCounters>& thread : threads) {
        const WorkerCounters worker = thread.get();
        total = {total.game_count + worker.game_count, total.probe_count + worker.probe_count,
                 std::max(total.max_latency, worker.max_latency)};
    }
    std::cout << total.game_count << ' ' << total.probe_count << ' '
              << std::chrono::duration<double>(total.max_latency).count() << '\n';
} catch (const std::exception& error) {
    std::cerr << "learner: " << error.what() << '\n';
    return 3;
}
