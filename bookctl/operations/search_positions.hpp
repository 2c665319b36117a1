#pragma once

#include "engine/analysis/search_limits.hpp"
#include "formats/io/byte_sink.hpp"
#include "formats/io/input.hpp"
#include "operations/engine_job.hpp"

namespace bookctl {

struct SearchPositionsOptions {
    std::uint64_t nodes_per_position = SearchLimits{}.nodes_per_position;
    EngineJobOptions job{};
};

/// Evaluates the FENs of `input` as `check_book` would, and writes one JSON line for each to `sink`, in order
/// of completion. Throws `book::Error` with the code `interrupted` if the progress callback interrupts it.
RunStatistics search_positions(const formats::Input& input, formats::ByteSink& sink,
                               const SearchPositionsOptions& options);

}  // namespace bookctl
