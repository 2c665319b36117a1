#pragma once

#include <cstdint>

#include "prediction/parameter_vector.hpp"

namespace bookctl::prediction {

/// What a checkpoint holds besides the model.
struct TrainingState {
    std::uint64_t games_checksum = 0;
    std::uint64_t seed = 0;
    // The training ends at the first of these limits.
    std::uint64_t max_position_count = 0;
    std::uint64_t max_milliseconds = 0;  ///< 0 for no limit.

    std::uint64_t position_count = 0;
    std::uint64_t milliseconds = 0;
    std::uint64_t step_count = 0;
    std::uint64_t epoch_index = 0;
    std::uint64_t epoch_offset = 0;  ///< The number of samples used in this epoch.
    ParameterVector first_moments{};
    ParameterVector second_moments{};
};

}  // namespace bookctl::prediction
