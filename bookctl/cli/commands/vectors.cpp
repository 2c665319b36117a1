#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_report.hpp"
#include "cli/prediction_options.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "operations/json/training_json.hpp"

namespace bookctl {
namespace {

class VectorsCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("OUT", options_.target, "The file to write: .epd or .npy");
        input_.declare(registry, options_.inputs, options_.reading);
        registry.add_flag("--force", options_.force, "Replace an existing file");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const TemporaryFileCleanup cleanup({options_.target});
        ProgressBar progress_bar;
        input_.prepare(options_.inputs, options_.reading, progress_bar);
        const ExportVectorsResult result = export_vectors(options_);
        progress_bar.clear();
        input_.print_warnings(result.games);
        if (json_) {
            print_json(to_json(result));
        } else {
            print_game_counts(result.games);
            fmt::print("{}: {}\n", options_.target.string(), format_count(result.position_count, "position"));
        }
        return ExitCode::success;
    }

private:
    ExportVectorsOptions options_;
    TrainingInputArguments input_;
    bool json_ = false;
};

}  // namespace

Subcommand make_vectors_subcommand() {
    return {"vectors", "Export positions and the moves played, for training elsewhere",
            "vectors positions.npy games.pgn --plies 40", std::make_unique<VectorsCommand>()};
}

}  // namespace bookctl
