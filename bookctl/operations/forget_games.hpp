#pragma once

#include "learning/learning.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

struct ForgetOptions {
    BookPaths book_paths{};
    book::LearnedGameFilter filter{};
    std::string command{};  ///< The text of the log entry.
};

struct ForgetResult {
    std::size_t game_count = 0;
    std::string summary{};  ///< As recorded in the log.
};

/// Removes the learned games that match `options.filter` and their effect on ratings, as one undoable change.
ForgetResult forget_games(const ForgetOptions& options);

}  // namespace bookctl
