#include <ranges>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "formats/io/text.hpp"
#include "operations/edit_moves.hpp"

namespace bookctl {
namespace {

class SetCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book, new or existing");
        registry.add_remaining_arguments("MOVE", assignments_,
                                         "MOVE=RATING: 0 to 7.5, ban, unban, or clear to remove a manual "
                                         "rating; a move alone with --comment",
                                         1);
        position_.declare(registry);
        registry.add_text_option("--comment", "TEXT", "Set the comment of these moves; empty text removes it",
                                 comment_);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        options_.line = position_.parse_game();
        for (const std::string& assignment : assignments_) options_.edits.push_back(parse_edit(assignment));
        options_.command = command_line;
        const EditMovesResult result = edit_moves(options_);
        if (result.created_book) print_created_notice(options_.path);
        json_ ? render_json(result) : render_text(result);
        return ExitCode::success;
    }

private:
    [[nodiscard]] book::ManualEdit parse_edit(const std::string& assignment) const {
        // The last `=` separates the move from the rating, unless it belongs to a promotion: `e8=Q=7`,
        // `e8=Q`.
        const std::size_t separator_index = assignment.rfind('=');
        const bool has_separator = separator_index != std::string::npos;
        const std::string value = has_separator ? book::to_lower(assignment.substr(separator_index + 1)) : "";
        const bool has_rating = has_separator && (value.size() > 2 || value.find_first_of("qrbn") != 0);
        if (!has_rating && !comment_)
            throw_usage_error(book::quote(assignment) + " lacks a rating: write e4=7, e4=ban or e4=clear");

        const std::string move_text = has_rating ? assignment.substr(0, separator_index) : assignment;
        book::ManualEdit edit{.move = parse_move(options_.line.position(), move_text),
                              .clears_rating = value == "clear",
                              .lifts_ban = value == "unban"};
        if (has_rating && !edit.clears_rating && !edit.lifts_ban) edit.rating = book::Rating::parse(value);
        if (comment_) edit.comment = formats::to_utf8(*comment_);
        return edit;
    }

    void render_json(const EditMovesResult& result) const {
        const book::Position& position = options_.line.position();
        Json changes = Json::array();
        for (const auto& [change, rating] : std::views::zip(result.changes, result.ratings)) {
            const auto& [move, before, after] = change;
            changes.push_back({{"san", to_san(position, move)},
                               {"uci", to_uci(position, move)},
                               {"before", to_json(before)},
                               {"after", to_json(after)},
                               {"rating", to_json(rating)}});
        }
        print_json({{"changes", changes}});
    }

    void render_text(const EditMovesResult& result) const {
        for (const auto& [change, rating] : std::views::zip(result.changes, result.ratings)) {
            const auto& [move, before, after] = change;
            fmt::print("{}  {} → {}{}\n", to_numbered_san(options_.line.position(), move),
                       format_rating(before), format_rating(rating),
                       rating == after ? "" : fmt::format(" (base {}, with learning)", format_rating(after)));
        }
    }

    EditMovesOptions options_{.create_if_missing = true};
    std::vector<std::string> assignments_;
    PositionArguments position_;
    std::optional<std::string> comment_;
    bool json_ = false;
};

}  // namespace

Subcommand make_set_subcommand() {
    return {"set", "Rate, ban or comment moves manually", "set my.book --at \"1.e4 c5\" Nf3=7 c3=5 b4=ban",
            std::make_unique<SetCommand>()};
}

}  // namespace bookctl
