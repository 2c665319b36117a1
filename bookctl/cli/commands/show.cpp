#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_report.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "cli/prediction_options.hpp"
#include "cli/root_hint.hpp"
#include "editing/nag.hpp"
#include "formats/pgn/comments.hpp"
#include "operations/json/position_json.hpp"

namespace bookctl {
namespace {

class ShowCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, book_paths_);
        position_.declare(registry);
        declare_selection(registry, options_.settings);
        registry.add_flag("--counts", options_.count_reachable_positions,
                          "Count the positions reachable after each move; this reads the whole book");
        declare_filter(registry, options_.games.filter);
        declare_model(registry, model_, "Where no book move qualifies, list this model's predictions");
        declare_memory_limit(registry, options_.memory);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        options_.line = position_.parse_game(options_.games.filter.variant);
        book::LayeredBook layered_book = options_.count_reachable_positions
                                             ? open_layered_book(book_paths_)
                                             : open_layers_for_probing(book_paths_);
        print_archive_member(layered_book, book_paths_.path);
        const std::unique_ptr<const MoveSource> model = open_model(model_);
        options_.model = model.get();
        const ShowResult result = show_position(layered_book, options_);
        print_warnings(result.warnings);
        json_ ? print_json(to_json(result)) : render_text(result);
        if (!result.moves.empty()) return ExitCode::success;
        print_to_stderr("The book has no move here{}.\n",
                        options_.games.filter.accepts_all_games() ? "" : " in the matching games");
        print_root_hint(book_paths_, options_.line);
        return ExitCode::no_result;
    }

private:
    static void render_text(const ShowResult& result) {
        print_board(result);
        print_position_annotation(result.annotation);
        if (!result.moves.empty()) print_moves(result);
        if (!result.predictions || result.predictions->moves.empty()) return;
        fmt::print("{}Predictions of the model, not book moves:\n", result.moves.empty() ? "" : "\n");
        print_suggestions(*result.predictions);
    }

    static void print_moves(const ShowResult& result) {
        std::vector<std::vector<std::string>> rows = {
            {"Move", "Marks", "Chance", "", "Rating", "Base", "Source", "Learning", "Games", "Score", "Elo",
             "Performance", "Last", "Engine", "Positions", "Exclusive", "Arrows", "Chapter", "Comment"}};
        for (const MoveDetails& details : result.moves) rows.push_back(format_row(result, details));
        print_table(rows, "<<><<<<<>>>>>>>><<<");
        if (!result.lower_layer_name.empty())
            fmt::print("\nThese moves come from {}.\n", result.lower_layer_name);
    }

    static void print_position_annotation(const book::Annotation& annotation) {
        constexpr std::size_t kMaxCommentSize = 600;
        if (!annotation.shapes.empty())
            fmt::print("Arrows and highlights: {}\n\n", format_shapes(annotation));
        if (annotation.text.empty()) return;
        const std::string text = annotation.text.substr(0, annotation.text.find(' ', kMaxCommentSize));
        fmt::print("{}{}\n\n", strip_control_characters(text),
                   text.size() < annotation.text.size() ? " ... (--json has the whole comment)" : "");
    }

    static std::string format_shapes(const book::Annotation& annotation) {
        std::string text;
        for (const book::BoardShape& shape : annotation.shapes)
            (text += text.empty() ? "" : " ") += formats::format_shape(shape);
        return text;
    }

    static std::string format_chapters(const book::Annotation& annotation) {
        if (annotation.chapters.empty()) return {};
        const std::size_t other_count = annotation.chapters.size() - 1;
        return strip_control_characters(annotation.chapters.front()) +
               (other_count == 0 ? "" : fmt::format(" (+{})", other_count));
    }

    static void print_board(const ShowResult& result) {
        const book::Position& position = result.line.position();
        std::vector<std::string> captions = {
            format_opening(result.opening), result.line.to_san(), position.fen(),
            "key " + to_hex(position.key()),
            fmt::format("mode {}, policy {}", to_string(result.settings.mode),
                        to_string(result.settings.policy))};
        std::erase(captions, "");
        captions.resize(8);
        for (int rank = 7; rank >= 0; --rank) {
            fmt::print("{} ", rank + 1);
            for (int file = 0; file < 8; ++file)
                fmt::print(" {}", position.letter_on(book::square_at(file, rank)));
            const std::string& caption = captions[static_cast<std::size_t>(7 - rank)];
            fmt::print("{}\n", caption.empty() ? "" : "    " + caption);
        }
        fmt::print("   a b c d e f g h    {} to move\n\n",
                   position.side_to_move() == book::Color::white ? "White" : "Black");
    }

    static std::string format_exclusion_reason(book::Bar reason, const book::ResolvedSettings& settings) {
        if (reason == book::Bar::ban) return "banned";
        if (reason != book::Bar::minimum) return std::string(to_string(reason));
        if (settings.policy == book::Policy::cycle) return "base under minimum 4";
        return (settings.policy == book::Policy::rating ? "under minimum " : "base under minimum ") +
               to_string(settings.min_rating);
    }

    static std::vector<std::string> format_row(const ShowResult& result, const MoveDetails& details) {
        constexpr int kBarWidth = 16;
        const auto& [move, annotation, evaluation, reachability, statistics] = details;
        const book::Counts& learned = move.learned;
        const auto game_count = static_cast<double>(move.counts.games());
        return {to_san(result.line.position(), move.move),
                book::format_nags(annotation.nags),
                format_probability(move.chance),
                move.chance > 0 ? format_bar(move.chance / result.moves.front().book_move.chance, kBarWidth)
                                : format_exclusion_reason(move.bar, result.settings),
                to_string(move.rating),
                to_string(move.base),
                is_placeholder(move.source) ? "placeholder" : std::string(to_string(move.source)),
                learned.games() == 0 ? ""
                                     : fmt::format("{:+} (+{} ={} -{})", details.get_rating_delta(),
                                                   learned.wins(), learned.draws(), learned.losses()),
                game_count == 0 ? "" : format_integer(move.counts.games()),
                game_count == 0 ? ""
                                : fmt::format("{:.0f}%", 50 * static_cast<double>(move.counts.half_points()) /
                                                             game_count),
                format_optional(statistics.average_elo),
                format_optional(statistics.performance),
                format_optional(statistics.last_year),
                evaluation ? format_centipawns(evaluation->centipawns) : "",
                reachability ? format_integer(reachability->reachable_count) : "",
                reachability ? format_integer(reachability->exclusive_count) : "",
                format_shapes(annotation),
                format_chapters(annotation),
                strip_control_characters(annotation.text)};
    }

    BookPaths book_paths_;
    PositionArguments position_;
    ShowOptions options_;
    ModelOptions model_;
    bool json_ = false;
};

}  // namespace

Subcommand make_show_subcommand() {
    return {"show", "List the moves of a position", "show my.book --at \"1.e4 c5\"",
            std::make_unique<ShowCommand>()};
}

}  // namespace bookctl
