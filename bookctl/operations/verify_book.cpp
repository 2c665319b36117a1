#include "operations/verify_book.hpp"

#include "formats/stored_games/maintenance.hpp"
#include "operations/number_format.hpp"
#include "operations/open_book.hpp"
#include "storage/integrity_check.hpp"

namespace bookctl {
namespace {

std::vector<std::string> find_integrity_errors(const VerifyOptions& options) {
    try {
        book::Store store = open_book(options.path, book::Store::Access::read);
        const std::vector<std::string> errors = check_integrity(store);
        return errors.empty() ? formats::check_stored_games(store) : errors;
    } catch (const book::Error& error) {
        // A book with a corrupt header is reported as another kind of file, but may still have intact pages.
        const bool may_be_salvageable = options.salvage_path && error.code() != book::ErrorCode::not_found;
        if (error.code() != book::ErrorCode::damaged && !may_be_salvageable) throw;
        return {error.what()};
    }
}

std::vector<book::TableSalvageResult> salvage_tables(const VerifyOptions& options) {
    book::Store store = open_book(*options.salvage_path, book::Store::Access::create);
    book::Transaction transaction(store, book::Transaction::Kind::permanent, options.command);
    if (!store.is_new())
        throw book::Error(book::ErrorCode::busy, "another process created " + options.salvage_path->string());
    std::vector<book::TableSalvageResult> tables = salvage_book(options.path, transaction);
    formats::repair_stored_games(transaction);
    transaction.commit(format_count(transaction.metadata().move_count, "move") + " salvaged");
    return tables;
}

}  // namespace

VerifyResult verify_book(const VerifyOptions& options) {
    if (options.salvage_path && std::filesystem::exists(*options.salvage_path)) {
        throw book::Error(book::ErrorCode::already_exists,
                          options.salvage_path->string() + " exists; salvage into a new file");
    }
    VerifyResult result{.errors = find_integrity_errors(options)};
    if (options.on_verified) options.on_verified(result.errors);
    if (options.salvage_path) result.salvaged_tables = salvage_tables(options);
    return result;
}

}  // namespace bookctl
