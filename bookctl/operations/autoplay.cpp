#include "operations/autoplay.hpp"

#include <algorithm>
#include <random>

#include "api/book_factory.hpp"
#include "engine/match/match_pgn.hpp"
#include "formats/io/output_file.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/suite/reader.hpp"
#include "graph/chess960_roots.hpp"

namespace bookctl {
namespace {

void check_match_file(const std::filesystem::path& path, const AutoplayOptions& options) {
    std::vector<std::filesystem::path> inputs;
    for (const AutoplayPlayer* player : {&options.player, &options.opponent}) {
        if (!player->book_paths.path.empty()) inputs.append_range(player->book_paths.get_all_paths());
    }
    if (options.suite && options.suite->is_path()) inputs.emplace_back(options.suite->name());
    formats::check_overwrite(path, inputs, options.force);
    if (!options.force && std::filesystem::exists(path)) throw MatchFileExistsError(path);
}

/// Returns at most `max_count` openings of `suite`, by reservoir sampling. Suites are often sorted, so their
/// first openings are not representative.
std::vector<book::Game> sample_openings(const formats::Input& suite, std::optional<book::Variant> variant,
                                        std::uint64_t max_count, std::uint64_t seed) {
    std::vector<book::Game> openings;
    book::Rng rng(seed);
    std::uint64_t read_count = 0;
    formats::read_suite(suite, variant, [&](book::Game opening) {
        if (++read_count <= max_count) {
            openings.push_back(std::move(opening));
        } else if (const std::uint64_t index = rng() % read_count; index < max_count) {
            openings[index] = std::move(opening);
        }
    });
    return openings;
}

MatchRules resolve_match_rules(const AutoplayOptions& options, std::uint64_t seed) {
    MatchRules rules = options.rules;
    rules.node_jitter = options.node_jitter.value_or(options.suite ? AutoplayOptions::kSuiteNodeJitter : 0);
    rules.game_count = options.game_count.value_or(MatchRules().game_count);
    if (options.uses_chess960_starts) {
        const std::vector<book::Position> starts = book::make_chess960_starts();
        rules.openings = std::vector<book::Game>(starts.begin(), starts.end());
        std::ranges::shuffle(rules.openings, std::mt19937_64(seed));
    }
    if (!options.suite) return rules;
    if (rules.game_count % 2 != 0) {
        throw book::Error(book::ErrorCode::invalid_argument,
                          "a suite is played in pairs, so the number of games must be even, got " +
                              std::to_string(rules.game_count));
    }
    rules.openings =
        sample_openings(*options.suite, options.variant, options.game_count.value_or(UINT64_MAX) / 2, seed);
    rules.game_count = options.game_count.value_or(2 * rules.openings.size());
    return rules;
}

std::optional<book::Book> open_player_book(const AutoplayPlayer& player, std::optional<std::uint64_t> seed) {
    if (player.book_paths.path.empty()) return std::nullopt;
    book::Book player_book = book::make_book(open_layered_book(
        player.book_paths, player.learns ? book::Store::Access::write : book::Store::Access::read));
    player_book.configure(player.settings);
    if (seed) player_book.seed(*seed);
    return player_book;
}

EngineSpec resolve_opponent_engine(const AutoplayOptions& options) {
    if (!options.opponent_engine.command.empty()) return options.opponent_engine;
    EngineSpec engine = options.job.engine;
    engine.options.append_range(options.opponent_engine.options);
    return engine;
}

AutoplayResult play_and_record_match(const Match& match, const AutoplayOptions& options) {
    EnginePool engine_pool(std::array{options.job.engine, resolve_opponent_engine(options)},
                           options.job.worker_count);
    const std::filesystem::path& book_path = options.player.book_paths.path;
    const std::array names = {engine_pool.engine(0).name() + " (" +
                                  (book_path.empty() ? "player" : book_path.stem().string()) + ")",
                              engine_pool.engine(1).name()};
    std::optional<formats::OutputFile> pgn_file;
    if (options.pgn_path) pgn_file.emplace(*options.pgn_path);

    AutoplayResult result;
    const auto record_game = [&](const PlayedGame& played) {
        const book::Outcome outcome = outcome_for(played.side, played.end.result);
        result.match_statistics.add(played.game, played.book_plies[0], outcome);
        if (options.suite) result.pair_statistics.add_game(MatchRules::get_pair_index(played.round), outcome);
        if (pgn_file) pgn_file->write(to_pgn(match, names, played));
    };
    const auto commit_pgn_file = [&] {
        if (pgn_file && result.match_statistics.results().games() > 0) pgn_file->commit();
    };
    // Lives until the file is committed, so that the caller still handles an interrupt then.
    const ProgressCallback progress = options.job.start_progress();
    try {
        result.run_statistics = play_match(engine_pool, match, record_game, progress);
    } catch (const EngineError&) {
        commit_pgn_file();
        throw;
    }
    commit_pgn_file();
    return result;
}

}  // namespace

AutoplayResult run_autoplay(const AutoplayOptions& options) {
    if (options.pgn_path) check_match_file(*options.pgn_path, options);
    const std::uint64_t seed = options.seed ? *options.seed : std::random_device()();
    MatchRules rules = resolve_match_rules(options, seed);
    const AutoplayPlayer& player = options.player;
    const AutoplayPlayer& opponent = options.opponent;
    std::optional<book::Book> player_book = open_player_book(player, options.seed);
    std::optional<book::Book> opponent_book =
        open_player_book(opponent, options.seed.transform(std::bit_not{}));

    std::optional<std::int64_t> nodes = player.nodes;
    if (!nodes && !options.rules.clock) nodes = AutoplayOptions::kDefaultNodes;
    const Match match{
        .players = {Player{player_book ? &*player_book : nullptr, player.learns, nodes, player.elo},
                    Player{opponent_book ? &*opponent_book : nullptr, opponent.learns,
                           opponent.nodes ? opponent.nodes : nodes, opponent.elo}},
        .rules = std::move(rules),
        .seed = seed};
    return play_and_record_match(match, options);
}

}  // namespace bookctl
