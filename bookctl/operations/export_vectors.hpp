#pragma once

#include "formats/import/import.hpp"

namespace bookctl {

struct ExportVectorsOptions {
    std::filesystem::path target{};  ///< Its extension selects EPD or NumPy's format.
    formats::InputList inputs{};
    /// See `prediction::read_game_set`.
    formats::ImportOptions reading{.plies = book::ImportedGame::kMaxPlies};
    bool force = false;
};

struct ExportVectorsResult {
    formats::GameCounts games;
    std::uint64_t position_count = 0;
};

/// Writes each selected position of the games with the move played. Throws `book::Error`.
ExportVectorsResult export_vectors(const ExportVectorsOptions& options);

}  // namespace bookctl
