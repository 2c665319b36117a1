#include "engine/proxy/uci_proxy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "book/chess/words.hpp"
#include "engine/proxy/move_picker.hpp"
#include "engine/proxy/standard_options.hpp"
#include "engine/proxy/time_manager.hpp"
#include "engine/uci/option_declaration.hpp"
#include "engine/uci/response_timer.hpp"

namespace bookctl {
namespace {

/// The maximum wait for an engine response after `quit`.
constexpr platform::Milliseconds kShutdownTimeout{3000};

/// The score of every book or model move, in centipawns. Match runners require a score, and fastchess
/// adjudicates by it even at depth 0. This one lies between their usual thresholds for a draw (up to 50) and
/// for a win (from 300).
constexpr int kProxyMoveScore = 51;

/// A `go` command whose `bestmove` has not been sent yet.
struct PendingSearch {
    uci::Go go;
    bool is_game_move = false;  ///< Standard chess or Chess960, and not analysis.
    /// If set, `go` was not forwarded to the engine.
    std::optional<ProxyResponse> response{};
    bool stopped = false;
    std::optional<uci::Score> score{};
    platform::Deadline stop_deadline = platform::kNoDeadline;

    /// Whether its move will be played: it is not pondering, or `ponderhit` has arrived.
    [[nodiscard]] bool will_be_played() const noexcept { return is_game_move && !go.ponder; }
    /// Whether only a command from the GUI can end it.
    [[nodiscard]] bool is_unlimited() const noexcept { return !stopped && (go.ponder || !go.is_limited()); }
};

/// One thread serves both pipes. While a `bestmove` or `readyok` is outstanding, GUI commands are deferred,
/// so that the proxy's responses stay in order with the engine's.
class UciProxy {
public:
    UciProxy(UciProxyOptions options, BookOpener book_opener, ModelOpener model_opener,
             const GuiConnection& connection)
        : options_(std::move(options)),
          book_(std::move(book_opener)),
          model_(std::move(model_opener)),
          connection_(connection),
          gui_input_(connection.input_descriptor),
          timer_(options_.engine.timeout) {}

    void run() {
        try {
            if (!options_.engine.command.empty())
                standard_options_ = StandardOptions(engine_.emplace(options_.engine));
            proxy_options_ = make_proxy_options(engine_ ? &*engine_ : nullptr, !options_.model.path.empty());
            configure_model(options_.model);
            model_.set_seed(options_.seed);
            book_.configure(options_);
            while (!done_) process_io();
        } catch (const std::exception& error) {
            send_info_string(error.what());
            shut_down();
            throw;
        }
        shut_down();
    }

private:
    void process_io() {
        if (deferred_commands_.empty() || is_busy()) {
            const platform::Deadline deadline = search_ ? search_->stop_deadline : platform::kNoDeadline;
            engine_ ? engine_->wait_for_output(deadline, &gui_input_) : gui_input_.wait_for_input(deadline);
        }
        while (const std::optional<std::string_view> line = gui_input_.next_line()) receive_command(*line);
        if (gui_input_.is_closed()) receive_command("quit");
        while (!done_) {
            while (!deferred_commands_.empty() && !is_busy() && !done_) handle_deferred_commands();
            const std::optional<std::string_view> line =
                done_ || !engine_ ? std::nullopt : engine_->next_line();
            if (!line) break;
            handle_engine_line(*line);
        }
        check_deadlines();
        flush_output();
    }

    void check_deadlines() {
        const platform::Deadline now = platform::SteadyClock::now();
        // Only `stop` may end an unlimited search, but a GUI that has sent `go` or `ucinewgame` will not send
        // it.
        if (search_ && (quit_received_ || now >= search_->stop_deadline ||
                        (search_->is_unlimited() && (is_deferred("go") || is_deferred("ucinewgame")))))
            stop_search();
        if (!engine_ || !timer_.has_expired()) return;
        if (!quit_received_)
            engine_->kill_and_throw(search_ ? "timed out: no `bestmove`"
                                            : "timed out: no `readyok` for `isready`");
        send_info_string("the engine timed out after `quit` and is terminated");
        if (const auto result = find_deferred("result");
            result != deferred_commands_.end() && !is_deferred("go"))
            handle_command(*result);
        handle_command("quit");
    }

    void shut_down() {
        flush_output();
        if (connection_.on_shutdown) connection_.on_shutdown();
        engine_.reset();
        book_.wait_for_all_games();
        flush_output();
    }

    // Commands from the GUI.

    [[nodiscard]] bool is_busy() const noexcept { return search_ || awaiting_ready_; }
    [[nodiscard]] std::deque<std::string>::const_iterator find_deferred(std::string_view command) const {
        return std::ranges::find(deferred_commands_, command, uci::peek_token);
    }
    [[nodiscard]] bool is_deferred(std::string_view command) const {
        return find_deferred(command) != deferred_commands_.end();
    }

    void receive_command(std::string_view line) {
        if (quit_received_) return;
        line = uci::skip_to_command(line);
        if (uci::peek_token(line) == "quit") {
            quit_received_ = true;
            timer_.set_max_duration(kShutdownTimeout);
            if (is_busy()) timer_.expect_within(kShutdownTimeout);
        }
        handle_or_defer_command(line);
    }

    [[nodiscard]] bool is_allowed_during_search(std::string_view command) const {
        if (!search_ || is_deferred("go")) return false;
        if (command == "isready") return deferred_commands_.empty() || search_->is_unlimited();
        return command == "stop" || command == "ponderhit" || command == "debug";
    }

    void handle_or_defer_command(std::string_view line) {
        if ((deferred_commands_.empty() && !is_busy()) || is_allowed_during_search(uci::peek_token(line)))
            return handle_command(line);
        deferred_commands_.emplace_back(line);
    }

    void handle_deferred_commands() {
        for (const std::string& line : std::exchange(deferred_commands_, {})) handle_or_defer_command(line);
    }

    void handle_command(std::string_view line) {
        std::string_view arguments = line;
        const std::string_view command = uci::consume_token(arguments);
        if (command == "uci") return send_uci_handshake();
        if (command == "isready") return handle_isready();
        if (command == "setoption") return handle_setoption(line);
        if (command == "position") return handle_position(line);
        if (command == "go" && uci::peek_token(arguments) != "perft") return handle_go(line);
        if (command == "stop" && search_) return stop_search();
        if (command == "ponderhit" && search_) return handle_ponderhit();
        if (command == "result")
            return end_game(book::read_result(uci::peek_token(arguments)).value_or(book::Result::unknown));
        if (command == "ucinewgame" || command == "quit") end_game(std::nullopt);
        if (command == "ucinewgame") book_.configure(options_);
        done_ = command == "quit";
        if (!done_ && !command.empty()) forward_to_engine(line);
    }

    void send_engine_handshake() {
        for (std::string line : engine_->handshake_lines()) {
            for (const uci::Option& option : engine_->startup_options()) {
                if (uci::declares_option(line, option.name))
                    line = uci::replace_default_value(line, option.value);
            }
            std::string_view tokens = line;
            const bool is_replaced_name =
                options_.name && uci::consume_token(tokens) == "id" && uci::consume_token(tokens) == "name";
            is_replaced_name ? write_sanitized_line("id name " + *options_.name) : write_line(line);
        }
    }

    void send_uci_handshake() {
        if (engine_) {
            send_engine_handshake();
        } else {
            write_sanitized_line("id name " + options_.name.value_or("bookctl"));
            write_line("id author the libbook authors");
        }
        for (const ProxyOption& option : proxy_options_)
            write_sanitized_line("option name " + option.name + ' ' + option.format_declaration(options_));
        for (const std::string& declaration : standard_options_.declarations()) write_line(declaration);
        write_line("uciok");
        handshake_done_ = true;
    }

    void handle_isready() {
        if (search_) return write_line("readyok");
        if (!engine_) {
            finish_isready();
            return write_line("readyok");
        }
        forward_to_engine("isready");
        awaiting_ready_ = true;
        timer_.expect_response();
    }

    void finish_isready() {
        timer_.clear();
        handshake_done_ = true;
        book_.wait_for_new_games();
        send_messages();
    }

    void configure_model(ProxyModelOptions model_options) {
        if (!model_options.elo) model_options.elo = standard_options_.get_limited_elo();
        model_.configure(model_options,
                         [this](const std::string& warning) { model_warnings_.push_back(warning); });
    }

    void handle_setoption(std::string_view line) {
        const uci::Option option = uci::read_option(line, "value");
        standard_options_.record_option(option);
        const auto proxy_option =
            std::ranges::find(proxy_options_, book::to_lower(option.name),
                              [](const ProxyOption& o) { return book::to_lower(o.name); });
        const bool is_proxy_option = proxy_option != proxy_options_.end();
        if (!is_proxy_option && !standard_options_.is_declared(option.name)) forward_to_engine(line);
        try {
            is_proxy_option ? apply_option(*proxy_option, option.value) : configure_model(options_.model);
        } catch (const book::Error& error) {
            send_info_string((is_proxy_option ? proxy_option->name : option.name) + ": " + error.what());
        }
    }

    void apply_option(const ProxyOption& option, const std::string& value) {
        UciProxyOptions changed = options_;
        option.apply(changed, value);
        configure_model(changed.model);
        // The current game belongs to the previous book.
        if (changed.book != options_.book || changed.own_book != options_.own_book) end_game(std::nullopt);
        options_ = std::move(changed);
        book_.configure(options_);
        if (!option.name.ends_with("BookSeed")) return;
        book_.set_seed(options_.seed);
        model_.set_seed(options_.seed);
    }

    void handle_position(std::string_view line) {
        // Sent with the next forwarded command, so that a book move needs no engine I/O.
        unsent_position_ = line;
        position_ = uci::read_position(line, standard_options_.get_variant());
        position_without_go_ = true;
    }

    void handle_go(std::string_view line) {
        PendingSearch& search = search_.emplace(PendingSearch{uci::read_go(line)});
        position_without_go_ = false;
        handshake_done_ = true;
        search.is_game_move =
            position_ && standard_options_.is_supported_game() && !search.go.infinite && !search.go.mate;
        if (search.will_be_played() && game_tracker_.is_new_game(*position_)) end_game(std::nullopt);
        if (position_) {
            search.response =
                MovePicker{book_, model_, options_}.pick_response(*position_, search.go, search.is_game_move);
        } else if (!engine_) {
            search.response = {.description = "the position is not legal in the selected variant"};
        }

        const std::optional<platform::Milliseconds> budget = search.go.ponder ? std::nullopt : start_clock();
        if (search.response) {
            if (!search.go.ponder && !search.go.infinite) play_response();
        } else if (budget) {
            uci::Go limited = search.go;
            limited.time = limited.increment = {};
            limited.movestogo.reset();
            limited.movetime = budget;
            forward_to_engine(format_go_command(limited));
        } else {
            forward_to_engine(line);
        }
    }

    /// Call when the proxy's clock starts. Returns the time budget for the move, if one applies.
    std::optional<platform::Milliseconds> start_clock() {
        PendingSearch& search = *search_;
        std::optional<TimeManager::Budget> budget;
        if (search.is_game_move) {
            game_tracker_.record_move_request(*position_);
            // Not at the end of the game, when the GUI may already have named the next opponent.
            elo_gap_ = standard_options_.compute_elo_gap(options_.elo);
            budget = time_manager_.compute_budget(*position_, search.go, options_.time_margin);
        }
        search.go.ponder = false;
        if (position_) timer_.expect_best_move(search.go, position_->position().side_to_move());
        if (!budget || !options_.time_budget || search.go.movetime) return std::nullopt;
        // For an engine that ignores `movetime`.
        search.stop_deadline = platform::SteadyClock::now() + budget->search_time + budget->margin / 2;
        return budget->search_time;
    }

    void handle_ponderhit() {
        if (search_->go.ponder && !search_->stopped) start_clock();
        if (!search_->response) return forward_to_engine("ponderhit");
        if (!search_->go.infinite) play_response();
    }

    void stop_search() {
        search_->stop_deadline = platform::kNoDeadline;
        if (search_->response) return play_response();
        if (std::exchange(search_->stopped, true)) return;
        forward_to_engine("stop");
        timer_.expect_response();
    }

    void play_response() {
        const ProxyResponse& response = *search_->response;
        send_info_string(response.description);
        if (!response.move) {
            write_line("bestmove 0000");
            return finish_search({}, {});
        }
        const std::string move = to_uci(position_->position(), response.move);
        const std::string reply =
            response.reply ? ' ' + to_uci(position_->position().after(response.move), response.reply) : "";
        write_line(
            fmt::format("info depth 0 score cp {} nodes 0 time 0 pv {}{}", kProxyMoveScore, move, reply));
        write_line(fmt::format("bestmove {}{}{}", move, reply.empty() ? "" : " ponder", reply));
        finish_search(response.move, response.reply);
    }

    void finish_search(book::Move move, book::Move reply) {
        if (search_->will_be_played()) {
            // A mate score from a search restricted by `searchmoves` does not decide the game.
            if (search_->go.searchmoves.empty()) game_tracker_.record_score(search_->score);
            game_tracker_.record_response(move, search_->response && search_->response->is_book_move);
            time_manager_.record_move(search_->response.has_value(), reply);
        }
        search_.reset();
        timer_.clear();
    }

    void end_game(std::optional<book::Result> reported_result) {
        if (position_ && std::exchange(position_without_go_, false))
            game_tracker_.record_position(*position_);
        if (options_.learning && options_.own_book) {
            for (CompletedGame& completed_game : game_tracker_.get_completed_games(reported_result)) {
                completed_game.details.elo_gap = elo_gap_;
                book_.learn(std::move(completed_game));
            }
        }
        game_tracker_ = {};
        time_manager_ = {};
    }

    // Engine I/O.

    void forward_to_engine(std::string_view line) {
        if (!engine_) return;
        std::string lines = std::exchange(unsent_position_, {});
        engine_->send((lines += lines.empty() ? "" : "\n") += line);
    }

    void handle_engine_line(std::string_view line) {
        std::string_view tokens = line;
        const std::string_view keyword = uci::consume_token(tokens);
        if (keyword == "readyok" && std::exchange(awaiting_ready_, false)) {
            finish_isready();
        } else if (keyword == "bestmove") {
            // Drop an unsolicited `bestmove`, which the GUI would treat as the response to its next `go`.
            if (!search_ || search_->response) return;
            const book::Position position = position_ ? position_->position() : book::Position();
            const book::Move move = uci::read_move(position, uci::consume_token(tokens));
            const bool has_ponder_move = move && uci::consume_token(tokens) == "ponder";
            finish_search(move, has_ponder_move
                                    ? uci::read_move(position.after(move), uci::consume_token(tokens))
                                    : book::Move());
        } else if (search_ && !search_->response) {
            const std::optional<uci::Info> info = uci::read_info(line);
            if (info && info->multipv == 1) search_->score = info->score;
        }
        write_line(line);
    }

    // Output to the GUI.

    void write_line(std::string_view line) { (output_buffer_ += line) += '\n'; }
    /// Replaces control characters, so that a name or path in `line` cannot start a new line.
    void write_sanitized_line(std::string line) {
        std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
        write_line(line);
    }
    void send_info_string(const std::string& text) { write_sanitized_line("info string " + text); }

    void send_messages() {
        for (const std::string& text : book_.take_messages()) send_info_string(text);
        for (const std::string& text : std::exchange(model_warnings_, {})) send_info_string(text);
    }

    void flush_output() {
        if (handshake_done_ || done_) send_messages();
        if (!platform::write_text(connection_.output_descriptor, output_buffer_)) done_ = true;
        output_buffer_.clear();
    }

    UciProxyOptions options_;
    ProxyBook book_;
    ProxyModel model_;
    std::vector<std::string> model_warnings_;
    std::optional<UciClient> engine_;
    std::vector<ProxyOption> proxy_options_;
    StandardOptions standard_options_;

    GuiConnection connection_;
    platform::LineReader gui_input_;
    std::deque<std::string> deferred_commands_;
    std::string output_buffer_;
    bool handshake_done_ = false;  ///< A GUI ignores `info string` lines before the handshake.
    bool quit_received_ = false;   ///< `quit` has arrived, but may be deferred.
    bool done_ = false;

    std::optional<PendingSearch> search_;
    bool awaiting_ready_ = false;
    ResponseTimer timer_;

    std::optional<book::Game> position_ = book::Game();  ///< nullopt unless it is legal in the GUI's variant.
    std::string unsent_position_;
    bool position_without_go_ = false;  ///< No `go` has followed the last `position`.
    int elo_gap_ = 0;                   ///< At the last move request.
    GameTracker game_tracker_;
    TimeManager time_manager_;
};

}  // namespace

void run_uci_proxy(UciProxyOptions options, BookOpener book_opener, ModelOpener model_opener,
                   const GuiConnection& connection) {
    UciProxy(std::move(options), std::move(book_opener), std::move(model_opener), connection).run();
}

}  // namespace bookctl
