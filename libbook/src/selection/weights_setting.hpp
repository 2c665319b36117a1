#pragma once

namespace book {

/// A book has this setting if it was flattened from layers in which a Polyglot book followed all its weights.
/// Its moves from external books then do so too, unless a mode or a minimum is set.
inline constexpr const char* kFollowsWeightsSetting = "follows-weights";

}  // namespace book
