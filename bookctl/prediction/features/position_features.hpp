#pragma once

#include "prediction/context.hpp"
#include "prediction/elo_range.hpp"
#include "prediction/features/feature_writer.hpp"

namespace bookctl::prediction {

/// Writes the features of `context`, whose position is `board`. A change needs a new `kModelFormatVersion`.
void write_position_features(const Context& context, const Board& board, EloRange elo_range,
                             FeatureWriter& out);

}  // namespace bookctl::prediction
