#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/configure_book.hpp"

namespace bookctl {
namespace {

class ConfigCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book");
        registry.add_remaining_arguments("SETTING", options_.assignments,
                                         "mode=M or policy=P; the value default removes the setting", 0);
        for (const std::string name : {"mode", "policy"}) {
            registry.add_option("--" + name, "NAME", fmt::format("Equivalent to {}=NAME", name),
                                [this, name](const std::string& value) {
                                    option_assignments_.push_back(fmt::format("{}={}", name, value));
                                });
        }
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        options_.assignments.append_range(option_assignments_);
        options_.command = command_line;
        const book::ResolvedSettings settings = configure_book(options_);
        json_ ? render_json(settings) : render_text(settings);
        return ExitCode::success;
    }

private:
    static void render_json(const book::ResolvedSettings& settings) {
        print_json({{"mode", to_string(settings.mode)}, {"policy", to_string(settings.policy)}});
    }

    static void render_text(const book::ResolvedSettings& settings) {
        fmt::print("mode={}\npolicy={}\n", to_string(settings.mode), to_string(settings.policy));
    }

    ConfigureOptions options_;
    std::vector<std::string> option_assignments_;
    bool json_ = false;
};

}  // namespace

Subcommand make_config_subcommand() {
    return {"config", "Show or store a book's default mode and policy",
            "config my.book mode=normal policy=cycle", std::make_unique<ConfigCommand>()};
}

}  // namespace bookctl
