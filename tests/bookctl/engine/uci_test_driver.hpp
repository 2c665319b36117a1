#pragma once

#include <catch2/catch.hpp>

#include "engine/uci/protocol.hpp"
#include "fake_engine.hpp"
#include "platform/process.hpp"

namespace test {

/// Runs a UCI program in a sandbox and acts as its GUI.
class UciTestDriver {
public:
    UciTestDriver(const Sandbox& sandbox, const std::string& command)
        : process_("env -C " + shell_quote(sandbox / "") + " " + command) {}

    void send(const std::string& lines) { process_.write(lines + '\n', compute_deadline()); }

    /// Sends `lines` and returns the output up to and including the first line that starts with `prefix`.
    std::string send_and_wait(const std::string& lines, std::string_view prefix) {
        send(lines);
        std::string text;
        for (;;) {
            const std::optional<std::string_view> line = process_.read_line(compute_deadline());
            if (!line) FAIL("no " << prefix << " after: " << text);
            (text += *line) += '\n';
            if (line->starts_with(prefix)) return text;
        }
    }
    std::string synchronize(const std::string& lines = "") {
        return send_and_wait(lines + "\nisready", "readyok");
    }
    /// Returns the program's move after `moves` from the starting position.
    std::string request_move(const std::string& moves, const std::string& go = "go depth 1") {
        const std::string text = send_and_wait("position startpos moves " + moves + '\n' + go, "bestmove");
        return std::string(
            bookctl::uci::peek_token(std::string_view(text).substr(text.rfind("bestmove") + 8)));
    }
    void wait_for_exit() { process_.shut_down(compute_deadline()); }

private:
    static platform::Deadline compute_deadline() {
        return platform::SteadyClock::now() + std::chrono::seconds(60);
    }

    platform::Process process_;
};

/// A sandbox with `my.book`, in which 1.e4 c5 2.Nc3 e6 3.f4 is the only line that qualifies.
struct OneLineBook : Sandbox {
    OneLineBook() {
        run_checked(
            "bookctl set my.book e4=7 g4=1 && bookctl set my.book --at e4 c5=7 &&"
            "bookctl set my.book --at 'e4 c5' Nc3=6 && bookctl set my.book --at 'e4 c5 Nc3' e6=6 &&"
            "bookctl set my.book --at 'e4 c5 Nc3 e6' f4=6");
    }

    /// Returns the rating of the most probable move after the moves `at`.
    [[nodiscard]] double get_rating(const std::string& at = "") const {
        return run_json("show my.book --at " + shell_quote(at))["moves"][0]["rating"];
    }
    [[nodiscard]] int get_learned_game_count() const { return run_json("info my.book")["learned_games"]; }
    /// Returns the command for the proxy with `my.book` and a fake engine.
    [[nodiscard]] std::string make_proxy_command(const std::string& flags = "",
                                                 const std::string& fault = "none") const {
        return shell_quote(get_program_path("bookctl")) + " uci --book my.book --engine " +
               shell_quote(make_fake_engine_command(*this, fault)) + " " + flags;
    }
};

}  // namespace test
