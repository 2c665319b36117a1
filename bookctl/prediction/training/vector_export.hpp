#pragma once

// Training vectors for other programs; docs/prediction.md specifies them. Both functions write the selected
// moves of `games` in order, and return their count. `thread_count` is 0 for all cores.

#include "formats/io/byte_sink.hpp"
#include "prediction/training/game_set.hpp"

namespace bookctl::prediction {

std::uint64_t write_epd_vectors(const GameSet& games, formats::ByteSink& out, int thread_count);
std::uint64_t write_npy_vectors(const GameSet& games, formats::ByteSink& out, int thread_count);

}  // namespace bookctl::prediction
