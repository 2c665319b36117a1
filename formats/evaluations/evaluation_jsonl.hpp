#pragma once

// Engine evaluations, one JSON object per line. `search` writes them and `scores` reads them.

#include <utility>
#include <vector>

#include "book/chess/position.hpp"
#include "formats/io/byte_sink.hpp"
#include "formats/io/input.hpp"
#include "storage/tables.hpp"

namespace formats {

/// The maximum magnitude of the field `centipawns`, which is the score of a checkmate.
inline constexpr int kMaxEvaluationCentipawns = 32'000;

void write_evaluation_line(const book::Position& position, const book::Evaluation& evaluation,
                           ByteSink& sink);
/// Throws `book::Error` with the input name and line number of an invalid line.
std::vector<std::pair<book::Key, book::Evaluation>> read_evaluations(const Input& input);

}  // namespace formats
