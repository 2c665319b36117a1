// A small UCI engine that plays from a book and learns. Usage: sample_engine [BOOK [LOWER_LAYER]]
// With a lower layer, such as a Polyglot book, it creates BOOK if necessary and learns there.
// The book is used only in `open_book`, `pick_book_move` and `end_game`.

#include <atomic>
#include <book/book.hpp>
#include <chrono>
#include <iostream>
#include <mutex>
#include <sstream>
#include <thread>
#include <utility>

#include "search.hpp"

namespace sample {
namespace {

using Clock = std::chrono::steady_clock;

class Engine {
public:
    explicit Engine(book::OpenOptions options) : options_(std::move(options)) {}
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() { stop_search(); }

    /// Executes one UCI command. Errors are reported as `info string` and are not fatal.
    void handle_line(const std::string& line) {
        try {
            std::istringstream tokens(line);
            dispatch_command(read_token(tokens), tokens);
        } catch (const book::Error& error) {
            write_line(std::string("info string ") + error.what());
        }
    }

private:
    void open_book(const std::string& path) {
        book_.reset();
        if (!path.empty() && path != "<empty>") book_.emplace(path, options_);
    }

    std::optional<book::Move> pick_book_move(std::span<const book::Move> allowed) {
        try {
            return book_ ? book_->pick(game_, allowed) : std::nullopt;
        } catch (const book::Error& error) {
            write_line(std::string("info string ") + error.what());
            return std::nullopt;
        }
    }

    /// Learns the game. UCI reports no result, so without `result` a mate score of the last search decides
    /// it.
    void end_game(std::optional<book::Result> result = {}) {
        stop_search();
        const std::optional<book::Game> played = std::exchange(played_, std::nullopt);
        if (!book_ || !played) return;
        const book::Color side = ~played->position().side_to_move();
        const book::GameDetails details{.provisional = !result};
        if (!result && is_mate(score_))
            result = (score_ > 0) == (side == book::Color::white) ? book::Result::white_wins
                                                                  : book::Result::black_wins;
        if (result) book_->learn(*played, side, *result, details);
    }

    void dispatch_command(const std::string& command, std::istream& tokens) {
        if (command == "uci") {
            write_line(
                "id name Sample\nid author the libbook authors\n"
                "option name BookFile type string default <empty>\n"
                "option name Evaluator type combo default evolved var evolved var hand-written var material\n"
                "option name UCI_Chess960 type check default false\nuciok");
        } else if (command == "isready") {
            write_line("readyok");
        } else if (command == "setoption") {
            const std::string option = read_until(tokens, "value");
            if (option == "name BookFile") open_book(read_rest(tokens));
            if (option == "name Evaluator") {
                stop_search();
                evaluator_ = make_evaluator(read_token(tokens));
            }
            if (option == "name UCI_Chess960")
                variant_ = read_token(tokens) == "true" ? book::Variant::chess960 : book::Variant::standard;
        } else if (command == "position") {
            stop_search();
            const std::string start = read_until(tokens, "moves");
            game_ = book::Game::parse(start.starts_with("fen ") ? start.substr(4) : start, read_rest(tokens),
                                      variant_);
        } else if (command == "go") {
            handle_go(tokens);
        } else if (command == "stop") {
            stop_search();
        } else if (command == "result") {
            end_game(book::parse_result(read_token(tokens)));
        } else if (command == "ucinewgame") {
            end_game();
        }
    }

    void handle_go(std::istream& tokens) {
        stop_search();
        bool infinite = false;
        const Limits limits = read_limits(tokens, infinite);
        if (const std::optional<book::Move> move = infinite ? std::nullopt : pick_book_move(limits.moves))
            return send_best_move({*move});

        stopped_ = false;
        search_thread_ = std::thread([this, limits, infinite] {
            const SearchResult result = search(game_, evaluator_, limits,
                                               [this](const SearchResult& partial) { report_info(partial); });
            if (!infinite) return send_best_move(result);
            stopped_.wait(false);
            write_line("bestmove " + format_move(result.move));
        });
    }

    Limits read_limits(std::istream& tokens, bool& infinite) const {
        const bool white = game_.position().side_to_move() == book::Color::white;
        Limits limits;
        std::optional<std::int64_t> time;
        std::optional<std::int64_t> clock;
        std::int64_t increment = 0;
        std::int64_t moves_left = 30;
        bool in_search_moves = false;
        for (std::string token; tokens >> token;) {
            if (token == "infinite") infinite = true;
            if (token == "depth") tokens >> limits.depth;
            if (token == "nodes") tokens >> limits.nodes;
            if (token == "movetime") tokens >> time.emplace();
            if (token == "movestogo") tokens >> moves_left;
            if (token == (white ? "wtime" : "btime")) tokens >> clock.emplace();
            if (token == (white ? "winc" : "binc")) tokens >> increment;
            if (token == "searchmoves") in_search_moves = true;
            if (!in_search_moves) continue;
            for (const book::Move move : game_.position().legal_moves())
                if (token == format_move(move)) limits.moves.push_back(move);
        }
        if (clock)
            time = std::min(*clock / 2, *clock / (std::max<std::int64_t>(moves_left, 1) + 2) + increment / 2);
        const Clock::time_point deadline =
            time ? Clock::now() + std::chrono::milliseconds(*time) : Clock::time_point::max();
        limits.should_stop = [this, deadline] { return stopped_ || Clock::now() >= deadline; };
        return limits;
    }

    void send_best_move(const SearchResult& result) {
        score_ = result.score;
        if (result.move) played_.emplace(game_).play(result.move);
        write_line("bestmove " + format_move(result.move));
    }

    void report_info(const SearchResult& result) {
        const int moves_to_mate = (kMateScore - std::abs(result.score) + 1) / 2;
        const std::string score =
            is_mate(result.score)
                ? "mate " + std::to_string(result.score > 0 ? moves_to_mate : -moves_to_mate)
                : "cp " + std::to_string(result.score);
        write_line("info depth " + std::to_string(result.depth) + " score " + score + " nodes " +
                   std::to_string(result.nodes) + " pv " + format_move(result.move));
    }

    void stop_search() {
        stopped_ = true;
        stopped_.notify_all();
        if (search_thread_.joinable()) search_thread_.join();
    }

    [[nodiscard]] std::string format_move(book::Move move) const {
        return move ? to_uci(game_.position(), move) : "0000";
    }

    void write_line(const std::string& text) {
        const std::lock_guard lock(output_mutex_);
        std::cout << text << '\n' << std::flush;
    }

    static std::string read_token(std::istream& tokens) {
        std::string token;
        tokens >> token;
        return token;
    }
    static std::string read_until(std::istream& tokens, std::string_view end) {
        std::string text;
        for (std::string token; tokens >> token && token != end;) (text += text.empty() ? "" : " ") += token;
        return text;
    }
    static std::string read_rest(std::istream& tokens) {
        std::string text;
        std::getline(tokens >> std::ws, text, '\r');
        return text;
    }

    book::OpenOptions options_;
    std::optional<book::Book> book_;
    book::Variant variant_ = book::Variant::standard;
    Evaluator evaluator_ = make_evaluator("evolved");
    book::Game game_;
    std::optional<book::Game> played_;  ///< The game after the engine's last move.
    int score_ = 0;                     ///< The score of that move.
    std::atomic<bool> stopped_ = false;
    std::thread search_thread_;
    std::mutex output_mutex_;
};

}  // namespace
}  // namespace sample

int main(int argc, char** argv) {
    std::cin.tie(nullptr);  // Otherwise reading flushes std::cout while the search thread writes to it.
    sample::Engine engine(argc > 2 ? book::OpenOptions{.under = {argv[2]}, .create = true}
                                   : book::OpenOptions{});
    if (argc > 1) engine.handle_line(std::string("setoption name BookFile value ") + argv[1]);
    for (std::string line; std::getline(std::cin, line) && !line.starts_with("quit");)
        engine.handle_line(line);
    engine.handle_line("ucinewgame");  // Learns the last game.
}
