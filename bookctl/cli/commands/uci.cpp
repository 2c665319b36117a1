#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/engine_options.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "operations/serve_uci.hpp"
#include "operations/text_format.hpp"
#include "platform/signals.hpp"
#include "platform/terminal.hpp"

namespace bookctl {
namespace {

class UciCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_option("--book", "BOOK", "The book; with --under, it is created if it is missing",
                            [this](const std::string& value) { options_.book = value; });
        registry.add_repeatable_option(
            "--under", "BOOK", "A lower layer (repeatable)",
            [this](const std::string& value) { options_.lower_layer_paths.emplace_back(value); });
        declare_engine_spec(registry, options_.engine);
        declare_model(registry, model_,
                      "Play this model's moves after the book; without --engine, whole games");
        registry.add_number_option("--model-plies", options_.model.plies, 0, ProxyModelOptions::kMaxPlies,
                                   "Plies after the book in which the model plays before the engine (4)");
        registry.add_option("--model-temperature", "T",
                            "0 plays the likeliest move, 1 the predicted distribution (0.5)",
                            [this](const std::string& value) {
                                options_.model.temperature = ProxyModelOptions::parse_temperature(value);
                            });
        registry.add_option("--patience", "SECONDS", "Timeout for an engine response (30)",
                            [this](const std::string& value) {
                                options_.engine.timeout =
                                    std::chrono::seconds(OptionRegistry::parse_number(value, 1, 86'400));
                            });
        registry.add_text_option("--name", "NAME", "The engine name to report to the GUI", options_.name);
        declare_selection(registry, options_.settings);
        registry.add_number_option("--depth", options_.settings.depth, 0, book::ImportedGame::kMaxPlies,
                                   "Leave the book after this many plies");
        declare_seed(registry, options_.seed);
        registry.add_flag("--no-learning", no_learning_, "Never change the book");
        registry.add_number_option("--elo", options_.elo, 0, UciProxyOptions::kMaxElo,
                                   "The engine's Elo, for learning from the difference to UCI_Opponent");
        registry.add_flag("--time-budget", options_.time_budget,
                          "Set each move's time by the rules of Blondie25");
        registry.add_number_option(
            "--time-margin", options_.time_margin, 0, UciProxyOptions::kMaxTimeMargin,
            "Milliseconds of overhead per move to reserve (50; less on a short clock)");
        registry.add_text_option("--launcher", "FILE", "Write a script that runs this command, and exit",
                                 launcher_path_);
        for (const char* name : {"--model-plies", "--model-temperature"})
            registry.add_requirement(name, "--model");
        registry.add_requirement("--model-plies", "--engine");
    }

    ExitCode run(const std::string& /*command_line*/) override {
        if (model_.path.empty() || !options_.engine.options.empty()) require_engine(options_.engine);
        options_.model.path = model_.path;
        options_.model.elo = model_.elo;
        options_.learning = !no_learning_;
        if (launcher_path_) {
            create_uci_launcher(*launcher_path_, options_);
            fmt::print("Wrote {}; add it to the GUI as a UCI engine\n",
                       strip_control_characters(*launcher_path_));
        } else {
            // GUIs send a signal after `quit`. It must not prevent the learned games from being stored.
            serve_uci(options_, {.input_descriptor = platform::kStandardInput,
                                 .output_descriptor = platform::kStandardOutput,
                                 .on_shutdown = platform::ignore_interrupt_signals});
        }
        return ExitCode::success;
    }

private:
    UciProxyOptions options_;
    ModelOptions model_;
    bool no_learning_ = false;
    std::optional<std::string> launcher_path_;
};

}  // namespace

Subcommand make_uci_subcommand() {
    return {"uci", "Run a UCI proxy that adds a book to any engine", "uci --book my.book --engine stockfish",
            std::make_unique<UciCommand>()};
}

}  // namespace bookctl
