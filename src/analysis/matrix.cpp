#include "switchback/analysis/matrix.h"

#include <fmt/core.h>

#include "parallel.h"
#include "switchback/route/stops.h"
#include "switchback/search/tile_search.h"

namespace switchback {
namespace {

Plan route_along(const SearchSpace& space, const CellPath& path, Direction direction,
                 const Stop& from, const Stop& to) {
  Polyline line;
  for (const Cell cell : path.cells) line.push_back(centre_of(cell));
  if (direction == Direction::toward_seeds) std::ranges::reverse(line);
  Route route = measure(space.terrain(), space.traveller(), {line}, space.moves().corners());
  route.stops = {{line.front(), from.name}, {line.back(), to.name}};
  return {std::move(route), {}, name_between(from, to)};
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
  SearchRequest common{.direction = by_row ? Direction::from_seeds : Direction::toward_seeds,
                       .until = {.all_targets = true},
                       .control = control.silent()};
  for (const Stop& stop : by_row ? matrix.to : matrix.from) {
    common.until.targets.push_back({cell_at(stop.point)});
  }
  std::vector<MemoryCharge> route_charges(seeds.size());
  share_out(seeds.size(), control, [&](std::size_t seed) {
    SearchRequest request = common;
    request.seeds = {{cell_at(seeds[seed].point)}};
    const CostField field = search_tiles(space, request);
    for (std::size_t i = 0; i < request.until.targets.size(); ++i) {
      const auto [origin, destination] = by_row ? std::pair(seed, i) : std::pair(i, seed);
      const std::size_t pair = origin * matrix.to.size() + destination;
      const Terminal target = request.until.targets[i];
      matrix.costs[pair] = field.at(target.cell);
      const CellPath path =
          with_routes ? trace_path(space, field, {target}, request.control) : CellPath{};
      if (path.cells.size() < 2) continue;
      matrix.routes[pair] =
          route_along(space, path, request.direction, matrix.from[origin], matrix.to[destination]);
      route_charges[seed].add(matrix.routes[pair].route->bytes());
    }
  });
  std::erase_if(matrix.routes, [](const Plan& plan) { return !plan.route; });
  return matrix;
}

}  // namespace switchback
