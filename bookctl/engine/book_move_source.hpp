#pragma once

#include "engine/move_source.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

/// The qualifying moves of a book, under its stored settings. It is not thread-safe.
class BookMoveSource final : public MoveSource {
public:
    explicit BookMoveSource(book::LayeredBook layered_book);

    [[nodiscard]] std::vector<book::Choice> get_choices(const book::Game& line) const override;

private:
    mutable book::LayeredBook layered_book_;  ///< A read changes its caches.
    book::ResolvedSettings settings_;
};

}  // namespace bookctl
