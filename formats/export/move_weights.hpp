#pragma once

#include <span>
#include <vector>

#include "formats/export/export_counts.hpp"
#include "formats/export/export_options.hpp"
#include "storage/polyglot_entry.hpp"

namespace formats {

/// Selects the moves that a format with weights exports, and gives them weights from 1 to 65,535.
class MoveWeigher {
public:
    using LearningView = book::RecordView<book::MoveLearningState>;

    /// `options` must outlive this object.
    explicit MoveWeigher(const ExportOptions& options) : options_(&options) {}

    /// Returns the entries of a position by descending weight. They are valid until the next call.
    std::span<const book::PolyglotEntry> compute_weights(book::Key key, book::MoveEntryView stored,
                                                         LearningView learning) {
        if (!ResultCache::is_cacheable(stored) || !learning.empty())
            return compute_entries(key, stored, learning);
        // Most positions have one move from one game, whose weight does not depend on the move.
        const SingleMoveResult& result = result_cache_.get_or_compute(stored, [&] {
            SingleMoveResult computed;
            if (compute_entries(key, stored, {}).empty()) {
                computed.omission_reason = last_omission_reason_;
                --omissions_[book::index(last_omission_reason_)];  // Counted below.
            } else {
                computed.weight = encoded_[0].weight;
            }
            return computed;
        });
        if (result.weight == 0) {
            count_omission(result.omission_reason);
            return {};
        }
        single_entry_ = {key, book::MoveEntryEncoding::get_only_move(stored), result.weight};
        return {&single_entry_, 1};
    }

    /// The moves that all calls of `compute_weights` have omitted.
    [[nodiscard]] const OmissionCounts& omissions() const noexcept { return omissions_; }

private:
    struct SingleMoveResult {
        std::uint16_t weight = 0;
        OmissionReason omission_reason{};  ///< Applies if `weight` is 0.
    };
    using ResultCache = book::MoveEntryEncoding::SingleEntryCache<SingleMoveResult>;

    void count_omission(OmissionReason reason) noexcept {
        ++omissions_[book::index(reason)];
        last_omission_reason_ = reason;
    }

    /// Precondition: `choice` has enough games, and gets no weight.
    [[nodiscard]] OmissionReason get_omission_reason(const book::Choice& choice) const noexcept;
    std::span<const book::PolyglotEntry> compute_entries(book::Key key, book::MoveEntryView stored,
                                                         LearningView learning);

    const ExportOptions* options_;
    ResultCache result_cache_;
    OmissionCounts omissions_{};
    OmissionReason last_omission_reason_{};
    book::PolyglotEntry single_entry_{};
    std::vector<book::MoveEntry> entries_;
    std::vector<book::Choice> choices_;
    std::vector<book::PolyglotEntry> encoded_;
};

}  // namespace formats
