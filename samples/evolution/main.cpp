// Evolves the sample engine's evaluator by self-play, and measures evaluators against each other.

#include <algorithm>
#include <exception>
#include <filesystem>
#include <format>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "checkpoint.hpp"
#include "command_line.hpp"
#include "evolution.hpp"
#include "match.hpp"
#include "openings.hpp"

namespace sample {
namespace {

constexpr std::string_view kUsage = R"(usage:
  sample_evolve run BOOK DIRECTORY [--generations N] [--population N] [--growth N] [--nodes N] [--plot-interval N]
  sample_evolve match BOOK EVALUATOR EVALUATOR [--pairs N] [--nodes N | --microseconds N]
  sample_evolve time-rules BOOK EVALUATOR [--pairs N] [--nodes N]
Each command also takes --seed N and --threads N. `run` resumes the checkpoint in DIRECTORY, if there is one.
EVALUATOR is evolved, hand-written, material, or the DIRECTORY of a run. The suffix :no-networks disables the
networks of evolved or of a DIRECTORY.
)";

constexpr int kDefaultGenerationCount = 154;
constexpr int kDefaultPairCount = 500;
constexpr int kDefaultMatchNodes = 2000;
constexpr int kMaxFlagValue = 1'000'000'000;

int take_thread_count(CommandLine& command_line) {
    return command_line.take_integer("--threads", 1, 1024)
        .value_or(std::max(1, static_cast<int>(std::thread::hardware_concurrency())));
}

int compute_openings_checksum(const std::vector<book::Position>& openings) {
    std::string keys;
    for (const book::Position& opening : openings) keys += std::to_string(opening.key());
    return compute_checksum(keys);
}

/// Returns the checkpoint in `output_directory`, which must agree with the flags and `openings`, or else
/// generation 0.
Evolution open_evolution(CommandLine& command_line, const std::filesystem::path& output_directory,
                         const std::vector<book::Position>& openings) {
    const std::filesystem::path path = get_checkpoint_path(output_directory);
    const int openings_checksum = compute_openings_checksum(openings);
    if (!std::filesystem::exists(path)) {
        EvolutionSettings settings{.openings_checksum = openings_checksum};
        for (const auto& [flag, member, min, max] : kSettingFields)
            settings.*member = command_line.take_integer(flag, min, max).value_or(settings.*member);
        return start_evolution(settings);
    }
    Evolution evolution = read_checkpoint(path);
    if (evolution.settings.openings_checksum != openings_checksum)
        throw book::Error(book::ErrorCode::invalid_argument,
                          path.string() + ": the run used a book with other openings");
    for (const auto& [flag, member, min, max] : kSettingFields) {
        const int saved = evolution.settings.*member;
        if (const int requested = command_line.take_integer(flag, min, max).value_or(saved);
            requested != saved) {
            throw book::Error(
                book::ErrorCode::invalid_argument,
                std::format("{}: the run used {} {}, got {}", path.string(), flag, saved, requested));
        }
    }
    return evolution;
}

void run_evolution(CommandLine& command_line, const std::string& book_path,
                   const std::string& output_directory) {
    const int generation_count =
        command_line.take_integer("--generations", 0, kMaxGenerationCount).value_or(kDefaultGenerationCount);
    const int thread_count = take_thread_count(command_line);
    const std::vector<book::Position> openings = read_openings(book_path).training;
    Evolution evolution = open_evolution(command_line, output_directory, openings);
    command_line.reject_unknown_flags();
    if (evolution.generation > generation_count) {
        throw book::Error(book::ErrorCode::invalid_argument,
                          std::format("{}: the run is at generation {}, past --generations {}",
                                      output_directory, evolution.generation, generation_count));
    }
    const auto record_progress = [&] {
        const ProgressPoint point = measure_progress(evolution, openings, thread_count);
        evolution.progress.push_back(point);
        std::cout << std::format("generation {}: {:+} Elo against {}, {:+} against {}\n", point.generation,
                                 point.elo[0], kReferenceNames[0], point.elo[1], kReferenceNames[1])
                  << std::flush;
    };
    if (evolution.progress.empty()) record_progress();
    write_output_files(evolution, output_directory);
    while (evolution.generation < generation_count) {
        run_generation(evolution, openings, thread_count);
        if (evolution.generation % evolution.settings.plot_interval == 0) record_progress();
        write_output_files(evolution, output_directory);
    }
    std::cout << std::format("{}: generation {}\n", output_directory, evolution.generation);
}

Evaluator load_evaluator(std::string_view name) {
    if (std::ranges::contains(kEvaluatorNames, name)) return make_evaluator(name);
    constexpr std::string_view kSuffix = ":no-networks";
    const bool disables_networks = name.ends_with(kSuffix);
    if (disables_networks) name.remove_suffix(kSuffix.size());
    Weights weights = name == "evolved" ? get_evolved_weights()
                                        : round_to_weights(read_checkpoint(get_checkpoint_path(name)).parent);
    if (disables_networks) std::fill(weights.begin() + get_output_index(0, 0), weights.end(), 0);
    return EvolvedEvaluator(weights);
}

/// Plays from the held-out openings, and prints the result of `first`.
void run_match(CommandLine& command_line, const std::string& book_path, const Player& first,
               const Player& second, const std::string& title) {
    const MatchOptions options{
        .pair_count = command_line.take_integer("--pairs", 1, 1'000'000).value_or(kDefaultPairCount),
        .seed = command_line.take_integer("--seed", 0, kMaxFlagValue).value_or(1),
        .thread_count = take_thread_count(command_line)};
    command_line.reject_unknown_flags();
    const std::vector<Score> scores = play_match(read_openings(book_path).held_out, first, second, options);
    const Score total = sum_scores(scores);
    const EloEstimate estimate = estimate_elo(scores);
    std::cout << std::format("{}: +{} -{} ={}\n{:+.0f} Elo, 95% interval {:+.0f} to {:+.0f}\n", title,
                             total.win_count, total.loss_count, total.draw_count, estimate.elo,
                             estimate.lower, estimate.upper);
}

void compare_evaluators(CommandLine& command_line, const std::string& book_path,
                        const std::string& first_name, const std::string& second_name) {
    const std::optional<int> nodes = command_line.take_integer("--nodes", 1, kMaxFlagValue);
    const std::optional<int> microseconds = command_line.take_integer("--microseconds", 1, kMaxFlagValue);
    if (nodes && microseconds)
        throw book::Error(book::ErrorCode::invalid_argument, "--nodes excludes --microseconds");
    const int budget = microseconds.value_or(nodes.value_or(kDefaultMatchNodes));
    const TimeControl time_control = microseconds ? TimeControl::cpu_time : TimeControl::nodes;
    const Evaluator first = load_evaluator(first_name);
    const Evaluator second = load_evaluator(second_name);
    run_match(command_line, book_path, {&first, budget, time_control}, {&second, budget, time_control},
              first_name + " against " + second_name);
}

void compare_time_controls(CommandLine& command_line, const std::string& book_path, const std::string& name) {
    const int nodes = command_line.take_integer("--nodes", 1, kMaxFlagValue).value_or(kDefaultMatchNodes);
    const Evaluator evaluator = load_evaluator(name);
    run_match(command_line, book_path, {&evaluator, nodes, TimeControl::time_rules},
              {&evaluator, nodes, TimeControl::constant_time}, "time rules against constant time");
}

/// Returns false if the operands name no command.
bool run_command(CommandLine command_line) {
    const std::vector<std::string>& operands = command_line.get_operands();
    if (operands.size() == 3 && operands[0] == "run")
        run_evolution(command_line, operands[1], operands[2]);
    else if (operands.size() == 4 && operands[0] == "match")
        compare_evaluators(command_line, operands[1], operands[2], operands[3]);
    else if (operands.size() == 3 && operands[0] == "time-rules")
        compare_time_controls(command_line, operands[1], operands[2]);
    else
        return false;
    return true;
}

}  // namespace
}  // namespace sample

int main(int argc, char** argv) {
    try {
        if (sample::run_command(sample::CommandLine({argv + 1, argv + argc}))) return 0;
        std::cerr << sample::kUsage;
        return 2;
    } catch (const std::exception& error) {
        std::cerr << "sample_evolve: " << error.what() << '\n';
        return 1;
    }
}
