#include "engine/uci/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/chess/notation.hpp"
#include "engine/uci/option_declaration.hpp"
#include "engine/uci/response_timer.hpp"
#include "formats/io/text.hpp"

namespace bookctl {
namespace {

constexpr platform::Milliseconds kPollInterval{50};
static_assert(kPollInterval < ResponseTimer::kMaxPollInterval);
constexpr platform::Milliseconds kQuitTimeout{1000};
constexpr std::size_t kMaxHandshakeLineCount = 10'000;
constexpr int kMaxVariationCount = 256;
constexpr std::uint64_t kMaxSmallHashNodeCount = 32'000;
constexpr const char* kChess960Option = "UCI_Chess960";
/// What engines send after `bestmove` when they have no move.
constexpr auto kNullMoveTokens =
    std::to_array<std::string_view>({"0000", "(none)", "none", "null", "a1a1", ""});

/// Stores `info` under its MultiPV rank, unless it is less informative than the stored one. A search that
/// reaches its limit often ends with a bound, which must not replace the exact score of the same move.
void update_info(std::map<int, uci::Info>& infos, uci::Info info) {
    if (info.multipv < 0 || info.multipv > kMaxVariationCount) return;
    const auto [found, inserted] = infos.try_emplace(info.multipv, info);
    uci::Info& stored = found->second;
    if (inserted || (info.pv.empty() && !stored.pv.empty())) return;
    if (info.score.is_bound && !stored.score.is_bound &&
        uci::peek_token(info.pv) == uci::peek_token(stored.pv))
        return;
    stored = std::move(info);
}

std::vector<book::Move> parse_principal_variation(book::Position position, std::string_view pv) {
    std::vector<book::Move> moves;
    while (const book::Move move = uci::read_move(position, uci::consume_token(pv))) {
        moves.push_back(move);
        position.play(move);
    }
    return moves;
}

std::vector<Variation> make_variations(const std::map<int, uci::Info>& infos, const book::Position& position,
                                       book::Move best) {
    std::vector<Variation> variations;
    for (const auto& [rank, info] : infos) {
        std::vector<book::Move> moves = parse_principal_variation(position, info.pv);
        const bool is_first = rank == infos.begin()->first && rank <= 1;  // Some engines count from 0.
        if (moves.empty() && is_first && best) moves.push_back(best);
        const bool is_duplicate =
            !moves.empty() && std::ranges::any_of(variations, [&](const Variation& earlier) {
                return !earlier.moves.empty() && earlier.moves.front() == moves.front();
            });
        if (!is_duplicate && (is_first || !moves.empty()))
            variations.push_back({info.score, info.depth, std::move(moves)});
    }
    return variations;
}

}  // namespace

UciClient::UciClient(const EngineSpec& spec)
    : process_(translate_process_errors([&] { return platform::Process(spec.command); })),
      timeout_(spec.timeout),
      name_(spec.command),
      startup_options_(spec.options) {
    handshake_lines_ = send_and_wait("uci", "uciok");
    for (std::string_view line : handshake_lines_) {
        if (uci::consume_token(line) == "id" && uci::consume_token(line) == "name")
            name_ = formats::to_utf8(formats::trim_whitespace(line));
    }
    for (const uci::Option& option : spec.options) set_option(option);
    if (!is_startup_option(kChess960Option)) variant_ = book::Variant::standard;
    synchronize();
}

UciClient::~UciClient() {
    const platform::Deadline deadline = platform::SteadyClock::now() + kQuitTimeout;
    try {
        process_.write("stop\nquit\n", deadline);
    } catch (const std::exception&) {
        return;  // `write` has killed the engine.
    }
    process_.shut_down(deadline);
}

bool UciClient::has_option(std::string_view name) const {
    return uci::find_declaration(handshake_lines_, name) != nullptr;
}

void UciClient::set_option(const uci::Option& option) {
    if (!has_option(option.name))
        throw book::Error(book::ErrorCode::invalid_argument,
                          fmt::format("{} has no option {}", name_, book::quote(option.name)));
    send(uci::format_setoption_command(option));
}

void UciClient::enable_analysis() {
    if (std::exchange(is_analyzing_, true)) return;
    for (const uci::Option& option :
         {uci::Option{"OwnBook", "false"}, uci::Option{"UCI_AnalyseMode", "true"}}) {
        if (!is_startup_option(option.name) && has_option(option.name)) set_option(option);
    }
}

void UciClient::fit_hash_size(std::uint64_t node_limit) {
    const bool needs_small_hash = node_limit <= kMaxSmallHashNodeCount;
    if (std::exchange(has_small_hash_, needs_small_hash) == needs_small_hash) return;
    const std::string* declaration = uci::find_declaration(handshake_lines_, "Hash");
    if (declaration == nullptr || is_startup_option("Hash")) return;
    const std::string_view default_size = uci::get_default_value(*declaration);
    if (default_size.empty() || uci::replace_default_value(*declaration, "1") == *declaration) return;
    set_option({"Hash", needs_small_hash ? "1" : std::string(default_size)});
}

bool UciClient::is_startup_option(std::string_view name) const {
    return std::ranges::any_of(startup_options_, [&](const uci::Option& option) {
        return book::to_lower(option.name) == book::to_lower(name);
    });
}

void UciClient::select_variant(const book::Position& start) {
    if (variant_ == start.variant()) return;
    if (!has_option(kChess960Option)) {
        throw book::Error(book::ErrorCode::invalid_argument,
                          fmt::format("{} has no option {}, so it cannot search the Chess960 position {}",
                                      name_, kChess960Option, start.fen()));
    }
    variant_ = start.variant();
    set_option({kChess960Option, variant_ == book::Variant::chess960 ? "true" : "false"});
}

void UciClient::start_new_game() {
    send("ucinewgame");
    synchronize();
}

SearchResult UciClient::search(const book::Game& game, const uci::Go& go, int variation_count,
                               const std::stop_token& stop) {
    assert(variation_count >= 1);
    select_variant(game.start());
    if (std::exchange(multipv_, variation_count) != variation_count && has_option("MultiPV"))
        set_option({"MultiPV", std::to_string(variation_count)});
    const book::Position& position = game.position();
    SearchResult result;
    std::map<int, uci::Info> infos;
    const std::string commands = uci::format_position_command(game) + '\n' + uci::format_go_command(go);
    const platform::Deadline start_time = platform::SteadyClock::now();
    send(commands);
    const std::string best = wait_for_best_move(go, position.side_to_move(), stop, infos, result);
    result.elapsed = platform::SteadyClock::now() - start_time;

    result.best = uci::read_move(position, best);
    const bool is_allowed_null_move =
        is_analyzing_ && std::ranges::contains(kNullMoveTokens, book::to_lower(best));
    if (!result.best && !is_allowed_null_move && !position.legal_moves().empty())
        kill_and_throw(fmt::format("played the illegal move {} in {}", book::quote(best), position.fen()));
    if (result.best && !is_analyzing_ && !go.searchmoves.empty() &&
        !std::ranges::contains(go.searchmoves, to_uci(position, result.best))) {
        kill_and_throw("played a move that is not in `searchmoves`");
    }
    result.variations = make_variations(infos, position, result.best);
    return result;
}

std::string UciClient::wait_for_best_move(const uci::Go& go, book::Color side, const std::stop_token& stop,
                                          std::map<int, uci::Info>& infos, SearchResult& result) {
    ResponseTimer timer(timeout_);
    timer.expect_best_move(go, side);
    if (go.nodes) timer.expect_score(*go.nodes);
    for (;;) {
        if (stop.stop_requested() && !std::exchange(result.stopped, true)) {
            send("stop");
            timer.expect_response();
        }
        if (timer.has_expired()) kill_and_throw("timed out: no `bestmove`");

        std::optional<std::string_view> line = poll_line();
        if (!line) continue;
        if (std::optional<uci::Info> info = uci::read_info(*line)) {
            if (go.nodes) timer.expect_score(*go.nodes);
            result.nodes = std::max(result.nodes, info->nodes);
            update_info(infos, std::move(*info));
        } else if (uci::consume_token(*line) == "bestmove") {
            return std::string(uci::consume_token(*line));
        }
    }
}

void UciClient::send(std::string_view lines) {
    translate_process_errors(
        [&] { process_.write(std::string(lines) + '\n', platform::SteadyClock::now() + timeout_); });
}

std::optional<std::string_view> UciClient::next_line() {
    return translate_process_errors([&] { return process_.next_line(); });
}

void UciClient::wait_for_output(platform::Deadline deadline, platform::LineReader* other) {
    process_.wait_for_output(deadline, other);
}

void UciClient::kill_and_throw(std::string_view reason) {
    try {
        process_.kill_and_throw(reason);
    } catch (const platform::ProcessError& error) {
        throw EngineError(error);
    }
}

std::optional<std::string_view> UciClient::poll_line() {
    return translate_process_errors(
        [&] { return process_.read_line(platform::SteadyClock::now() + kPollInterval); });
}

void UciClient::synchronize() {
    send_and_wait("isready", "readyok");
}

std::vector<std::string> UciClient::send_and_wait(std::string_view command, std::string_view response) {
    send(command);
    ResponseTimer timer(timeout_);
    timer.expect_response();
    std::vector<std::string> preceding_lines;
    while (!timer.has_expired()) {
        const std::optional<std::string_view> line = poll_line();
        if (!line) continue;
        if (uci::peek_token(*line) == response) return preceding_lines;
        if (preceding_lines.size() < kMaxHandshakeLineCount) preceding_lines.emplace_back(*line);
    }
    kill_and_throw(fmt::format("timed out: no `{}` for `{}` within {:g} s", response, command,
                               std::chrono::duration<double>(timeout_).count()));
}

}  // namespace bookctl
