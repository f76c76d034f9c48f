#include "switchback/analysis/matrix.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "route/grid_search.h"
#include "route/trails/itinerary.h"
#include "switchback/route/stops.h"
#include "switchback/search/tile_search.h"

namespace switchback {
namespace {

/// In free directions, points that are close need no cell centre between them.
double direct_cost(const SearchSpace& space, GridPoint from, GridPoint to) {
  if (!space.free_traveller() || space.terrain().trails().stay_on ||
      grid_length(to - from) > 2 * space.moves().reach())
    return infinity;
  return snapped(from) == snapped(to)
             ? 0
             : Pricer(space.terrain(), space.traveller()).leg_cost(from, to);
}

}  // namespace

CostMatrix cost_matrix(const SearchSpace& space, std::vector<Stop> from, std::vector<Stop> to,
                       bool with_routes, const Control& control) {
  constexpr std::size_t most_pairs = 100'000'000;
  const std::size_t pairs = from.size() * to.size();
  if (pairs > most_pairs) {
    throw InputError(fmt::format("{} x {} points are more than the limit of {} pairs", from.size(),
                                 to.size(), most_pairs));
  }
  const MemoryCharge charge(pairs * (sizeof(double) + (with_routes ? sizeof(Plan) : 0)));
  CostMatrix matrix{std::move(from), std::move(to), std::vector<double>(pairs),
                    std::vector<Plan>(with_routes ? pairs : 0)};
  // One search serves a whole row, or a whole column where those are fewer.
  const bool by_row = matrix.from.size() <= matrix.to.size();
  const std::vector<Stop>& seeds = by_row ? matrix.from : matrix.to;
  const std::vector<Stop>& ends = by_row ? matrix.to : matrix.from;
  std::vector<MemoryCharge> route_charges(seeds.size());
  const Direction direction = by_row ? Direction::from_seeds : Direction::toward_seeds;
  std::vector<std::vector<Terminal>> targets(ends.size());
  std::vector<std::vector<Approach>> by_trail(ends.size());
  const auto reach = [](const SearchSpace& own, GridPoint point, Direction way,
                        std::vector<Approach>& ways) {
    if (!own.trails()) return terminals_for(own, point, way);
    return terminals_of(ways = approaches(own, point, way, own.free_traveller().has_value()));
  };
  const auto solve = [&](std::size_t seed, const Terrain& terrain,
                         const std::vector<std::size_t>& chosen_ends) {
    const SearchSpace own = terrain.rules() == space.terrain().rules() ? space : space.on(terrain);
    std::vector<Approach> own_ways;
    SearchRequest request =
        request_between(reach(own, seeds[seed].point, direction, own_ways), {}, control.silent());
    request.direction = direction;
    request.until.all_targets = true;
    for (const std::size_t end : chosen_ends)
      std::ranges::copy(targets[end], std::back_inserter(request.until.targets));
    const CostField field = search_tiles(own, request);
    for (const std::size_t end : chosen_ends) {
      const auto [origin, destination] = by_row ? std::pair(seed, end) : std::pair(end, seed);
      const std::size_t pair = origin * matrix.to.size() + destination;
      const auto& [from_stop, to_stop] = std::tie(matrix.from[origin], matrix.to[destination]);
      double& cost = matrix.costs[pair] =
          std::min(field.least_at(targets[end]), direct_cost(own, from_stop.point, to_stop.point));
      if (own.trails() && grid_length(to_stop.point - from_stop.point) < 8) {
        const Itinerary near = by_row ? along_one_link(own, own_ways, by_trail[end])
                                      : along_one_link(own, by_trail[end], own_ways);
        cost = from_stop.point == to_stop.point ? 0 : std::min(cost, near.cost);
      }
      if (!with_routes || cost == infinity || cost == 0) continue;
      Plan& plan = matrix.routes[pair];
      if (const std::optional<Traveller>& traveller = own.free_traveller()) {
        plan = Planner(terrain, {*traveller}).plan({from_stop, to_stop}, request.control);
        cost = plan.route ? plan.route->total.cost : infinity;
      } else {
        plan = plan_along(own, trace_path(own, field, targets[end], request.control), direction,
                          from_stop, to_stop);
      }
      if (plan.route) route_charges[seed].add(plan.route->bytes());
    }
  };

  std::vector<std::string> notes;
  const Terrain with_sea = terrain_for(space.terrain(), ends, notes);
  Ground ground(space.terrain());
  std::vector<std::size_t> on_land;
  std::vector<std::size_t> at_sea;
  const SearchSpace afloat = space.on(with_sea);
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const bool is_at_sea = is_sea(ground.obstacle(cell_at(ends[i].point)));
    (is_at_sea ? at_sea : on_land).push_back(i);
    targets[i] = reach(is_at_sea ? afloat : space, ends[i].point, opposite(direction), by_trail[i]);
  }
  share_out(seeds.size(), control, [&](std::size_t seed) {
    std::vector<std::string> unused;
    if (!on_land.empty()) solve(seed, terrain_for(space.terrain(), {seeds[seed]}, unused), on_land);
    if (!at_sea.empty()) solve(seed, with_sea, at_sea);
  });
  std::erase_if(matrix.routes, [](const Plan& plan) { return !plan.route; });
  return matrix;
}

}  // namespace switchback
