#pragma once

#include <mutex>

#include "base/key_filter.hpp"
#include "selection/layered_book.hpp"

namespace formats {

/// Thread-safe lookup of comments, evaluations, opening names and learning state. Few positions have any, so
/// a filter of each table's keys avoids most store lookups.
class AnnotationIndex {
public:
    explicit AnnotationIndex(book::LayeredBook& layered_book);

    /// If false, `get_annotation` always has an empty result.
    [[nodiscard]] bool has_annotations() const noexcept { return has_annotations_; }
    /// If false, all lookups of `key` have empty results.
    [[nodiscard]] bool may_contain(book::Key key) const noexcept {
        return comment_keys_.may_contain(key) || evaluation_keys_.may_contain(key) ||
               name_keys_.may_contain(key) || learning_keys_.may_contain(key);
    }
    [[nodiscard]] book::Annotation get_annotation(book::Key key, book::Move move) const {
        return read_if_indexed(comment_keys_, key, [&] { return layered_book_->get_annotation(key, move); });
    }
    [[nodiscard]] std::string get_comment(book::Key key, book::Move move) const {
        return read_if_indexed(comment_keys_, key, [&] { return layered_book_->get_comment(key, move); });
    }
    [[nodiscard]] std::optional<book::Evaluation> find_evaluation(book::Key key, book::Move move) const {
        return read_if_indexed(evaluation_keys_, key,
                               [&] { return layered_book_->find_evaluation(key, move); });
    }
    [[nodiscard]] book::OpeningName get_opening_name(book::Key key) const {
        return read_if_indexed(name_keys_, key, [&] { return layered_book_->find_opening_name({&key, 1}); })
            .value_or(book::OpeningName{});
    }
    [[nodiscard]] std::vector<book::MoveLearningState> get_learning(book::Key key) const {
        return read_if_indexed(learning_keys_, key,
                               [&] { return layered_book_->top().get<book::Table::learning>(key); });
    }

private:
    template <class Read>
    [[nodiscard]] std::invoke_result_t<Read> read_if_indexed(const book::KeyFilter& keys, book::Key key,
                                                             Read read) const {
        if (!keys.may_contain(key)) return {};
        const std::lock_guard lock(mutex_);
        return read();
    }

    mutable std::mutex mutex_;
    book::LayeredBook* layered_book_;
    bool has_annotations_;
    book::KeyFilter comment_keys_;
    book::KeyFilter evaluation_keys_;
    book::KeyFilter name_keys_;
    book::KeyFilter learning_keys_;
};

}  // namespace formats
