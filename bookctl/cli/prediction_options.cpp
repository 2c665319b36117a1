#include "cli/prediction_options.hpp"

#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/import_options.hpp"
#include "cli/import_report.hpp"
#include "cli/text_options.hpp"

namespace bookctl {

void declare_player_elos(OptionRegistry& registry, prediction::PlayerElos& elos) {
    registry.add_number_option("--elo", elos.own, 1, prediction::EloRange::kMaxElo,
                               "The Elo of the player to imitate (the median of the model's games)");
    registry.add_number_option("--opponent-elo", elos.opponent, 1, prediction::EloRange::kMaxElo,
                               "The Elo of that player's opponent (same as --elo)");
}

void TrainingInputArguments::declare(OptionRegistry& registry, formats::InputList& inputs,
                                     formats::ImportOptions& reading) {
    registry.add_remaining_arguments("FILE", inputs, "PGN files, as for import", 1);
    registry.add_number_option("--plies", reading.plies, 1, book::ImportedGame::kMaxPlies,
                               "Maximum plies to use from each game (all)");
    declare_game_selection(registry, reading, diagnostics_);
    declare_keep_duplicates(registry, reading);
    declare_import_threads(registry, reading);
    declare_text_options(registry, text_options_);
}

void TrainingInputArguments::prepare(formats::InputList& inputs, formats::ImportOptions& reading,
                                     ProgressBar& progress_bar) {
    inputs.set_text_options(text_options_);
    reading.on_diagnostic = diagnostics_.make_handler("game skipped", &progress_bar);
    reading.on_progress = make_import_progress_callback(progress_bar);
}

void TrainingInputArguments::print_warnings(const formats::GameCounts& games) const {
    diagnostics_.print_omitted_count();
    print_tag_warnings(games);
}

void print_suggestions(const Suggestions& suggestions) {
    constexpr int kBarWidth = 16;
    std::vector<std::vector<std::string>> rows = {{"Move", "Predicted", ""}};
    for (const auto& [move, probability] : suggestions.moves) {
        rows.push_back({to_san(suggestions.position, move), format_probability(probability),
                        format_bar(probability / suggestions.moves.front().probability, kBarWidth)});
    }
    print_table(rows, "<><");
}

}  // namespace bookctl
