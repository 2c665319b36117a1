#pragma once

#include <filesystem>

#include "editing/add_annotations.hpp"
#include "formats/diagnostic.hpp"
#include "formats/io/input.hpp"

namespace bookctl {

struct AddAnnotationsOptions {
    std::filesystem::path path{};
    bool create_if_missing = false;
    formats::InputList inputs{};             ///< Annotated PGN. Must be empty if `movetext` is set.
    std::optional<std::string> movetext{};   ///< Annotated moves that continue `leading_line`.
    book::Game leading_line{};               ///< Its moves are added only as placeholders.
    book::PieceLetters piece_letters{};      ///< For `movetext`. Each input has its own.
    std::optional<book::Color> side{};       ///< Treats the annotations as this side's repertoire.
    std::optional<book::Variant> variant{};  ///< If set, only the games of this variant in `inputs`.
    bool replace = false;                    ///< Clears the other annotations of `side`. Implies `strict`.
    bool strict = false;                     ///< Throws instead of reporting a diagnostic.
    bool dry_run = false;
    std::size_t max_listed_count = 0;  ///< The limit for each kind of change in the result.
    std::string command{};             ///< The text of the log entry.
    formats::DiagnosticHandler on_diagnostic{};
    /// Optional. Called for each file that is not UTF-8.
    std::function<void(const std::string& file)> on_windows_1252{};
    /// Optional. Receives input bytes. An exception aborts the operation.
    std::function<void(std::uint64_t done, std::uint64_t total)> on_progress{};
    book::Precondition precondition{};
    /// Optional. Called with the changed book before the commit, and also in a dry run.
    std::function<void(book::Store&, const book::AnnotatedMoveForest&, const book::AddReport&)> on_applied{};
};

struct AnnotationChange {
    enum class Kind : std::uint8_t { new_move, rating_change, transposition };

    Kind kind;
    book::Game line;  ///< Leads to the position before `move`.
    book::Move move;
    std::optional<book::Rating> before;  ///< The previous base rating, for `rating_change`.
    std::optional<book::Rating> after;   ///< Unset for `transposition`.
};

/// `new`, `rated` or `transposes`.
std::string_view to_string(AnnotationChange::Kind kind);

struct AddAnnotationsResult {
    std::uint64_t new_move_count = 0;
    std::uint64_t rating_change_count = 0;
    std::uint64_t transposition_count = 0;
    std::uint64_t comment_count = 0;          ///< New or changed comments.
    std::uint64_t cleared_move_count = 0;     ///< Moves whose annotations `replace` cleared.
    std::vector<AnnotationChange> changes{};  ///< By kind, then in input order.
    std::string summary{};                    ///< As recorded in the log.
};

/// Adds annotated games or movetext to a book, as one undoable change.
AddAnnotationsResult add_annotations(const AddAnnotationsOptions& options);

}  // namespace bookctl
