#pragma once

// A record stores a position in its normal form: White is to move, and if nobody can castle, White's king is
// on the files e to h. It stands for up to four symmetric positions.

#include <optional>

#include "book/chess/position.hpp"

namespace formats::ctg {

/// A set of the two reflections below. Symmetries compose by XOR, and each is its own inverse.
using Symmetry = std::uint8_t;
inline constexpr Symmetry kSwapColors = 1;  ///< Also reverses the ranks.
inline constexpr Symmetry kMirrorFiles = 2;
inline constexpr Symmetry kSymmetryCount = 4;

/// Returns the symmetry that converts `position` to its normal form.
Symmetry find_normalizing_symmetry(const book::Position& position) noexcept;

book::Move apply_symmetry(book::Move move, Symmetry symmetry) noexcept;

/// Returns the key of the image of `position` under `symmetry`, without the en passant file.
/// Precondition: `symmetry` mirrors the files only if nobody can castle.
book::Key compute_symmetric_key(const book::Position& position, Symmetry symmetry) noexcept;

/// Returns the part of a key for the image of the en passant file `file`; 0 if there is none.
book::Key compute_en_passant_key(std::optional<std::uint8_t> file, Symmetry symmetry) noexcept;

}  // namespace formats::ctg
