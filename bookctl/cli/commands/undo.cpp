#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/undo_change.hpp"

namespace bookctl {
namespace {

/// `undo` and `redo`.
class UndoCommand final : public Command {
public:
    enum class Direction : std::uint8_t { undo, redo };

    explicit UndoCommand(Direction direction) : is_redo_(direction == Direction::redo) {}

    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, book_paths_);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const book::UndoReport report = is_redo_ ? redo_change(book_paths_) : undo_change(book_paths_);
        json_ ? render_json(report) : render_text(report);
        print_warnings(report);
        return has_changed_book(report) ? ExitCode::success : ExitCode::no_result;
    }

private:
    using Status = book::UndoReport::Status;

    static bool has_changed_book(const book::UndoReport& report) {
        return report.status == Status::undone || report.status == Status::redone;
    }

    void render_json(const book::UndoReport& report) const {
        print_json({{is_redo_ ? "redone" : "undone",
                     has_changed_book(report) ? Json(report.log_entry.command) : Json()},
                    {"live_games", report.live_game_count}});
    }

    void render_text(const book::UndoReport& report) const {
        if (has_changed_book(report))
            fmt::print("{}: {}\n", is_redo_ ? "Redone" : "Undone",
                       strip_control_characters(report.log_entry.command));
    }

    static void print_warnings(const book::UndoReport& report) {
        if (report.status == Status::stopped_at_import) {
            print_to_stderr("Nothing to undo: an import cannot be undone ({}).\n",
                            strip_control_characters(report.log_entry.command));
        }
        if (report.status == Status::nothing_to_undo) print_to_stderr("Nothing to undo.\n");
        if (report.status == Status::stopped_at_limit) {
            print_to_stderr("Nothing to undo: later changes have filled the space for undo data ({}).\n",
                            strip_control_characters(report.log_entry.command));
        }
        if (report.status == Status::nothing_to_redo) print_to_stderr("Nothing to redo.\n");
        if (report.live_game_count > 0) {
            print_to_stderr(
                "Kept: {} learned live since. `bookctl forget BOOK --last N` removes such games.\n",
                format_count(report.live_game_count, "game"));
        }
    }

    bool is_redo_;
    BookPaths book_paths_;
    bool json_ = false;
};

}  // namespace

Subcommand make_undo_subcommand() {
    return {"undo", "Undo the latest command that changed a book", "undo my.book",
            std::make_unique<UndoCommand>(UndoCommand::Direction::undo)};
}

Subcommand make_redo_subcommand() {
    return {"redo", "Apply the latest undone command again", "redo my.book",
            std::make_unique<UndoCommand>(UndoCommand::Direction::redo)};
}

}  // namespace bookctl
