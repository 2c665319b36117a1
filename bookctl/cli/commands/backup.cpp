#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "operations/back_up_book.hpp"

namespace bookctl {
namespace {

class BackupCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book");
        registry.add_path_argument("OUT", options_.target, "The copy");
        registry.add_flag("--force", options_.force, "Overwrite OUT");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const TemporaryFileCleanup cleanup({options_.target});
        const BackupResult result = back_up_book(options_);
        if (json_) {
            print_json({{"file", options_.target.string()}, {"bytes", result.byte_count}});
        } else {
            fmt::print("{}: {} copied and verified\n", options_.target.string(),
                       format_count(result.byte_count, "byte"));
        }
        return ExitCode::success;
    }

private:
    BackupOptions options_;
    bool json_ = false;
};

}  // namespace

Subcommand make_backup_subcommand() {
    return {"backup", "Write a consistent copy of a book, even while it is in use",
            "backup my.book saved.book", std::make_unique<BackupCommand>()};
}

}  // namespace bookctl
