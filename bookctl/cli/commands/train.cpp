#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_report.hpp"
#include "cli/prediction_options.hpp"
#include "operations/json/training_json.hpp"
#include "platform/signals.hpp"

namespace bookctl {
namespace {

class TrainCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        prediction::TrainingSettings& settings = options_.settings;
        registry.add_path_argument("MODEL", options_.path, "The model file to write");
        input_.declare(registry, options_.inputs, options_.reading);
        registry.add_number_option("--time", settings.max_seconds, 1, 1'000'000'000,
                                   "Train for at most this many seconds");
        registry.add_number_option(
            "--positions", settings.max_position_count, 1, INT64_MAX,
            fmt::format("Train on at most this many positions ({} epochs)", prediction::kDefaultEpochCount));
        registry.add_number_option("--seed", settings.seed, 0, INT64_MAX, "Random seed (0)");
        registry.add_choice_option("--design", settings.design, prediction::kDesignNames,
                                   "The architecture of the network (features)");
        registry.add_number_option("--checkpoint", options_.checkpoint_seconds, 1, 1'000'000,
                                   "Seconds between checkpoints (60)");
        registry.add_flag("--resume", options_.resume, "Continue from MODEL.checkpoint, with its settings");
        registry.add_flag("--force", options_.force, "Replace an existing file and its checkpoint");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        ProgressBar progress_bar;
        input_.prepare(options_.inputs, options_.reading, progress_bar);
        // Until the first step there is nothing to save, so a signal terminates the process.
        std::optional<platform::InterruptFlag> interrupt_flag;
        options_.on_step = [&](const prediction::TrainingReport& report) {
            constexpr std::uint64_t kResolution = 100'000;
            if (!interrupt_flag) interrupt_flag.emplace(nullptr, nullptr);
            progress_bar.update("training", static_cast<std::uint64_t>(report.progress * kResolution),
                                kResolution, report.position_count - initial_position_count_.value_or(0),
                                "positions");
            if (!initial_position_count_) initial_position_count_ = report.position_count;
            return !interrupt_flag->is_set();
        };
        options_.on_checkpoint = [&](const prediction::TrainingReport& report) {
            progress_bar.clear();
            print_to_stderr("Checkpoint at {:.0f}%: {}\n", 100 * report.progress,
                            format_accuracy(report.validation));
        };
        const TrainModelResult result = train_model(options_);
        progress_bar.clear();
        input_.print_warnings(result.games);
        if (!result.is_complete()) {
            throw book::Error(book::ErrorCode::interrupted,
                              fmt::format("interrupted; repeat the command with --resume to continue from {}",
                                          get_checkpoint_path(options_.path).string()));
        }
        json_ ? print_json(to_json(result)) : render_text(result);
        return ExitCode::success;
    }

private:
    static std::string format_accuracy(const prediction::Accuracy& accuracy) {
        return fmt::format("validation loss {:.3f}, top-1 accuracy {:.1f}%, top-3 {:.1f}%", accuracy.loss,
                           100 * accuracy.top_1, 100 * accuracy.top_3);
    }

    void render_text(const TrainModelResult& result) const {
        const auto& [games, report, elo_range, parameter_count] = result;
        print_game_counts(games);
        fmt::print(
            "{}: trained on {} in {:.1f} s{}\n", options_.path.string(),
            format_count(report.position_count, "position"), report.seconds,
            elo_range.is_empty() ? "" : fmt::format(", for Elo {} to {}", elo_range.min, elo_range.max));
        fmt::print("{}: {}\n", format_count(report.validation_game_count, "held-out game"),
                   format_accuracy(report.validation));
    }

    TrainModelOptions options_;
    TrainingInputArguments input_;
    std::optional<std::uint64_t> initial_position_count_;
    bool json_ = false;
};

}  // namespace

Subcommand make_train_subcommand() {
    return {"train", "Train a move-prediction network on games", "train my.model games.pgn --time 600",
            std::make_unique<TrainCommand>()};
}

}  // namespace bookctl
