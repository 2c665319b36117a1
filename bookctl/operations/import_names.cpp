#include "operations/import_names.hpp"

#include "formats/opening_names/reader.hpp"
#include "operations/number_format.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

ImportNamesResult import_names(const ImportNamesOptions& options) {
    book::Store store = open_book(options.path, book::Store::Access::write);
    book::Transaction transaction(store, book::Transaction::Kind::undoable, options.command);
    const std::size_t count =
        formats::import_opening_names(transaction, options.inputs, options.on_diagnostic, options.variant);
    std::string summary = format_count(count, "position") + " named";
    transaction.commit(summary);
    return {count, std::move(summary)};
}

}  // namespace bookctl
