#include "switchback/analysis/matrix.h"

#include <fmt/format.h>

#include "analysis/sites/spread.h"
#include "base/parallel.h"

namespace switchback {

CostMatrix cost_matrix(const SearchSpace& space, const std::vector<Stop>& from,
                       const std::vector<Stop>& to, bool with_routes, const Control& control) {
  const auto sources_at = [](const std::vector<Stop>& stops) {
    std::vector<Source> sources(stops.size());
    std::ranges::transform(stops, sources.begin(), source_at);
    return sources;
  };
  return cost_matrix_between(space, sources_at(from), sources_at(to), with_routes, control);
}

CostMatrix cost_matrix_between(const SearchSpace& space, const std::vector<Source>& from,
                               const std::vector<Source>& to, bool with_routes,
                               const Control& control, double max_cost) {
  constexpr std::size_t most_pairs = 100'000'000;
  const std::size_t pairs = from.size() * to.size();
  if (pairs > most_pairs) {
    throw InputError(fmt::format("{} x {} points are more than the limit of {} pairs", from.size(),
                                 to.size(), most_pairs));
  }
  const bool with_times = space.has_times();
  const MemoryCharge charge(
      pairs * ((with_times ? 2 : 1) * sizeof(double) + (with_routes ? sizeof(Plan) : 0)));
  CostMatrix matrix{stops_at(from), stops_at(to), std::vector<double>(pairs, infinity),
                    std::vector<Plan>(with_routes ? pairs : 0),
                    std::vector<double>(with_times ? pairs : 0, infinity)};
  // One search serves a whole row, or a whole column where those are fewer.
  const bool by_row = from.size() <= to.size();
  const std::vector<Source>& seeds = by_row ? from : to;
  const Destinations others(space, by_row ? to : from,
                            by_row ? Direction::from_seeds : Direction::toward_seeds);
  std::vector<MemoryCharge> route_charges(seeds.size());
  share_out(seeds.size(), control, [&](std::size_t seed) {
    Spread spread(others, seeds[seed],
                  {max_cost / (with_routes ? least_share_of_estimate(space) : 1)},
                  control.silent());
    for (const Reached arrival : spread.arrivals()) {
      const std::size_t origin = by_row ? seed : arrival.end;
      const std::size_t pair = origin * to.size() + (by_row ? arrival.end : seed);
      Trip trip = spread.trip_to(arrival, with_times, with_routes && arrival.cost > 0);
      if (from[origin].cost + trip.cost > max_cost) continue;
      matrix.costs[pair] = from[origin].cost + trip.cost;
      if (with_times) matrix.times[pair] = from[origin].cost + trip.time;
      if (!trip.plan.route) continue;
      route_charges[seed].add(trip.plan.route->bytes());
      matrix.routes[pair] = std::move(trip.plan);
    }
  });
  std::erase_if(matrix.routes, [](const Plan& plan) { return !plan.route; });
  return matrix;
}

}  // namespace switchback
