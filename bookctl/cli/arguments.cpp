#include "cli/arguments.hpp"

#include <array>
#include <sstream>

#include "book/chess/words.hpp"
#include "operations/date_parsing.hpp"

namespace bookctl {
namespace {

/// Returns a setter that calls `item_setter` for each item of a comma-separated list.
OptionRegistry::Setter make_list_setter(OptionRegistry::Setter item_setter) {
    return [item_setter = std::move(item_setter)](const std::string& list) {
        std::istringstream items(list);
        for (std::string item; std::getline(items, item, ',');) item_setter(item);
    };
}

}  // namespace

void declare_book_paths(OptionRegistry& registry, BookPaths& paths) {
    registry.add_path_argument("BOOK", paths.path, "The book");
    registry.add_repeatable_option(
        "--under", "BOOK", "Add a lower layer; repeatable",
        [&](const std::string& value) { paths.lower_layer_paths.emplace_back(value); });
}

void PositionArguments::declare(OptionRegistry& registry) {
    registry.add_text_option("--at", "MOVES", "The position after these moves, such as \"1.e4 c5\"", at);
    registry.add_text_option("--fen", "FEN", "Start from this position", fen);
}

book::Game PositionArguments::parse_game(std::optional<book::Variant> variant) const {
    return book::Game::parse(fen.value_or(""), at.value_or(""), variant);
}

void declare_selection(OptionRegistry& registry, book::Settings& settings) {
    registry.add_choice_option("--mode", settings.mode, book::kModeNames, "Selection mode");
    registry.add_choice_option("--policy", settings.policy, book::kPolicyNames, "Learning policy");
    registry.add_option("--min-rating", "R", "Override the mode's minimum rating",
                        [&](const std::string& value) { settings.set("min-rating", value); });
    registry.add_option("--exponent", "X", "Override the mode's exponent",
                        [&](const std::string& value) { settings.set("exponent", value); });
}

void declare_seed(OptionRegistry& registry, std::optional<std::uint64_t>& seed) {
    registry.add_option("--seed", "N", "Random seed, for reproducible moves",
                        [&](const std::string& value) { seed = book::parse_seed(value); });
}

void declare_side(OptionRegistry& registry, std::optional<book::Color>& side, const std::string& help) {
    registry.add_choice_option("--side", side, kSideNames, help);
}

void declare_variant(OptionRegistry& registry, std::optional<book::Variant>& variant,
                     const std::string& help) {
    static constexpr std::array kVariantNames = {to_string(book::Variant::standard),
                                                 to_string(book::Variant::chess960)};
    registry.add_name_option("--variant", kVariantNames, help,
                             [&](const std::string& value) { variant = book::parse_variant(value); });
}

void declare_dry_run(OptionRegistry& registry, bool& dry_run) {
    registry.add_flag("--dry-run", dry_run, "Report without modifying the book");
}

void declare_memory_limit(OptionRegistry& registry, std::size_t& bytes) {
    registry.add_option("--memory", "SIZE", "Memory limit; excess data spills to disk (1G)",
                        [&bytes](const std::string& value) { bytes = OptionRegistry::parse_size(value); });
}

void declare_json(OptionRegistry& registry, bool& json) {
    registry.add_flag("--json", json, "Print the result as JSON");
}

void declare_filter(OptionRegistry& registry, formats::GameFilter& filter, const std::string& side_help) {
    constexpr int kMaxValue = 100'000;
    registry.add_number_option("--min-elo", filter.min_elo, 0, kMaxValue,
                               "Minimum Elo of both players (with --player, of that player)");
    registry.add_number_option("--max-elo", filter.max_elo, 0, kMaxValue,
                               "Maximum Elo of both players (with --player, of that player)");
    registry.add_option("--since", "DATE", "Played on or after this year, month or day",
                        [&](const std::string& value) { filter.since = parse_date(value).first; });
    registry.add_option("--until", "DATE", "Played on or before this year, month or day",
                        [&](const std::string& value) { filter.until = parse_date(value).last; });
    registry.add_repeatable_option("--player", "NAME", "Only this player's moves; repeatable",
                                   [&](const std::string& value) { filter.players.emplace_back(value); });
    registry.add_choice_option("--side", kSideNames, side_help, [&](std::size_t index) {
        filter.sides = formats::to_color_mask(static_cast<book::Color>(index));
    });
    registry.add_repeatable_option(
        "--time-control", "LIST",
        OptionRegistry::join_names(formats::kSpeedNames) + ", or an exact value such as 180+2",
        make_list_setter([&](const std::string& item) {
            filter.add_time_control(item,
                                    [&] { return parse_choice("each item", item, formats::kSpeedNames); });
        }));
    registry.add_repeatable_option(
        "--termination", "LIST",
        "How the game ended: " + OptionRegistry::join_names(formats::kTerminationNames),
        make_list_setter([&](const std::string& item) {
            filter.terminations.push_back(static_cast<formats::Termination>(
                parse_choice("each item", item, formats::kTerminationNames)));
        }));
    registry.add_number_option("--min-length", filter.min_length, 0, kMaxValue,
                               "Minimum game length in plies");
    registry.add_number_option("--max-length", filter.max_length, 0, kMaxValue,
                               "Maximum game length in plies");
    declare_variant(registry, filter.variant, "Only games of this variant");
}

}  // namespace bookctl
