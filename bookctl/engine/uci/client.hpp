#pragma once

#include <map>
#include <stop_token>

#include "engine/uci/engine_error.hpp"
#include "engine/uci/protocol.hpp"
#include "platform/process.hpp"

namespace bookctl {

struct EngineSpec {
    std::string command;  ///< As for `platform::resolve_command`.
    std::vector<uci::Option> options{};
    /// The timeout for a response that is due; see `ResponseTimer`.
    platform::Milliseconds timeout = std::chrono::seconds(30);
};

struct Variation {
    uci::Score score{};
    int depth = 0;
    std::vector<book::Move> moves{};  ///< Truncated before an illegal move. Empty only if the game is over.
};

struct SearchResult {
    /// Legal and among any `searchmoves`; null if there is no legal move. After `enable_analysis`, it is also
    /// null if the engine sent a null move, and any legal move if the engine ignores `searchmoves`.
    book::Move best{};
    /// Best first, with distinct first moves. Fewer than requested if the position has fewer moves or the
    /// engine has no MultiPV option; empty if the engine reported no score.
    std::vector<Variation> variations{};
    std::uint64_t nodes = 0;
    platform::SteadyClock::duration elapsed{};  ///< From `go` to `bestmove`.
    bool stopped = false;  ///< The stop token ended the search before it reached its limits.
};

/// A running UCI engine, for use by one thread at a time. Member functions throw `EngineError` if the engine
/// exits, times out, exceeds the output limits or plays an illegal move; it has then been killed and the
/// client is unusable.
class UciClient {
public:
    /// Starts the engine, sets its options and waits until it is ready.
    explicit UciClient(const EngineSpec& spec);
    UciClient(const UciClient&) = delete;
    UciClient& operator=(const UciClient&) = delete;
    ~UciClient();

    /// The value of `id name`, or the command if there is none.
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    /// The engine's output before `uciok`.
    [[nodiscard]] const std::vector<std::string>& handshake_lines() const noexcept {
        return handshake_lines_;
    }
    [[nodiscard]] const std::vector<uci::Option>& startup_options() const noexcept {
        return startup_options_;
    }
    [[nodiscard]] bool has_option(std::string_view name) const;
    /// Throws `book::Error` if the engine has no such option.
    void set_option(const uci::Option& option);

    /// Turns `OwnBook` off and `UCI_AnalyseMode` on, where the engine has them and they are no startup
    /// options. Only the first call has an effect.
    void enable_analysis();

    /// Sets `Hash` to 1 MB if that suffices for `node_limit`, and otherwise to its default, because clearing
    /// a larger table takes as long as a short search. Has no effect if `Hash` is a startup option.
    void fit_hash_size(std::uint64_t node_limit);

    /// Sends `ucinewgame`, which clears the engine's hash table, and waits until it is ready.
    void start_new_game();

    /// Searches the current position of `game` for the best `variation_count` moves. Another thread may end
    /// the search early through `stop`. Sets `UCI_Chess960` for the variant of `game`, and throws
    /// `book::Error` if a Chess960 game needs it and the engine lacks it.
    SearchResult search(const book::Game& game, const uci::Go& go, int variation_count = 1,
                        const std::stop_token& stop = {});

    // For a caller that exchanges the messages itself. See the functions of `platform::Process`.

    /// Sends one line, or several separated by line feeds.
    void send(std::string_view lines);
    std::optional<std::string_view> next_line();
    void wait_for_output(platform::Deadline deadline, platform::LineReader* other);
    [[noreturn]] void kill_and_throw(std::string_view reason);

private:
    [[nodiscard]] bool is_startup_option(std::string_view name) const;
    void select_variant(const book::Position& start);
    /// Waits for a line for at most one polling interval.
    std::optional<std::string_view> poll_line();
    void synchronize();
    /// Sends `command` and returns the lines that precede `response`.
    std::vector<std::string> send_and_wait(std::string_view command, std::string_view response);
    std::string wait_for_best_move(const uci::Go& go, book::Color side, const std::stop_token& stop,
                                   std::map<int, uci::Info>& infos, SearchResult& result);

    platform::Process process_;
    platform::Milliseconds timeout_;
    std::string name_;
    std::vector<uci::Option> startup_options_;
    std::vector<std::string> handshake_lines_;
    std::optional<book::Variant> variant_;  ///< By `UCI_Chess960`; unset while it has a startup value.
    bool is_analyzing_ = false;
    bool has_small_hash_ = false;
    int multipv_ = 0;  ///< The engine's MultiPV value, or 0 before the first search.
};

}  // namespace bookctl
