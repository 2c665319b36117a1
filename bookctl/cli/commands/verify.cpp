#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "operations/verify_book.hpp"

namespace bookctl {
namespace {

class VerifyCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book");
        registry.add_text_option("--salvage", "OUT", "Copy all intact records into this new book",
                                 options_.salvage_path);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        options_.command = command_line;
        if (!json_)
            options_.on_verified = [this](std::span<const std::string> errors) { print_errors(errors); };
        std::optional<TemporaryFileCleanup> cleanup;
        if (options_.salvage_path) cleanup.emplace(std::vector{*options_.salvage_path});
        const VerifyResult result = verify_book(options_);
        json_ ? render_json(result) : render_text(result);
        return result.errors.empty() ? ExitCode::success : ExitCode::no_result;
    }

private:
    static std::string get_table_name(book::Table table) { return std::string(get_table_info(table).name); }

    void print_errors(std::span<const std::string> errors) const {
        for (const std::string& error : errors) fmt::print("{}\n", strip_control_characters(error));
        fmt::print("{}: {}\n", options_.path.string(),
                   errors.empty() ? "ok" : format_count(errors.size(), "error"));
    }

    static void render_json(const VerifyResult& result) {
        Json json = {{"ok", result.errors.empty()}, {"faults", result.errors}};
        for (const auto& [table, record_count, lost_fraction] : result.salvaged_tables)
            json["salvaged"][get_table_name(table)] = {{"records", record_count}, {"lost", lost_fraction}};
        print_json(json);
    }

    static std::string format_loss(const book::TableSalvageResult& result) {
        const auto& [table, record_count, lost_fraction] = result;
        if (lost_fraction == 0) return "none";
        if (record_count == 0) return "all, if it had any";
        // With sequential keys, the lost fraction of the key space does not estimate the number of records.
        if (get_table_info(table).key_kind == book::KeyKind::sequence || lost_fraction < 0.001) return "some";
        return fmt::format("about {:.1f}%", 100 * lost_fraction);
    }

    /// `on_verified` has already printed the errors.
    void render_text(const VerifyResult& result) const {
        if (!options_.salvage_path) return;
        std::vector<std::vector<std::string>> rows = {{"Table", "Records", "Lost"}};
        bool lost_delta_records = false;
        for (const book::TableSalvageResult& salvaged : result.salvaged_tables) {
            if (salvaged.record_count == 0 && salvaged.lost_key_fraction == 0) continue;
            rows.push_back({get_table_name(salvaged.table), format_integer(salvaged.record_count),
                            format_loss(salvaged)});
            lost_delta_records |= salvaged.table == book::Table::delta && salvaged.lost_key_fraction > 0;
        }
        fmt::print("Salvaged into {}:\n", options_.salvage_path->string());
        print_table(rows, "<><");
        if (lost_delta_records)
            fmt::print("Some positions may lack the games of the latest small imports.\n");
    }

    VerifyOptions options_;
    bool json_ = false;
};

}  // namespace

Subcommand make_verify_subcommand() {
    return {"verify", "Check a book's integrity, and salvage a corrupt one",
            "verify my.book --salvage saved.book", std::make_unique<VerifyCommand>()};
}

}  // namespace bookctl
