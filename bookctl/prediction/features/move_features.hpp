#pragma once

#include "prediction/context.hpp"
#include "prediction/features/feature_writer.hpp"

namespace bookctl::prediction {

/// Writes the features of the legal `move` in `context`, whose position is `board`. A change needs a new
/// `kModelFormatVersion`.
void write_move_features(const Context& context, const Board& board, book::Move move, FeatureWriter& out);

}  // namespace bookctl::prediction
