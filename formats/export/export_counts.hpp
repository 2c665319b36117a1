#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>

namespace formats {

/// Why a format with weights omits a move. If several reasons apply, the first counts.
enum class OmissionReason : std::uint8_t {
    ban,
    too_few_games,
    policy,  ///< The policy `cycle` excludes it, or its probability is 0.
    zero_rating,
    low_rating,        ///< Above 0 and below the minimum.
    no_wins_or_draws,  ///< Only with `Weights::results`.
    unreachable,       ///< The format has only lines from the standard starting position.
    size_limit,
};

inline constexpr auto kOmissionReasonNames =
    std::to_array<std::string_view>({"ban", "too_few_games", "policy", "zero_rating", "low_rating",
                                     "no_wins_or_draws", "unreachable", "size_limit"});

/// Move counts, indexed by `OmissionReason`.
using OmissionCounts = std::array<std::uint64_t, kOmissionReasonNames.size()>;

/// The size of an export.
struct ExportCounts {
    std::uint64_t position_count = 0;
    std::uint64_t move_count = 0;
    std::uint64_t unreachable_move_count = 0;  ///< Moves that are not reachable from a root position.
    OmissionCounts omissions{};
    /// Lines that the size limit ends in a position whose moves are written after another move order.
    std::uint64_t truncated_transposition_count = 0;

    [[nodiscard]] std::uint64_t get_omitted_move_count() const noexcept {
        return std::reduce(omissions.begin(), omissions.end());
    }
};

}  // namespace formats
