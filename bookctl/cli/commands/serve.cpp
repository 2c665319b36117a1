#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "cli/temporary_file_cleanup.hpp"

namespace bookctl {
namespace {

class ServeCommand final : public Command {
public:
    explicit ServeCommand(ServerFunction& run_server) : run_server_(&run_server) {}

    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, options_.book_paths);
        registry.add_number_option(
            "--port", options_.port, 0, 65'535,
            fmt::format("The port on 127.0.0.1, or 0 for any ({} if it is free)", kDefaultPort));
        registry.add_flag("--read-only", options_.read_only, "Reject edits");
        registry.add_flag("--create", options_.create_if_missing,
                          "Start an empty book if BOOK does not exist");
        registry.add_exclusion("--create", "--read-only");
        registry.add_text_option("--against", "BOOK", "List the coverage gaps against this book's games",
                                 options_.reference_path);
        declare_model(registry, options_.model,
                      "Show this model's predictions, and offer it as the drill's opponent");
        declare_selection(registry, options_.settings);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const std::filesystem::path& path = options_.book_paths.path;
        if (std::error_code error;
            !options_.create_if_missing && !std::filesystem::exists(path, error) && !error) {
            throw book::Error(
                book::ErrorCode::not_found,
                fmt::format("the book {} does not exist; --create starts an empty one", path.string()));
        }
        const TemporaryFileCleanup cleanup({path});  // For the spool file of an upload.
        run_server_(options_, [this](const ServerInfo& server) {
            fmt::print("{}\n", server.url);
            std::fflush(stdout);
            print_to_stderr("Serving {}{}. Ctrl-C stops.\n", options_.book_paths.path.string(),
                            server.read_only ? " read-only" : "");
            if (server.redirect_path) {
                print_to_stderr("Keep the URL private. To start a browser from a shell, open {}\n",
                                server.redirect_path->string());
            }
            for (const std::string& warning : server.warnings) print_to_stderr("warning: {}\n", warning);
        });
        return ExitCode::success;
    }

private:
    ServerFunction* run_server_;
    ServeOptions options_;
};

}  // namespace

Subcommand make_serve_subcommand(ServerFunction& run_server) {
    return {"serve", "View and edit a book in a browser", "serve my.book",
            std::make_unique<ServeCommand>(run_server)};
}

}  // namespace bookctl
