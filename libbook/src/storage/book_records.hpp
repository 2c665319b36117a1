#pragma once

// The records that describe a book as a whole: the tables `settings`, `log`, `undo` and `metadata`.

#include <cstdint>
#include <string>

namespace book {

/// A stored default. The settings are sorted by name.
struct Setting {
    std::string name;
    std::string value;
};

/// One command in the book's history.
struct LogEntry {
    enum class State : std::uint8_t { undoable, undone, permanent };
    /// Whether the command left the counts of all games in the table `games` in the book.
    enum class CountEffect : std::uint8_t { unchanged, incomplete, complete };

    std::int64_t time = 0;  ///< Unix time.
    State state = State::undoable;
    std::uint64_t last_learned_game_id = 0;  ///< Games with a higher id were learned after this command.
    std::string command;
    std::string summary;
    CountEffect count_effect = CountEffect::unchanged;
    /// The bytes of undo data that this command and the earlier active ones have recorded in total.
    std::uint64_t undo_offset = 0;
    /// At least this many entries directly before this one are undone. Only the latest entry's is updated.
    std::uint64_t preceding_undone_count = 0;
};

/// The previous values of keys that a command changed. It is opaque and has no `Codec`; see undo.hpp.
struct UndoChunk {};

/// Counters that `Transaction` maintains.
struct BookMetadata {
    std::uint64_t position_count = 0;
    std::uint64_t move_count = 0;
    std::uint64_t game_count = 0;  ///< Distinct imported games.
    std::uint64_t last_learned_game_id = 0;
    std::uint64_t last_log_id = 0;
    std::uint64_t moves_revision = 0;        ///< Increases when moves or settings change; invalidates caches.
    std::uint64_t learning_revision = 0;     ///< Increases when the table `learning` changes.
    std::uint64_t delta_position_count = 0;  ///< Keys in the table `delta`.
    /// Some `games` ratings may come from the formula of format version 1; see game_ratings.hpp.
    bool has_outdated_ratings = false;
};

}  // namespace book
