#pragma once

// Groups of arguments that several commands share.

#include "book/chess/game.hpp"
#include "cli/command.hpp"
#include "formats/pgn/filter.hpp"
#include "operations/choice_parsing.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

/// Declares `BOOK` and `--under`.
void declare_book_paths(OptionRegistry& registry, BookPaths& paths);

/// `--at` and `--fen`.
struct PositionArguments {
    std::optional<std::string> at;
    std::optional<std::string> fen;

    void declare(OptionRegistry& registry);
    [[nodiscard]] bool is_set() const noexcept { return at || fen; }
    /// Throws a usage error for an invalid FEN or an illegal move. `variant` is the value of `--variant`.
    [[nodiscard]] book::Game parse_game(std::optional<book::Variant> variant = std::nullopt) const;
};

/// Declares `--mode`, `--policy`, `--min-rating` and `--exponent`.
void declare_selection(OptionRegistry& registry, book::Settings& settings);
void declare_seed(OptionRegistry& registry, std::optional<std::uint64_t>& seed);
void declare_side(OptionRegistry& registry, std::optional<book::Color>& side, const std::string& help);
void declare_variant(OptionRegistry& registry, std::optional<book::Variant>& variant,
                     const std::string& help);
void declare_dry_run(OptionRegistry& registry, bool& dry_run);
void declare_memory_limit(OptionRegistry& registry, std::size_t& bytes);
void declare_json(OptionRegistry& registry, bool& json);
void declare_filter(OptionRegistry& registry, formats::GameFilter& filter,
                    const std::string& side_help = "Only this side's moves");

}  // namespace bookctl
