#include "operations/json/coverage_json.hpp"

#include "book/chess/notation.hpp"
#include "operations/text_format.hpp"

namespace bookctl {

Json to_json(const Coverage& coverage) {
    Json gaps = Json::array();
    for (const CoverageGap& gap : coverage.gaps) {
        gaps.push_back({{"line", format_line(gap.line)},
                        {"move", to_numbered_san(gap.line.position(), gap.move)},
                        {"probability", round_fraction(gap.probability)},
                        {"games", gap.game_count},
                        {"fen", gap.line.position().fen()},
                        {"opening", to_json(gap.opening)}});
    }
    Json depths = Json::array();
    for (const DepthShare& depth : coverage.depths) {
        depths.push_back({{"ply", depth.ply},
                          {"share", round_fraction(depth.share)},
                          {"gap_share", round_fraction(depth.gap_share)}});
    }
    Json line_ends = Json::array();
    for (const LineEnd& end : coverage.line_ends)
        line_ends.push_back(
            {{"line", format_line(end.line)}, {"probability", round_fraction(end.probability)}});
    return {{"coverage", round_fraction(coverage.coverage)},
            {"gaps", gaps},
            {"gap_count", coverage.gap_count},
            {"depths", depths},
            {"ended", round_fraction(coverage.ended_share)},
            {"unknown", round_fraction(coverage.unknown_share)},
            {"line_ends", line_ends}};
}

}  // namespace bookctl
