#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "cli/text_options.hpp"
#include "operations/import_names.hpp"

namespace bookctl {
namespace {

class NamesCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book");
        registry.add_remaining_arguments("FILE", options_.inputs,
                                         "pgn-extract's eco.pgn, or Lichess's a.tsv to e.tsv", 1);
        registry.add_flag("--all-faults", diagnostics_.print_all, "List every skipped name");
        declare_variant(registry, options_.variant, "Only games of this variant");
        declare_text_options(registry, text_options_);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        options_.inputs.set_text_options(text_options_);
        options_.command = command_line;
        options_.on_diagnostic = diagnostics_.make_handler("name skipped");
        const ImportNamesResult result = import_names(options_);
        diagnostics_.print_omitted_count();
        json_ ? print_json({{"names", result.named_position_count}, {"skipped", diagnostics_.count()}})
              : fmt::print("{}\n", result.summary);
        return ExitCode::success;
    }

private:
    ImportNamesOptions options_;
    formats::TextOptions text_options_;
    DiagnosticPrinter diagnostics_;
    bool json_ = false;
};

}  // namespace

Subcommand make_names_subcommand() {
    return {"names", "Import opening names and ECO codes", "names my.book /usr/share/pgn-extract/eco.pgn",
            std::make_unique<NamesCommand>()};
}

}  // namespace bookctl
