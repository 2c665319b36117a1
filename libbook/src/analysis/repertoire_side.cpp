#include "analysis/repertoire_side.hpp"

namespace book {

std::optional<Color> find_repertoire_side(LayeredBook& layered_book, Key key) {
    const LayeredBook::ReadScope read_scope(layered_book);
    std::optional<Color> side;
    for (Store& store : layered_book.layers()) {
        for (const Annotation& annotation : store.get_view<Table::comments>(key)) {
            if (!annotation.move || !annotation.repertoire) continue;
            if (side && side != annotation.repertoire) return std::nullopt;
            side = annotation.repertoire;
        }
    }
    return side;
}

}  // namespace book
