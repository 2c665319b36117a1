#include "genome.hpp"

#include <algorithm>
#include <book/book.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "../engine/evaluation.hpp"

namespace sample {
namespace {

// Indices into `kGroupNames`.
constexpr std::size_t kMaterialGroup = 0;
constexpr std::size_t kShapeGroup = 1;
constexpr std::size_t kSquareGroup = 2;
constexpr std::size_t kFirstNetworkGroup = 3;

/// A mutation multiplies or divides a step size by this percentage.
constexpr int kStepSizePercent = 110;

constexpr std::size_t kPawn = index(book::Piece::pawn);
constexpr std::size_t kKing = index(book::Piece::king);

/// A vector that a mutation adds or subtracts, multiplied by the step size of `group`. A game says little
/// about one weight, so most directions change many related weights together.
struct Direction {
    std::size_t group = 0;
    std::vector<std::pair<std::size_t, int>> terms{};  ///< A weight's index and its change.
};

/// Returns the range of table entries that `piece` can occupy.
std::pair<std::size_t, std::size_t> get_entry_range(std::size_t piece) {
    return piece == kPawn ? std::pair{4UZ, kTableSize - 4} : std::pair{0UZ, kTableSize};
}

void add_table_directions(std::vector<Direction>& directions, std::size_t piece) {
    // Adds two directions: the same change in both phases, and opposite changes of 3/4 the size.
    const auto add_shape = [&](std::size_t group, const auto& get_change) {
        for (const bool is_opposite : {false, true}) {
            Direction direction{group};
            for (auto [entry, end] = get_entry_range(piece); entry < end; ++entry) {
                const int full_change = get_change(static_cast<int>(entry % 4), static_cast<int>(entry / 4));
                const int change = is_opposite ? full_change * 3 / 4 : full_change;
                if (change == 0) continue;
                direction.terms.emplace_back(get_table_index(0, piece, entry), change);
                direction.terms.emplace_back(get_table_index(1, piece, entry),
                                             is_opposite ? -change : change);
            }
            if (!direction.terms.empty()) directions.push_back(std::move(direction));
        }
    };
    // `normalize_genome` moves this constant term into the material value.
    if (piece != kKing) add_shape(kMaterialGroup, [&](int, int) { return 8 + kPieceValues[piece] / 25; });
    add_shape(kShapeGroup,
              [](int file, int rank) { return 3 * (compute_centrality(book::square_at(file, rank)) - 3); });
    add_shape(kShapeGroup, [](int, int rank) { return 3 * (rank - 2); });
    if (piece == kPawn) add_shape(kShapeGroup, [](int, int rank) { return rank < 3 ? 0 : 2 << (rank - 2); });
    for (int line = 0; line < 8; ++line) {
        add_shape(kShapeGroup, [&](int, int rank) { return rank == line ? 7 : 0; });
        add_shape(kShapeGroup, [&](int file, int) { return file == line ? 6 : 0; });
    }
    for (int entry = 0; std::cmp_less(entry, kTableSize); ++entry)
        add_shape(kSquareGroup, [&](int file, int rank) { return rank * 4 + file == entry ? 5 : 0; });
}

void add_unit_directions(std::vector<Direction>& directions, std::size_t network, std::size_t unit) {
    const std::size_t group = kFirstNetworkGroup + network;
    directions.push_back({group, {{get_output_index(network, unit), 16}}});
    directions.push_back({group, {{get_bias_index(network, unit), 24}}});
    for (std::size_t piece = 0; piece < 2 * kPieceCount; ++piece) {
        Direction all_squares{group};
        for (std::size_t square = 0; square < kRegionSize; ++square) {
            all_squares.terms.emplace_back(get_input_index(network, unit, piece, square), 16);
            directions.push_back({group, {all_squares.terms.back()}});
        }
        directions.push_back(std::move(all_squares));
    }
}

std::vector<Direction> make_directions() {
    std::vector<Direction> directions;
    for (std::size_t piece = 0; piece < kPieceCount; ++piece) add_table_directions(directions, piece);
    for (std::size_t network = 0; network < kNetworkCount; ++network) {
        for (std::size_t unit = 0; unit < kUnitCount; ++unit) add_unit_directions(directions, network, unit);
    }
    return directions;
}

int sample_sign(Random& random) {
    return sample_index(random, 2) == 0 ? 1 : -1;
}

int clamp_gene(std::int64_t gene) {
    constexpr std::int64_t kMaxGene = std::int64_t{kMaxWeight} * kFixedPointOne;
    return static_cast<int>(std::clamp(gene, -kMaxGene, kMaxGene));
}

/// Moves the mean of each table into the material value, and scales the evaluation so that a full set of
/// pieces keeps its plain value. Otherwise selection inflates all weights, which weakens the mutations.
void normalize_genome(Genome& genome) {
    constexpr std::array<std::int64_t, kPieceCount> kInitialCounts = {8, 2, 2, 2, 1, 0};
    std::int64_t total = 0;
    std::int64_t plain_total = 0;
    for (std::size_t phase = 0; phase < kPhaseCount; ++phase) {
        for (std::size_t piece = 0; piece < kPieceCount; ++piece) {
            const auto [begin, end] = get_entry_range(piece);
            const auto table =
                std::span(genome.genes).subspan(get_table_index(phase, piece, begin), end - begin);
            const int mean = std::accumulate(table.begin(), table.end(), 0) / static_cast<int>(table.size());
            for (int& gene : table) gene -= mean;
            if (piece == kKing) continue;
            int& material = genome.genes[get_material_index(phase, piece)];
            material += mean;
            total += kInitialCounts[piece] * material;
            plain_total += kInitialCounts[piece] * kPieceValues[piece] * kFixedPointOne;
        }
    }
    const auto rescale_gene = [&](int& gene) {
        gene = clamp_gene(gene * plain_total / std::max<std::int64_t>(total, 1));
    };
    std::ranges::for_each(std::span(genome.genes).first(get_output_index(0, 0)), rescale_gene);
    for (std::size_t network = 0; network < kNetworkCount; ++network) {
        for (std::size_t unit = 0; unit < kUnitCount; ++unit)
            rescale_gene(genome.genes[get_output_index(network, unit)]);
    }
}

}  // namespace

Genome make_initial_genome(Random& random) {
    Genome genome;
    std::ranges::transform(make_material_weights(), genome.genes.begin(),
                           [](int weight) { return weight * kFixedPointOne; });
    genome.step_sizes.fill(kFixedPointOne);
    for (std::size_t network = 0; network < kNetworkCount; ++network) {
        for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
            genome.genes[get_bias_index(network, unit)] = 32 * kFixedPointOne;
            for (std::size_t piece = 0; piece < 2 * kPieceCount; ++piece) {
                std::fill_n(&genome.genes[get_input_index(network, unit, piece, 0)], kRegionSize,
                            sample_sign(random) * 16 * kFixedPointOne);
            }
        }
    }
    return genome;
}

Weights round_to_weights(const Genome& genome) {
    Weights weights{};
    std::ranges::transform(genome.genes, weights.begin(), [](int gene) {
        return static_cast<std::int16_t>(
            (clamp_gene(gene) + (gene < 0 ? -kFixedPointOne : kFixedPointOne) / 2) / kFixedPointOne);
    });
    return weights;
}

std::array<Genome, 2> make_mirrored_offspring(const Genome& parent, Random& random) {
    static const std::vector<Direction> kDirections = make_directions();
    std::array offspring = {parent, parent};
    for (std::size_t group = 0; group < kGroupNames.size(); ++group) {
        const std::size_t larger = sample_index(random, 2);
        offspring[larger].step_sizes[group] = parent.step_sizes[group] * kStepSizePercent / 100;
        offspring[1 - larger].step_sizes[group] = parent.step_sizes[group] * 100 / kStepSizePercent;
    }
    for (const Direction& direction : kDirections) {
        const int sign = sample_sign(random);
        for (const auto& [gene, change] : direction.terms) {
            offspring[0].genes[gene] += sign * change * offspring[0].step_sizes[direction.group];
            offspring[1].genes[gene] -= sign * change * offspring[1].step_sizes[direction.group];
        }
    }
    return offspring;
}

void Recombination::add_survivor(const Genome& survivor, int weight) {
    const auto add_weighted = [&](std::int64_t sum, std::int64_t value) { return sum + weight * value; };
    std::ranges::transform(gene_sums_, survivor.genes, gene_sums_.begin(), add_weighted);
    std::ranges::transform(step_size_sums_, survivor.step_sizes, step_size_sums_.begin(), add_weighted);
    total_weight_ += weight;
}

Genome Recombination::make_parent() const {
    Genome parent;
    std::ranges::transform(gene_sums_, parent.genes.begin(),
                           [&](std::int64_t sum) { return clamp_gene(sum / total_weight_); });
    std::ranges::transform(step_size_sums_, parent.step_sizes.begin(), [&](std::int64_t sum) {
        return std::clamp(static_cast<int>(sum / total_weight_), kMinStepSize, kMaxStepSize);
    });
    normalize_genome(parent);
    return parent;
}

}  // namespace sample
