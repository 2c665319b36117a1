#include "formats/arena/reader.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <ranges>

#include "base/key_sort.hpp"
#include "book/error.hpp"
#include "chess/move_resolution.hpp"
#include "formats/arena/weights.hpp"
#include "formats/io/input_reader.hpp"
#include "storage/polyglot_entry.hpp"

namespace formats::arena {
namespace {

/// A record with its position. The tree repeats a position for each transposition.
struct Occurrence {
    book::Key key;
    std::uint32_t record_index;
    book::Move move;
    book::Color side;
    bool is_enabled : 1;   ///< Not deleted, and within `Header::max_plies`.
    bool is_detached : 1;  ///< An earlier move of its line is deleted.
};

book::Move resolve_record(const book::Position& position, const Record& record) noexcept {
    const auto promotion = static_cast<std::size_t>(std::abs(record.promotion));
    if (record.from >= 64 || record.to >= 64 || promotion >= kPromotions.size()) return {};
    return resolve_move(
        position, book::UnresolvedMove({book::Piece::none, record.from % 8, record.from / 8, record.to % 8,
                                        record.to / 8, kPromotions[promotion]}));
}

class Converter {
public:
    Converter(std::string_view bytes, const std::string& name) : bytes_(bytes), name_(&name) {
        if (!bytes.starts_with(kAbkSignature) && !bytes.starts_with(kAb2Signature))
            throw_bad_input(" is not an Arena book: the ABK or AB2 signature is missing");
        if (bytes.size() < kFirstRecordIndex * sizeof(Record))
            throw_bad_input(" is truncated: the header is incomplete");
        if (bytes.size() % sizeof(Record) != 0)
            throw_bad_input(" is truncated: the last record is incomplete");
        std::memcpy(&header_, bytes.data(), sizeof header_);
        deleted_flag_index_ = bytes.starts_with(kAb2Signature) ? 3 : 0;
        has_repeated_counts_ = header_.author == decltype(header_.author)(kExportAuthor);
    }

    ConvertedBook convert() && {
        std::vector<Occurrence> occurrences = traverse_tree();
        book::sort_by_key(occurrences);
        const auto has_same_key = [](const Occurrence& a, const Occurrence& b) { return a.key == b.key; };
        for (const auto group : occurrences | std::views::chunk_by(has_same_key)) add_position(group);
        result_.read_batches = ConvertedBook::make_batch_reader(std::move(batch_));
        return std::move(result_);
    }

private:
    [[noreturn]] void throw_bad_input(const char* reason) const {
        throw book::Error(book::ErrorCode::bad_input, *name_ + reason);
    }

    [[nodiscard]] Record read_record(std::uint32_t record_index) const noexcept {
        Record record;
        std::memcpy(&record, bytes_.data() + std::size_t{record_index} * sizeof record, sizeof record);
        return record;
    }

    std::vector<Occurrence> traverse_tree() {
        struct PendingRecord {
            std::uint32_t record_index;
            bool is_detached;
            book::Position position;
        };
        std::vector<Occurrence> occurrences;
        std::vector<bool> is_visited(bytes_.size() / sizeof(Record));
        for (std::vector<PendingRecord> pending = {{kFirstRecordIndex, false, {}}}; !pending.empty();) {
            const auto [record_index, is_detached, position] = pending.back();
            pending.pop_back();
            if (record_index >= is_visited.size())
                throw_bad_input(" is truncated: a record index is past the end of the file");
            if (record_index < kFirstRecordIndex || is_visited[record_index])
                throw_bad_input(" is corrupt: its records do not form a tree");
            is_visited[record_index] = true;
            const Record record = read_record(record_index);
            if (record.next_alternative != kNoRecord)
                pending.push_back({record.next_alternative, is_detached, position});
            const book::Move move = resolve_record(position, record);
            if (!move) {
                ++result_.invalid_record_count;
                continue;
            }
            has_results_ |= record.wins[0] > 0 || record.wins[1] > 0;
            const bool is_deleted = (record.flags[deleted_flag_index_] & 1) != 0;
            const bool is_too_deep = header_.max_plies > 0 && position.ply() >= header_.max_plies;
            occurrences.push_back({position.key(), record_index, move, position.side_to_move(),
                                   !is_deleted && !is_too_deep, is_detached});
            if (record.first_reply != kNoRecord)
                pending.push_back({record.first_reply, is_detached || is_deleted, position.after(move)});
        }
        return occurrences;
    }

    [[nodiscard]] book::Counts get_counts(const Record& record, book::Color side) const noexcept {
        const std::uint32_t wins = std::min(record.wins[index(side)], record.games);
        const std::uint32_t losses = std::min(record.wins[index(~side)], record.games - wins);
        book::Counts counts;
        counts.add(book::Outcome::win, wins);
        counts.add(book::Outcome::loss, losses);
        // A book without a single decisive game was made without results.
        counts.add(has_results_ ? book::Outcome::draw : book::Outcome::unknown, record.games - wins - losses);
        return counts;
    }

    /// Adds the position of `occurrences`. A move has the sum of its counts, and its highest priority.
    void add_position(std::span<const Occurrence> occurrences) {
        const book::Color side = occurrences.front().side;
        const bool is_detached = std::ranges::all_of(
            occurrences, [](const Occurrence& occurrence) { return occurrence.is_detached; });
        moves_.clear();
        for (const Occurrence& occurrence : occurrences) {
            const Record record = read_record(occurrence.record_index);
            PrioritizedMove& move = book::find_or_insert_move(moves_, occurrence.move);
            if (has_repeated_counts_) move.counts = {};
            move.counts += get_counts(record, side);
            if (occurrence.is_enabled && occurrence.is_detached == is_detached)
                move.priority = std::max<int>(move.priority, record.priority);
        }
        const std::vector<double> weights = compute_weights(header_, side, moves_);
        const double max_weight = std::ranges::max(weights);
        entries_.assign(moves_.size(), {});
        for (std::size_t i = 0; i < moves_.size(); ++i) {
            entries_[i].move = moves_[i].move;
            entries_[i].counts = moves_[i].counts;
            entries_[i].ratings.set(book::Source::book, book::weight_to_rating(weights[i], max_weight));
        }
        rate_by_counts(entries_);
        batch_.add(occurrences.front().key, entries_);
        result_.move_count += entries_.size();
    }

    std::string_view bytes_;
    const std::string* name_;
    Header header_;
    std::size_t deleted_flag_index_ = 0;
    bool has_repeated_counts_ = false;  ///< See `kExportAuthor`.
    bool has_results_ = false;
    std::vector<PrioritizedMove> moves_;
    std::vector<book::MoveEntry> entries_;
    MoveBatch batch_;
    ConvertedBook result_;
};

}  // namespace
}  // namespace formats::arena

namespace formats {

ConvertedBook read_arena(const Input& input, const ConversionOptions& /*options*/) {
    const std::string bytes = read_file(input);
    return arena::Converter(bytes, input.name()).convert();
}

}  // namespace formats
