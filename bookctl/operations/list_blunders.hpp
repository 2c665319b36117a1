#pragma once

#include "analysis/blunders.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

struct ListBlundersOptions {
    book::Settings settings{};
    std::size_t max_count = 0;  ///< Limits `ListBlundersResult::blunders`.
};

struct ListBlundersResult {
    bool has_evaluations = false;  ///< Whether any layer stores an evaluation.
    std::size_t total_count = 0;
    std::vector<book::Blunder> blunders{};  ///< Most probable first.
};

/// Finds blunders from the stored evaluations with the default thresholds, without running an engine.
ListBlundersResult list_blunders(book::LayeredBook& layered_book, const ListBlundersOptions& options);

}  // namespace bookctl
