#pragma once

#include <ranges>

#include "selection/layered_book.hpp"

namespace book {

/// Opens a new connection to each layer: the top one with `top_access`, the others for reading.
inline LayeredBook reopen_layers(LayeredBook& layered_book, Store::Access top_access) {
    LayeredBook reopened(layered_book.top().reopen(top_access));
    for (const Store& store : layered_book.layers() | std::views::drop(1))
        reopened.add_lower_layer(store.reopen(Store::Access::read));
    return reopened;
}

}  // namespace book
