#include "repertoire/review_log.hpp"

#include <chrono>
#include <ranges>

#include "base/key_sort.hpp"
#include "book/error.hpp"
#include "storage/transaction.hpp"

namespace bookctl {

std::vector<book::Review> ReviewLog::get_reviews(book::Store& store, book::Key key) const {
    const std::lock_guard lock(mutex_);
    std::vector<book::Review> reviews = store.get<book::Table::reviews>(key);
    if (const auto found = unsaved_reviews_.find(key); found != unsaved_reviews_.end())
        merge_reviews(reviews, found->second);
    return reviews;
}

std::vector<book::Key> ReviewLog::get_reviewed_keys(book::Store& store) const {
    const std::lock_guard lock(mutex_);
    std::vector<book::Key> keys = store.get_keys(book::Table::reviews);
    keys.append_range(unsaved_reviews_ | std::views::keys);
    book::sort_unique_keys(keys);
    return keys;
}

void ReviewLog::add_review(book::Key key, const book::Review& review) {
    const std::lock_guard lock(mutex_);
    merge_reviews(unsaved_reviews_[key], {&review, 1});
    if (!writable_path_) return;
    try {
        write_unsaved_reviews(*writable_path_);
        unsaved_reviews_.clear();
        write_error_.clear();
    } catch (const book::Error& error) {
        write_error_ = error.what();
    }
}

void ReviewLog::write_unsaved_reviews(const std::filesystem::path& path) {
    // The user waits for this write, and an import can hold the lock for minutes.
    constexpr std::chrono::milliseconds kBusyTimeout{300};
    book::Store store(path, book::Store::Access::write);
    store.set_busy_timeout(kBusyTimeout);
    book::Transaction transaction(store, book::Transaction::Kind::unlogged);
    book::RecordBatch<book::Table::reviews> batch;
    for (const auto& [key, reviews] : unsaved_reviews_) batch.add(key, reviews);
    transaction.merge(batch);
    transaction.commit();
}

std::string ReviewLog::get_unsaved_reason() const {
    const std::lock_guard lock(mutex_);
    return writable_path_ ? write_error_ : "the book is read-only";
}

}  // namespace bookctl
