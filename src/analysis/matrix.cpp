#include "switchback/analysis/matrix.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "route/grid_search.h"
#include "switchback/route/stops.h"
#include "switchback/search/tile_search.h"

namespace switchback {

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
  const auto solve = [&](std::size_t seed, const Terrain& terrain,
                         const std::vector<std::size_t>& chosen_ends) {
    const SearchSpace own = terrain.rules() == space.terrain().rules()
                                ? space
                                : SearchSpace(terrain, space.traveller(), space.moves());
    SearchRequest request = request_between({{cell_at(seeds[seed].point)}}, {}, control.silent());
    request.direction = by_row ? Direction::from_seeds : Direction::toward_seeds;
    request.until.all_targets = true;
    for (const std::size_t end : chosen_ends)
      request.until.targets.push_back({cell_at(ends[end].point)});
    const CostField field = search_tiles(own, request);
    for (const std::size_t end : chosen_ends) {
      const auto [origin, destination] = by_row ? std::pair(seed, end) : std::pair(end, seed);
      const std::size_t pair = origin * matrix.to.size() + destination;
      const Terminal target{cell_at(ends[end].point)};
      matrix.costs[pair] = field.at(target.cell);
      const CellPath path =
          with_routes ? trace_path(own, field, {target}, request.control) : CellPath{};
      if (path.cells.size() < 2) continue;
      matrix.routes[pair] =
          plan_along(own, path, request.direction, matrix.from[origin], matrix.to[destination]);
      route_charges[seed].add(matrix.routes[pair].route->bytes());
    }
  };

  std::vector<std::string> notes;
  const Terrain with_sea = terrain_for(space.terrain(), ends, notes);
  Ground ground(space.terrain());
  std::vector<std::size_t> on_land;
  std::vector<std::size_t> at_sea;
  for (std::size_t i = 0; i < ends.size(); ++i)
    (is_sea(ground.obstacle(cell_at(ends[i].point))) ? at_sea : on_land).push_back(i);
  share_out(seeds.size(), control, [&](std::size_t seed) {
    std::vector<std::string> unused;
    if (!on_land.empty()) solve(seed, terrain_for(space.terrain(), {seeds[seed]}, unused), on_land);
    if (!at_sea.empty()) solve(seed, with_sea, at_sea);
  });
  std::erase_if(matrix.routes, [](const Plan& plan) { return !plan.route; });
  return matrix;
}

}  // namespace switchback
