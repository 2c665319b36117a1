#include "operations/create_book.hpp"

#include "operations/open_book.hpp"
#include "storage/transaction.hpp"

namespace bookctl {

void create_empty_book(const std::filesystem::path& path) {
    book::Store store = open_book(path, book::Store::Access::create);
    if (store.is_new()) book::Transaction(store, book::Transaction::Kind::unlogged).commit();
}

}  // namespace bookctl
