#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace bookctl::prediction {

/// One value for each parameter of a network. The alignment keeps vector loads within a cache line.
using ParameterVector = std::vector<float, boost::alignment::aligned_allocator<float, 64>>;

}  // namespace bookctl::prediction
