#pragma once

#include "book/book.hpp"
#include "selection/layered_book.hpp"

namespace book {

using LayerOpener = Store (*)(const std::filesystem::path&);

/// Opens the book at `path` over `options.under`, each with `open_layer`. Creates it first if
/// `options.create` is set.
LayeredBook open_layers(const std::filesystem::path& path, const OpenOptions& options,
                        LayerOpener open_layer = Store::open_for_probing);

/// Returns a `Book` over layers that are already open, such as a converted book in memory. It ignores
/// `options.under` and `options.create`.
Book make_book(LayeredBook layered_book, const OpenOptions& options = {});

}  // namespace book
