#include "operations/engine_job.hpp"

#include <unordered_set>

#include "graph/chess960_roots.hpp"

namespace bookctl {

EnginePool EngineJobOptions::start_pool() const {
    return {std::span(&engine, 1), worker_count};
}

ProgressCallback EngineJobOptions::start_progress() const {
    if (make_progress_callback) return make_progress_callback();
    return [](std::uint64_t /*done*/, std::uint64_t /*total*/) { return true; };
}

std::vector<book::Game> get_start_lines(book::LayeredBook& layered_book,
                                        const std::optional<book::Game>& start,
                                        std::optional<book::Variant> variant) {
    if (start) return {*start};
    const std::vector<book::Position> roots =
        variant ? get_variant_roots(layered_book, *variant) : layered_book.get_roots();
    return {roots.begin(), roots.end()};
}

std::vector<book::Game> get_expansion_start_lines(book::LayeredBook& layered_book,
                                                  const std::optional<book::Game>& start,
                                                  std::optional<book::Variant> variant) {
    std::vector<book::Game> lines = get_start_lines(layered_book, start, variant);
    if (start || variant != book::Variant::chess960) return lines;
    std::unordered_set<book::Key> root_keys;
    for (const book::Game& line : lines) root_keys.insert(line.start().key());
    for (const book::Position& position : book::make_chess960_starts()) {
        if (!root_keys.contains(position.key())) lines.emplace_back(position);
    }
    return lines;
}

void throw_if_interrupted(const RunStatistics& statistics) {
    if (!statistics.interrupted) return;
    throw book::Error(
        book::ErrorCode::interrupted,
        "interrupted; no rating has changed, and the same command resumes from the stored evaluations");
}

}  // namespace bookctl
