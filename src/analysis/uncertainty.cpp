#include "switchback/analysis/uncertainty.h"

#include <mutex>

#include "base/parallel.h"
#include "switchback/route/stops.h"

namespace switchback {

CostSpread Uncertainty::spread() const {
  std::vector<double> found = costs;
  std::erase(found, infinity);
  std::ranges::sort(found);
  CostSpread spread{static_cast<int>(costs.size()), static_cast<int>(costs.size() - found.size())};
  if (found.empty()) return spread;
  const auto count = static_cast<double>(found.size());
  const auto quantile = [&](double share) {
    const double at = share * (count - 1);
    const auto below = static_cast<std::size_t>(at);
    return std::lerp(found[below], found[std::min(below + 1, found.size() - 1)],
                     at - std::floor(at));
  };
  spread.low = quantile(0.05);
  spread.median = quantile(0.5);
  spread.high = quantile(0.95);
  double sum = 0;
  for (const double cost : found) sum += cost - spread.median;
  spread.mean = spread.median + sum / count;
  double squares = 0;
  for (const double cost : found) squares += (cost - spread.mean) * (cost - spread.mean);
  spread.deviation = std::sqrt(squares / std::max(count - 1, 1.0));
  return spread;
}

Uncertainty plan_with_error(const Planner& planner, const std::vector<Stop>& stops,
                            const DemError& error, int runs, const Control& control,
                            JobShare share) {
  std::vector<std::string> notes;
  std::vector<Stop> placed = stops;
  const Terrain terrain = place_stops(planner.terrain(), placed, planner.options().snap_m, notes);
  RouteOptions options = planner.options();
  options.snap_m += 3 * MetricReader(terrain.elevation()).at(stops.at(0).point).cell_size();
  Uncertainty result{error, std::vector<double>(share.size(std::max(runs, 0)), infinity)};
  std::mutex counting;
  share_out(result.costs.size(), control, [&](std::size_t run) {
    const Planner drawn(
        with_error(terrain, error, static_cast<std::uint32_t>(share.begin(runs) + run)), options);
    const std::optional<Route> route = drawn.plan_each({stops}, control.silent()).front().route;
    if (!route) return;
    result.costs[run] = route->total.cost;
    const std::lock_guard lock(counting);
    result.counts.add(route->lines);
  });
  return result;
}

}  // namespace switchback
