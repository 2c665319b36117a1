#include "graph/chess960_roots.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <string>
#include <string_view>

#include "base/ascii.hpp"
#include "chess/zobrist.hpp"
#include "storage/editor.hpp"

namespace book {

namespace {

/// Returns White's pieces from the a-file to the h-file.
std::string make_chess960_rank(int number) {
    assert(number >= 0 && number < kChess960StartCount);
    // The digits of `number`, in the radices 4, 4, 6 and 10, select the light-squared bishop, the
    // dark-squared bishop, the queen's index among the other six pieces, and the order of the last five.
    constexpr auto kLastPieceOrders = std::to_array<std::string_view>(
        {"NNRKR", "NRNKR", "NRKNR", "NRKRN", "RNNKR", "RNKNR", "RNKRN", "RKNNR", "RKNRN", "RKRNN"});
    const auto digits = static_cast<std::size_t>(number);
    std::string rank(kLastPieceOrders[digits / 96]);
    rank.insert(digits / 16 % 6, "Q");
    const std::size_t light_file = digits % 4 * 2 + 1;
    const std::size_t dark_file = digits / 4 % 4 * 2;
    rank.insert(std::min(light_file, dark_file), "B").insert(std::max(light_file, dark_file), "B");
    return rank;
}

/// Returns `make_chess960_start(number).key()` without parsing a FEN.
Key compute_chess960_key(int number) {
    static const auto compute_rank_key = [](std::string_view rank) {
        Key key = 0;
        for (int file = 0; const char letter : rank) {
            const auto piece = static_cast<Piece>(std::string_view("PNBRQK").find(letter));
            key ^= zobrist::piece(Color::white, piece, square_at(file, 0)) ^
                   zobrist::piece(Color::black, piece, square_at(file, 7));
            ++file;
        }
        return key;
    };
    // All starting positions have the same pawns, castling keys and side to move.
    static const Key shared_key = Position().key() ^ compute_rank_key("RNBQKBNR");
    return shared_key ^ compute_rank_key(make_chess960_rank(number));
}

}  // namespace

Position make_chess960_start(int number) {
    const std::string rank = make_chess960_rank(number);
    return Position::from_fen(to_lower(rank) + "/pppppppp/8/8/8/8/PPPPPPPP/" + rank + " w KQkq -",
                              Variant::chess960);
}

std::vector<Position> make_chess960_starts() {
    std::vector<Position> starts;
    starts.reserve(kChess960StartCount);
    for (int number = 0; number < kChess960StartCount; ++number)
        starts.push_back(make_chess960_start(number));
    return starts;
}

std::vector<Position> get_variant_roots(LayeredBook& layered_book, Variant variant) {
    std::vector<Position> roots = layered_book.get_roots();
    std::erase_if(roots, [&](const Position& root) { return root.variant() != variant; });
    return roots;
}

void add_chess960_roots(Transaction& transaction) {
    Editor editor(transaction);
    std::vector<std::pair<Key, int>> starts;
    starts.reserve(kChess960StartCount);
    for (int number = 0; number < kChess960StartCount; ++number)
        starts.emplace_back(compute_chess960_key(number), number);
    std::ranges::sort(starts);  // Each page is then read once.
    for (const auto& [key, number] : starts) {
        if (transaction.store().contains(Table::moves, key)) editor.add_root(make_chess960_start(number));
    }
    editor.flush();
}

}  // namespace book
