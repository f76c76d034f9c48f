#include "route/climb.h"
#include <tuple>
#include "base/median.h"

namespace switchback {

double least_real_rise(Ground& ground, std::span<const RoutePoint> points) {
  constexpr int samples = 100;
  constexpr double deviations = 6;
  // This mask cancels any plane, ridge or bowl. Of white noise it leaves 6 standard deviations, and
  // half of those are under 0.6745 of that.
  std::vector<double> residues;
  for (int i = 0; i < samples; ++i) {
    const double metres =
        std::lerp(points.front().distance_m, points.back().distance_m, (i + 0.5) / samples);
    const Cell cell = cell_at(std::ranges::lower_bound(points.first(points.size() - 1), metres, {},
                                                       &RoutePoint::distance_m)
                                  ->at);
    const GridSize size = ground.terrain().size();
    const Cell middle{std::max(1, std::min(cell.col, size.cols - 2)),
                      std::max(1, std::min(cell.row, size.rows - 2))};
    double sum = 0;
    for_each_cell(window_of({}).grown(1), [&](Cell step) {
      sum += (step.col == 0 ? -2.0 : 1.0) * (step.row == 0 ? -2 : 1) * ground.height(middle + step);
    });
    if (!std::isnan(sum)) residues.push_back(std::abs(sum) / (6 * 0.6745));
  }
  return std::min({deviations * median_of(residues), 10.0,
                   ground.metric().at(points.front().at).cell_size() / 3});
}

Climb climb_of(std::span<const double> heights, double least_m, double net_rise) {
  Climb climb;
  // The extremes since the last rise or fall that counted.
  double low = infinity;
  double high = -infinity;
  int trend = 0;
  for (const double height : heights) {
    if (std::isnan(height)) continue;
    if (trend > 0 ? height > high : height - low > least_m) {
      climb.ascent_m += height - (trend > 0 ? high : low);
      std::tie(high, trend) = std::pair(height, 1);
    } else if (trend < 0 ? height < low : high - height > least_m) {
      climb.descent_m += (trend < 0 ? low : high) - height;
      std::tie(low, trend) = std::pair(height, -1);
    } else if (trend == 0) {
      std::tie(low, high) = std::pair(std::min(low, height), std::max(high, height));
    }
  }
  const double sum = std::max(climb.ascent_m + climb.descent_m, std::abs(net_rise));
  return {(sum + net_rise) / 2, (sum - net_rise) / 2};
}

}  // namespace switchback
