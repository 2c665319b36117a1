#pragma once

#include "book/blunders.hpp"
#include "engine/analysis/scoring.hpp"
#include "formats/io/byte_sink.hpp"
#include "operations/engine_job.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

/// Selects the positions that `check_book` evaluates.
struct CheckScope {
    BookPaths book_paths{};
    std::optional<book::Game> start{};       ///< If unset, all roots of the book.
    std::optional<book::Variant> variant{};  ///< If set, only the roots of this variant.
    book::Settings settings{};
    SearchLimits search_limits{};
    book::BlunderRules rules{};
};

struct CheckBookOptions {
    CheckScope scope{};
    EngineJobOptions job{};
    bool apply = false;  ///< Rate the blunders 0. Requires a book without lower layers.
    std::optional<std::filesystem::path> pgn_path{};  ///< For a report as annotated PGN.
    bool force = false;                               ///< As for `formats::check_overwrite`.
    std::string command{};                            ///< The text of the log entry.
};

struct CheckBookResult {
    ScoringReport scoring{};
    std::vector<book::Blunder> blunders{};  ///< Confirmed by deeper searches; most probable first.
    std::size_t unconfirmed_count = 0;  ///< Further findings, which the budget did not suffice to confirm.
    std::size_t applied_count = 0;
};

/// Evaluates the positions of a book with an engine and finds its blunders. Evaluations are stored as they
/// arrive and are kept after an error or an interruption. `options.apply` is one undoable change.
CheckBookResult check_book(const CheckBookOptions& options);

struct ListUnscoredPositionsResult {
    std::uint64_t position_count = 0;
    std::string engine_name{};
    std::uint64_t node_limit = 0;  ///< For each of the positions.
};

/// Writes the positions that `check_book` would search next to `sink`, one FEN per line: those without an
/// evaluation or, if the limits allow none, a batch of those that confirm findings. Starts `engine` only to
/// get its name.
ListUnscoredPositionsResult list_unscored_positions(const CheckScope& scope, const EngineSpec& engine,
                                                    formats::ByteSink& sink);

}  // namespace bookctl
