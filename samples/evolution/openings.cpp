#include "openings.hpp"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "self_play.hpp"

namespace sample {
namespace {

constexpr int kFirstPly = 8;
constexpr int kLastPly = 24;
/// Bounds the time and memory for a large book.
constexpr std::size_t kMaxPositionsPerPly = 2000;

struct Line {
    book::Position position;
    bool is_held_out = false;
};

}  // namespace

Openings read_openings(const std::filesystem::path& path) {
    const book::Book source(path, {.read_only = true});
    Openings openings;
    std::set<book::Key> visited;
    std::map<book::Key, Line> lines = {{book::Position().key(), {}}};
    for (int ply = 1; ply <= kLastPly; ++ply) {
        std::map<book::Key, Line> next_lines;
        for (const auto& [key, line] : lines) {
            for (const book::BookMove& entry : source.moves(line.position)) {
                const book::Position next = line.position.after(entry.move);
                if (!visited.insert(next.key()).second) continue;
                next_lines[next.key()] = {next, ply == kFirstPly ? next.key() % 4 == 0 : line.is_held_out};
            }
        }
        while (next_lines.size() > kMaxPositionsPerPly) next_lines.erase(next_lines.begin());
        lines = std::move(next_lines);
        for (const auto& [key, line] : lines) {
            if (ply >= kFirstPly && compute_material_lead(line.position) == 0)
                (line.is_held_out ? openings.held_out : openings.training).push_back(line.position);
        }
    }
    if (openings.training.empty() || openings.held_out.empty()) {
        throw book::Error(book::ErrorCode::bad_input, path.string() + ": too few lines of at least " +
                                                          std::to_string(kFirstPly) +
                                                          " plies for training and held-out openings");
    }
    return openings;
}

}  // namespace sample
