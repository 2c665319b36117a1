#include <cstdio>
#include <utility>

#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/prediction_options.hpp"
#include "operations/json/prediction_json.hpp"

namespace bookctl {
namespace {

/// Reads a line that ends in LF, CRLF or CR, without waiting for a byte after it.
class StdinLineReader {
public:
    bool read_line(std::string& line) {
        line.clear();
        for (int byte = 0; (byte = std::getchar()) != EOF;) {
            if (std::exchange(follows_carriage_return_, byte == '\r') && byte == '\n') continue;
            if (byte == '\r' || byte == '\n') return true;
            line += static_cast<char>(byte);
        }
        return !line.empty();
    }

private:
    bool follows_carriage_return_ = false;
};

class SuggestCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("MODEL", model_path_, "A model from `train`");
        position_.declare(registry);
        declare_variant(registry, variant_,
                        "The variant, which selects the notation of castling (by the FEN)");
        declare_player_elos(registry, options_.elos);
        registry.add_number_option("--limit", max_move_count_, 1, INT32_MAX,
                                   "Maximum number of moves (10; all in JSON)");
        registry.add_flag("--batch", is_batch_,
                          "Read lines of moves from stdin, and answer each with a JSON line");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        constexpr std::size_t kDefaultRowCount = 10;
        options_.line = position_.parse_game(variant_);
        options_.max_move_count = max_move_count_.value_or(json_ || is_batch_ ? SIZE_MAX : kDefaultRowCount);
        const prediction::Model model = prediction::Model::load(model_path_);
        print_warnings(get_elo_warnings(model, options_.elos));
        if (is_batch_) return answer_lines(model);
        const Suggestions suggestions = suggest_moves(model, options_);
        if (json_) print_json({{"moves", render_suggestions(suggestions)}});
        if (suggestions.moves.empty()) {
            print_to_stderr("The position has no legal move.\n");
            return ExitCode::no_result;
        }
        if (!json_) print_suggestions(suggestions);
        return ExitCode::success;
    }

private:
    /// Every input line gets one output line, so that a caller can pair them.
    [[nodiscard]] ExitCode answer_lines(const prediction::Model& model) const {
        ExitCode exit_code = ExitCode::success;
        std::uint64_t line_number = 0;
        StdinLineReader reader;
        for (std::string line; reader.read_line(line);) {
            ++line_number;
            SuggestOptions options = options_;
            Json answer;
            try {
                options.line.play_line(line);
                answer["moves"] = render_suggestions(suggest_moves(model, options));
            } catch (const book::Error& error) {
                answer["error"] = error.what();
                print_to_stderr("stdin:{}: {}\n", line_number, error.what());
                exit_code = ExitCode::failure;
            }
            fmt::print("{}\n", to_text(answer));
            std::fflush(stdout);
        }
        return exit_code;
    }

    std::filesystem::path model_path_;
    SuggestOptions options_;
    PositionArguments position_;
    std::optional<book::Variant> variant_;
    std::optional<std::size_t> max_move_count_;
    bool is_batch_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_suggest_subcommand() {
    return {"suggest", "Predict the next move with a network", "suggest my.model --at \"1.e4 c5\" --elo 2000",
            std::make_unique<SuggestCommand>()};
}

}  // namespace bookctl
