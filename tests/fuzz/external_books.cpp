// Polyglot, Arena and ChessBase books.

#include <cmath>
#include <map>
#include <set>

#include "book/chess/position.hpp"
#include "formats/ctg/page.hpp"
#include "formats/import/external_book.hpp"
#include "invariant.hpp"
#include "selection/king_step.hpp"
#include "storage/polyglot_entry.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

using Positions = std::map<book::Key, std::vector<book::MoveEntry>>;

void add_positions(const formats::MoveBatch& batch, bool has_weights, Positions& positions) {
    for (book::BatchCursor cursor(batch); cursor.next();) {
        check_invariant(positions.empty() || positions.rbegin()->first < cursor.key(), "keys ascend");
        const std::vector<book::MoveEntry>& entries = positions[cursor.key()] = cursor.records().to_vector();
        check_invariant(!entries.empty(), "a position has a move");
        check_invariant(std::ranges::adjacent_find(entries, std::greater_equal{}, &book::MoveEntry::move) ==
                            entries.end(),
                        "moves ascend");
        const book::Rating best = std::ranges::max(entries, {}, &book::MoveEntry::base).base();
        check_invariant(best == book::points(7) || best <= book::points(has_weights ? 0 : 1),
                        "the top move is rated 7, unless all are rejected");
    }
}

/// Checks the invariants of every external book, and returns its entries by key.
Positions check_positions(const formats::ConvertedBook& external_book) {
    Positions positions;
    external_book.read_batches(
        [&](const formats::MoveBatch& moves, const formats::AnnotationBatch& annotations) {
            add_positions(moves, external_book.has_weights, positions);
            for (book::BatchCursor cursor(annotations); cursor.next();) {
                for (const book::Annotation& annotation : cursor.records())
                    check_invariant(find_move(positions[cursor.key()], annotation.move) != nullptr,
                                    "an annotation has a move");
            }
        });
    std::uint64_t move_count = 0;
    for (const auto& [key, entries] : positions) move_count += entries.size();
    check_invariant(move_count == external_book.move_count, "the moves are counted");
    return positions;
}

/// Checks the moves that are reachable from the starting position, and returns the other positions.
Positions check_reachable_moves(Positions unvisited) {
    for (std::vector<book::Position> pending(1); !pending.empty();) {
        const book::Position position = pending.back();
        pending.pop_back();
        const auto found = unvisited.extract(position.key());
        if (!found) continue;
        for (const book::MoveEntry& entry : found.mapped()) {
            check_invariant(position.is_legal(entry.move), "every move is legal");
            pending.push_back(position.after(entry.move));
        }
    }
    return unvisited;
}

}  // namespace

void polyglot(std::string_view input) {
    formats::ConvertedBook external_book;
    if (!is_accepted(
            [&] { external_book = formats::read_external_book(formats::Input::from_bytes("a.bin", input)); }))
        return;
    check_invariant(input.size() % 16 == 0, "a truncated file is rejected");
    std::map<book::Key, std::map<book::Move, double>> weights;
    for (std::size_t offset = 0; offset < input.size(); offset += 16) {
        const book::PolyglotEntry entry = book::PolyglotEntry::from_bytes(input.data() + offset);
        check_invariant(input.substr(offset, 12) == std::string_view(entry.to_bytes().data(), 12),
                        "a record round-trips");
        weights[entry.key][entry.move] += entry.weight;
    }
    for (const auto& [key, entries] : check_positions(external_book)) {
        for (const auto& [move, weight] : std::map(weights.at(key))) {
            const book::Move castling = book::king_step_to_castling(move);
            if (castling && find_move(entries, move) == nullptr) weights[key][castling] += weight;
        }
        double max_weight = 1;
        for (const book::MoveEntry& entry : entries)
            max_weight = std::max(max_weight, weights.at(key).at(entry.move));
        for (const book::MoveEntry& entry : entries) {
            const double weight = weights[key][entry.move];
            check_invariant(std::abs(entry.base().points() - 7 * std::sqrt(weight / max_weight)) <= 0.01 &&
                                (weight > 0) == (entry.base() > book::points(0)),
                            "a rating follows from the weights");
        }
    }
}

/// `input` has the last byte of the signature, the header's settings, and the records.
void abk(std::string_view input) {
    constexpr std::size_t kHeaderBytes = 900 * 28;
    constexpr std::size_t kSettingsOffset = 222;
    constexpr std::size_t kSettingsBytes = 32;
    if (input.size() <= kSettingsBytes) return;
    std::string bytes = std::string("\3AB").append(input.substr(0, 1));
    bytes.resize(kSettingsOffset);
    bytes.append(input.substr(1, kSettingsBytes)).resize(kHeaderBytes);
    bytes.append(input.substr(1 + kSettingsBytes));
    formats::ConvertedBook external_book;
    if (!is_accepted(
            [&] { external_book = formats::read_external_book(formats::Input::from_bytes("a.abk", bytes)); }))
        return;
    check_invariant(external_book.move_count + external_book.invalid_record_count <= input.size() / 28,
                    "a record is read once");
    check_invariant(check_reachable_moves(check_positions(external_book)).empty(),
                    "every position is reached from the start");
}

/// `input` has the low byte of the header's page count, and the data pages without their final padding.
void ctg(std::string_view input) {
    using formats::ctg::kPageBytes;
    constexpr std::size_t kPageCountOffset = 19;
    if (input.empty()) return;
    std::string bytes(formats::ctg::kSignature);
    bytes.resize(kPageBytes);
    bytes[kPageCountOffset] = input.front();
    bytes.append(input.substr(1));
    bytes.resize((bytes.size() + kPageBytes - 1) / kPageBytes * kPageBytes);
    formats::ConvertedBook external_book;
    if (!is_accepted(
            [&] { external_book = formats::read_external_book(formats::Input::from_bytes("a.ctg", bytes)); }))
        return;
    check_invariant(static_cast<std::uint8_t>(input.front()) < bytes.size() / kPageBytes,
                    "a truncated file is rejected");
    check_reachable_moves(check_positions(external_book));
}

}  // namespace fuzz
