#include "progress_plot.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <format>
#include <span>
#include <string_view>

namespace sample {
namespace {

// The layout of one chart, in pixels.
constexpr int kLeft = 60;
constexpr int kWidth = 520;
constexpr int kHeight = 200;
constexpr int kLegendLeft = kLeft + kWidth + 16;

constexpr auto kColors =
    std::to_array<std::string_view>({"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555"});
static_assert(kColors.size() >= kGroupNames.size());

/// Maps a range that includes 0 to pixels.
struct Axis {
    int min = 0;
    int max = 1;

    void include_value(int value) {
        min = std::min(min, value);
        max = std::max(max, value);
    }

    [[nodiscard]] int convert_to_pixels(int value, int length) const {
        return (value - min) * length / (max - min);
    }

    /// Returns at most 9 multiples of a round number.
    [[nodiscard]] std::vector<int> get_ticks() const {
        int step = 1;
        for (int i = 0; (max - min) / step > 8; ++i) step = i % 3 == 1 ? step * 5 / 2 : step * 2;
        std::vector<int> ticks;
        for (int tick = min / step * step; tick <= max; tick += step) ticks.push_back(tick);
        return ticks;
    }
};

/// Draws one line for each of `names` at `top`. `get_value` takes a point and an index into `names`.
std::string render_chart(const std::vector<ProgressPoint>& progress, int top, std::string_view title,
                         std::span<const std::string_view> names,
                         int (*get_value)(const ProgressPoint&, std::size_t)) {
    Axis x_axis;
    Axis y_axis;
    for (const ProgressPoint& point : progress) {
        x_axis.include_value(point.generation);
        for (std::size_t series = 0; series < names.size(); ++series)
            y_axis.include_value(get_value(point, series));
    }
    const auto get_x = [&](int generation) { return kLeft + x_axis.convert_to_pixels(generation, kWidth); };
    const auto get_y = [&](int value) { return top + kHeight - y_axis.convert_to_pixels(value, kHeight); };

    std::string svg =
        std::format("<text x='{}' y='{}' font-weight='bold'>{}</text>\n", kLeft, top - 14, title);
    for (const int tick : y_axis.get_ticks()) {
        svg += std::format(
            "<path d='M{0} {1}h{2}' stroke='#ddd'/><text x='{3}' y='{1}' dy='4' "
            "text-anchor='end'>{4}</text>\n",
            kLeft, get_y(tick), kWidth, kLeft - 8, tick);
    }
    for (const int tick : x_axis.get_ticks())
        svg += std::format("<text x='{}' y='{}' text-anchor='middle'>{}</text>\n", get_x(tick),
                           top + kHeight + 18, tick);
    svg += std::format("<text x='{}' y='{}'>generation</text>\n", kLegendLeft, top + kHeight + 18);
    for (std::size_t series = 0; series < names.size(); ++series) {
        svg += std::format("<polyline fill='none' stroke='{}' stroke-width='2' points='", kColors[series]);
        for (const ProgressPoint& point : progress)
            svg += std::format("{},{} ", get_x(point.generation), get_y(get_value(point, series)));
        svg += std::format("'/>\n<text x='{}' y='{}' fill='{}'>{}</text>\n", kLegendLeft,
                           top + 12 + 18 * static_cast<int>(series), kColors[series], names[series]);
    }
    return svg;
}

}  // namespace

std::string render_progress_plot(const std::vector<ProgressPoint>& progress) {
    return "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='550' font-family='sans-serif' "
           "font-size='13'>\n"
           "<rect width='720' height='550' fill='white'/>\n" +
           render_chart(progress, 40, "Elo against each evaluator, at equal nodes", kReferenceNames,
                        [](const ProgressPoint& point, std::size_t series) { return point.elo[series]; }) +
           render_chart(progress, 315, "Step size, in percent of its initial value", kGroupNames,
                        [](const ProgressPoint& point, std::size_t series) {
                            return point.step_sizes[series] * 100 / kFixedPointOne;
                        }) +
           "</svg>\n";
}

}  // namespace sample
