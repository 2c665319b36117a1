#include "operations/configure_book.hpp"

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "operations/open_book.hpp"
#include "storage/transaction.hpp"

namespace bookctl {
namespace {

book::ResolvedSettings store_settings(book::LayeredBook& layered_book, const ConfigureOptions& options) {
    book::Transaction transaction(layered_book.top(), book::Transaction::Kind::undoable, options.command);
    for (const std::string& assignment : options.assignments) {
        const std::string name = assignment.substr(0, assignment.find('='));
        if ((name != "mode" && name != "policy") || name == assignment) {
            throw book::Error(book::ErrorCode::invalid_argument,
                              book::quote(assignment) + " is not mode=M or policy=P");
        }
        const std::string value = book::to_lower(assignment.substr(name.size() + 1));
        book::Settings().set(name, value);  // Validates `value`.
        transaction.set_setting(name, value == "default" ? "" : value);
    }
    const book::ResolvedSettings settings = layered_book.resolve_settings({});
    transaction.commit("defaults changed");
    return settings;
}

}  // namespace

book::ResolvedSettings configure_book(const ConfigureOptions& options) {
    using enum book::Store::Access;
    book::LayeredBook layered_book(open_book(options.path, options.assignments.empty() ? read : write));
    return options.assignments.empty() ? layered_book.resolve_settings({})
                                       : store_settings(layered_book, options);
}

}  // namespace bookctl
