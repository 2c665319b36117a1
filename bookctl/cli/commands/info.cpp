#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/get_book_info.hpp"

namespace bookctl {
namespace {

class InfoCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", path_, "The book");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const Json fields = make_fields(get_book_info(path_));
        json_ ? print_json(fields) : print_fields(fields, "");
        return ExitCode::success;
    }

private:
    static Json make_fields(const BookInfo& info) {
        const book::BookStatistics& statistics = info.statistics;
        Json sources = Json::object();
        std::uint64_t placeholder_count = 0;
        for (std::size_t i = 0; i < statistics.moves_by_source.size(); ++i) {
            const auto source = static_cast<book::Source>(i);
            if (is_placeholder(source)) {
                placeholder_count += statistics.moves_by_source[i];
            } else {
                sources[std::string(to_string(source))] = statistics.moves_by_source[i];
            }
        }
        return {{"format", info.format_version},
                {"bytes", info.file_size},
                {"positions", statistics.metadata.position_count},
                {"moves", statistics.metadata.move_count},
                {"sources", sources},
                {"placeholders", placeholder_count},
                {"banned", statistics.banned_move_count},
                {"games", statistics.metadata.game_count},
                {"stored_games", info.stores_games ? statistics.metadata.game_count : 0},
                {"learned_games", statistics.learned_game_count},
                {"comments", statistics.comment_count},
                {"scores", statistics.evaluation_count},
                {"names", statistics.opening_name_count},
                {"starting_positions", statistics.root_count},
                {"mode", to_string(info.settings.mode)},
                {"policy", to_string(info.settings.policy)},
                {"fingerprint", fmt::format("{:08x}", statistics.fingerprint)}};
    }

    /// Prints one field per line. Counts of 0 are omitted, except the move count.
    static void print_fields(const Json& fields, const std::string& label_prefix) {
        for (const auto& [name, value] : fields.items()) {
            std::string label = label_prefix + name;
            std::ranges::replace(label, '_', ' ');
            if (value.is_object()) {
                print_fields(value, "  rated by ");
            } else if (value != 0 || name == "moves") {
                fmt::print("{:20}{}\n", label,
                           value.is_string() ? value.get<std::string>()
                                             : format_integer(value.get<std::uint64_t>()));
            }
        }
    }

    std::filesystem::path path_;
    bool json_ = false;
};

}  // namespace

Subcommand make_info_subcommand() {
    return {"info", "Report a book's size and sources", "info my.book", std::make_unique<InfoCommand>()};
}

}  // namespace bookctl
