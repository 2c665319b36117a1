#include "binding/operation_options.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <climits>

#include <utility>
#include "book/chess/notation.hpp"
#include "book/chess/words.hpp"
#include "formats/io/decoding_source.hpp"
#include "operations/choice_parsing.hpp"
#include "operations/date_parsing.hpp"

namespace binding {
namespace {

using bookctl::parse_choice;
using Path = std::filesystem::path;
using TextList = std::vector<std::string>;
using TextPairs = std::vector<std::pair<std::string, std::string>>;

[[noreturn]] void throw_argument_error(const std::string& message) {
    throw book::Error(book::ErrorCode::invalid_argument, message);
}

formats::TextOptions read_text_options(const KeywordArguments& arguments) {
    formats::TextOptions text_options;
    if (const auto encoding = arguments.get_text("encoding")) {
        formats::check_encoding(*encoding);
        text_options.encoding = *encoding;
    }
    if (const auto language = arguments.get_text("piece_letters"))
        text_options.piece_letters = book::PieceLetters::parse(*language);
    return text_options;
}

formats::InputList read_inputs(const KeywordArguments& arguments) {
    formats::InputList inputs = arguments.get<std::vector<Path>>("files");
    inputs.set_text_options(read_text_options(arguments));
    return inputs;
}

formats::GameFilter read_filter(const KeywordArguments& arguments) {
    formats::GameFilter filter;
    arguments.read_integer("min_elo", filter.min_elo, 0, INT_MAX);
    arguments.read_integer("max_elo", filter.max_elo, 0, INT_MAX);
    arguments.read_integer("min_length", filter.min_length, 0, INT_MAX);
    arguments.read_integer("max_length", filter.max_length, 0, INT_MAX);
    if (const auto date = arguments.get_text("since")) filter.since = bookctl::parse_date(*date).first;
    if (const auto date = arguments.get_text("until")) filter.until = bookctl::parse_date(*date).last;
    if (const auto side = arguments.get_side("side")) filter.sides = formats::to_color_mask(*side);
    filter.variant = arguments.get_text("variant").transform(book::parse_variant);
    for (const std::string& name : arguments.get<TextList>("player")) filter.players.emplace_back(name);
    for (const std::string& text : arguments.get<TextList>("time_control"))
        filter.add_time_control(text,
                                [&] { return parse_choice("time_control", text, formats::kSpeedNames); });
    for (const std::string& text : arguments.get<TextList>("termination")) {
        filter.terminations.push_back(
            static_cast<formats::Termination>(parse_choice("termination", text, formats::kTerminationNames)));
    }
    return filter;
}

/// Reads the arguments that select and parse the games of `files`.
void read_game_options(const KeywordArguments& arguments, formats::ImportOptions& options) {
    arguments.read_integer("plies", options.plies, 1, book::ImportedGame::kMaxPlies);
    arguments.read_integer("threads", options.threads, 1, INT_MAX);
    options.keep_duplicates = arguments.get_flag("keep_duplicates");
    options.strict = arguments.get_flag("strict");
    options.filter = read_filter(arguments);
}

bookctl::SuiteOptions read_suite_options(const KeywordArguments& arguments) {
    bookctl::SuiteOptions suite;
    arguments.read_integer("count", suite.line_count, 1, 10'000'000);
    arguments.read_integer("plies", suite.plies, 1, book::ImportedGame::kMaxPlies);
    arguments.read_integer("seed", suite.seed, 0, INT64_MAX);
    auto& window = suite.window;
    arguments.read_integer("min_score", window.min_score, INT_MIN, INT_MAX);
    arguments.read_integer("max_score", window.max_score, window.min_score.value_or(INT_MIN), INT_MAX);
    arguments.read_integer("min_advantage", window.min_advantage, 0, INT_MAX);
    arguments.read_integer("max_advantage", window.max_advantage, window.min_advantage.value_or(0), INT_MAX);
    return suite;
}

}  // namespace

bookctl::ImportGamesOptions read_import_options(const KeywordArguments& arguments) {
    bookctl::ImportGamesOptions options{.path = arguments.get<Path>("book"),
                                        .inputs = read_inputs(arguments)};
    if (options.inputs.empty()) throw_argument_error("files must not be empty");
    formats::ImportOptions& import_options = options.import;
    read_game_options(arguments, import_options);
    arguments.read_integer("memory", import_options.memory, 1, INT64_MAX);
    arguments.read_integer("prune_below", import_options.prune_below, 1, INT64_MAX);
    import_options.replace = arguments.get_flag("replace");
    import_options.store_games = arguments.get_flag("store_games");
    import_options.command = "libbook.import_games";
    return options;
}

bookctl::AddAnnotationsOptions read_add_options(const KeywordArguments& arguments) {
    bookctl::AddAnnotationsOptions options{.path = arguments.get<Path>("book"), .create_if_missing = true};
    options.inputs = read_inputs(arguments);
    options.movetext = arguments.get_text("line");
    options.piece_letters = read_text_options(arguments).piece_letters;
    options.leading_line = arguments.get_game("start");
    if (options.inputs.empty() != options.movetext.has_value())
        throw_argument_error("exactly one of files and line is required");
    if (arguments.get_flag("has_start") && !options.movetext) throw_argument_error("start requires line");
    options.side = arguments.get_side("side");
    options.variant = arguments.get_text("variant").transform(book::parse_variant);
    options.replace = arguments.get_flag("replace");
    options.strict = arguments.get_flag("strict");
    options.dry_run = arguments.get_flag("dry_run");
    options.command = "libbook.add_annotations";
    return options;
}

bookctl::EditMovesOptions read_edit_options(const KeywordArguments& arguments) {
    bookctl::EditMovesOptions options{.path = arguments.get<Path>("book"),
                                      .create_if_missing = true,
                                      .line = arguments.get_game("position"),
                                      .command = "libbook.set_ratings"};
    for (const auto& [move, value] : arguments.get<TextPairs>("ratings")) {
        book::ManualEdit& edit = options.edits.emplace_back(parse_move(options.line.position(), move));
        edit.clears_rating = value == "clear";
        edit.lifts_ban = value == "unban";
        if (!edit.clears_rating && !edit.lifts_ban) edit.rating = book::Rating::parse(value);
    }
    if (options.edits.empty()) throw_argument_error("ratings must not be empty");
    return options;
}

bookctl::BookPaths read_book_paths(const KeywordArguments& arguments) {
    return {.path = arguments.get<Path>("book"),
            .lower_layer_paths = arguments.get<std::vector<Path>>("under")};
}

bookctl::ExportBookOptions read_export_options(const KeywordArguments& arguments) {
    static constexpr auto kWeightNames = std::to_array<std::string_view>({"rating", "results"});
    bookctl::ExportBookOptions options{.target = arguments.get<Path>("target")};
    options.protected_paths = read_book_paths(arguments).get_all_paths();
    options.force = arguments.get_flag("force");
    for (const auto& [name, value] : arguments.get<TextPairs>("settings")) options.settings.set(name, value);
    options.weights = static_cast<formats::Weights>(
        parse_choice("weights", arguments.get<std::string>("weights"), kWeightNames));
    arguments.read_integer("min_games", options.min_games, 0, INT64_MAX);
    arguments.read_integer("max_size", options.max_bytes, 0, INT64_MAX);
    arguments.read_integer("memory", options.memory, 1, INT64_MAX);
    options.start = arguments.get_game("start");
    options.suite = read_suite_options(arguments);
    options.games.filter = read_filter(arguments);
    return options;
}

bookctl::ListGamesOptions read_list_options(const KeywordArguments& arguments) {
    bookctl::ListGamesOptions options{.line = arguments.get_game("position"),
                                      .games = {read_filter(arguments)}};
    options.order = static_cast<formats::GameOrder>(
        parse_choice("sort", arguments.get<std::string>("sort"), formats::kGameOrderNames));
    options.limit = SIZE_MAX;
    arguments.read_integer("limit", options.limit, 1, INT64_MAX);
    return options;
}

bookctl::TrainModelOptions read_train_options(const KeywordArguments& arguments) {
    bookctl::TrainModelOptions options{.path = arguments.get<Path>("model"),
                                       .inputs = read_inputs(arguments)};
    if (options.inputs.empty()) throw_argument_error("files must not be empty");
    read_game_options(arguments, options.reading);
    options.settings.design = static_cast<bookctl::prediction::Design>(
        parse_choice("design", arguments.get<std::string>("design"), bookctl::prediction::kDesignNames));
    arguments.read_integer("time", options.settings.max_seconds, 1, INT_MAX);
    arguments.read_integer("positions", options.settings.max_position_count, 1, INT64_MAX);
    arguments.read_integer("seed", options.settings.seed, 0, INT64_MAX);
    arguments.read_integer("checkpoint", options.checkpoint_seconds, 1, INT_MAX);
    options.resume = arguments.get_flag("resume");
    options.force = arguments.get_flag("force");
    return options;
}

}  // namespace binding
