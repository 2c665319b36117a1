#include <catch2/catch.hpp>
#include <random>

#include "prediction/features/batch.hpp"
#include "prediction/features/board.hpp"
#include "prediction/model_file.hpp"
#include "prediction/network/network.hpp"

TEST_CASE("a static exchange stops when a capture would lose material") {
    using namespace bookctl::prediction;
    // The side to move captures on d5, or on d4 if it is Black.
    const auto [fen, expected_gain] = GENERATE(table<std::string, int>({
        {"4k3/8/8/3n4/8/8/8/3RK3 w - -", 3},       // Undefended.
        {"4k3/8/4p3/3n4/8/8/8/3RK3 w - -", 0},     // A rook for a knight.
        {"4k3/8/4p3/3r4/8/2N5/8/4K3 w - -", 2},    // A knight for a rook.
        {"3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", 1},    // The second rook recaptures.
        {"3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", 0},  // Both sides have a battery.
        {"8/8/4k3/3p4/8/1B6/8/3RK3 w - -", 1},     // The king cannot recapture.
        {"4k3/8/2n5/8/3R4/4P3/8/4K3 b - -", 2},
    }));
    const book::Position position = book::Position::from_fen(fen);
    CAPTURE(fen);
    CHECK(Board(position, position.side_to_move()).compute_exchange_gain(kOwn, book::square_at(3, 4)) ==
          expected_gain);
}

TEST_CASE("the features of model format 1 are in range and do not change") {
    using namespace bookctl::prediction;
    std::mt19937_64 rng(5);
    std::uint64_t checksum = 0;
    const FeatureCounts counts = count_features();
    for (int game_index = 0; game_index < 4; ++game_index) {
        Context context{.elos = {1000 + 500 * game_index, std::nullopt}};
        for (int ply = 0; ply < 200 && !context.position.legal_moves().empty(); ++ply) {
            Batch batch(Design::features, {1200, 1900, 2600});
            batch.add(context);
            const auto position_feature_count = static_cast<std::size_t>(batch.positions[0].features.end);
            REQUIRE(std::ranges::max(std::span(batch.features).first(position_feature_count)) <
                    counts.position);
            REQUIRE(std::ranges::max(batch.features) < counts.move);
            for (const std::uint16_t feature : batch.features) checksum = checksum * 31 + feature;
            context.play(batch.moves[rng() % batch.moves.size()]);
        }
    }
    // Stored models depend on these values. If they change, so must the version.
    CHECK(kModelFormatVersion == 1);
    CHECK(count_parameters(Design::features) == 1'768'768);
    CHECK(checksum == 0x502a17195effe1d2);
}
