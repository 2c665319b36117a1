#pragma once

#include <string>
#include <vector>

#include "evolution.hpp"

namespace sample {

/// Returns an SVG document with two charts by generation: Elo against each reference, and the step sizes.
std::string render_progress_plot(const std::vector<ProgressPoint>& progress);

}  // namespace sample
