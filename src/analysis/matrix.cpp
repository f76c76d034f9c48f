#include "switchback/analysis/matrix.h"

#include <fmt/format.h>

#include "analysis/cheapest_ways.h"
#include "base/parallel.h"
#include "route/grid_search.h"
#include "route/trails/itinerary.h"
#include "search/terminal_map.h"
#include "switchback/route/stops.h"

namespace switchback {
namespace {

/// A point or a region as one end of a search.
struct End {
  End() = default;
  End(const SearchSpace& space, const Source& source, Direction direction) : source(&source) {
    if (source.is_point && space.trails())
      by_trail = approaches(space, source.point(), direction, space.free_traveller().has_value());
    terminals = !source.is_point ? terminals_in(space, source.cells)
                : space.trails() ? terminals_of(by_trail)
                                 : terminals_for(space, source.point(), direction);
  }

  const Source* source = nullptr;
  std::vector<Approach> by_trail;
  std::vector<Terminal> terminals;
};

/// Points that are close may need no place of the graph between them.
double direct_cost(const SearchSpace& space, const End& from, const End& to) {
  const GridPoint start = from.source->point();
  const GridPoint goal = to.source->point();
  if (!from.source->is_point || !to.source->is_point || grid_length(goal - start) > 10)
    return infinity;
  if (snapped(start) == snapped(goal)) return 0;
  const bool goes_straight = space.free_traveller() && !space.terrain().trails().stay_on;
  return std::min(
      along_one_link(space, from.by_trail, to.by_trail).cost,
      goes_straight ? Pricer(space.terrain(), space.traveller()).leg_cost(start, goal) : infinity);
}

/// One search, which serves a row or a column of the matrix.
class Spread {
 public:
  Spread(SearchSpace space, const Source& source, Direction direction,
         const std::vector<const End*>& ends, Control control)
      : space_(std::move(space)),
        own_(space_, source, direction),
        field_({}, direction),
        control_(std::move(control)) {
    SearchRequest request = request_between(own_.terminals, {}, control_);
    request.direction = direction;
    request.until.all_targets = true;
    for (const End* end : ends)
      std::ranges::copy(end->terminals, std::back_inserter(request.until.targets));
    field_ = search_tiles(space_, request);
  }

  [[nodiscard]] double cost_to(const End& end) const {
    return std::max(0.0, std::min(field_.least_at(end.terminals), direct(space_, own_, end)));
  }

  /// Of the same way, in a space without the penalties.
  [[nodiscard]] double time_to(const End& end, const SearchSpace& plain) const {
    const End near(plain, *own_.source, field_.direction());
    const End far(plain, *end.source, opposite(field_.direction()));
    if (direct(space_, own_, end) <= field_.least_at(end.terminals))
      return direct(plain, near, far);
    const CellPath path = trace_path(space_, field_, end.terminals, control_);
    double time = TerminalMap(near.terminals).cost_at(path.place(0)) +
                  TerminalMap(far.terminals).cost_at(path.place(path.cells.size() - 1));
    for (const double step : step_costs(plain, path, field_.direction())) time += step;
    return time;
  }

  [[nodiscard]] Plan plan_to(const End& end) const {
    const bool is_free = space_.free_traveller().has_value();
    const bool needs_path = !is_free || !own_.source->is_point || !end.source->is_point;
    const CellPath path =
        needs_path ? trace_path(space_, field_, end.terminals, control_) : CellPath{};
    const auto stop_at = [&](const Source& source, std::size_t index) {
      return Stop{source.is_point ? source.point() : space_.point_of(path.place(index)),
                  source.name};
    };
    std::vector<Stop> stops{stop_at(*own_.source, 0), stop_at(*end.source, path.cells.size() - 1)};
    if (field_.direction() == Direction::toward_seeds) std::ranges::reverse(stops);
    return is_free ? Planner(space_.terrain(), {space_.real_traveller()}).plan(stops, control_)
                   : plan_along(space_, path, field_.direction(), stops[0], stops[1]);
  }

 private:
  [[nodiscard]] double direct(const SearchSpace& space, const End& near, const End& far) const {
    return field_.direction() == Direction::from_seeds ? direct_cost(space, near, far)
                                                       : direct_cost(space, far, near);
  }

  SearchSpace space_;
  End own_;
  CostField field_;
  Control control_;
};

std::vector<Stop> stops_at(const std::vector<Source>& sources, bool points_only = false) {
  std::vector<Stop> stops;
  for (const Source& source : sources) {
    if (source.is_point || !points_only) stops.push_back({source.point(), source.name});
  }
  return stops;
}

}  // namespace

CostMatrix cost_matrix(const SearchSpace& space, const std::vector<Stop>& from,
                       const std::vector<Stop>& to, bool with_routes, const Control& control) {
  const auto sources_at = [](const std::vector<Stop>& stops) {
    std::vector<Source> sources;
    sources.reserve(stops.size());
    for (const Stop& stop : stops)
      sources.push_back({stop.name, {cell_at(stop.point)}, true, stop.point});
    return sources;
  };
  return cost_matrix_between(space, sources_at(from), sources_at(to), with_routes, control);
}

CostMatrix cost_matrix_between(const SearchSpace& space, const std::vector<Source>& from,
                               const std::vector<Source>& to, bool with_routes,
                               const Control& control) {
  constexpr std::size_t most_pairs = 100'000'000;
  const std::size_t pairs = from.size() * to.size();
  if (pairs > most_pairs) {
    throw InputError(fmt::format("{} x {} points are more than the limit of {} pairs", from.size(),
                                 to.size(), most_pairs));
  }
  const bool with_times = space.terrain().has_penalties() && space.traveller().model.is_time();
  const MemoryCharge charge(
      pairs * ((with_times ? 2 : 1) * sizeof(double) + (with_routes ? sizeof(Plan) : 0)));
  CostMatrix matrix{stops_at(from), stops_at(to), std::vector<double>(pairs),
                    std::vector<Plan>(with_routes ? pairs : 0),
                    std::vector<double>(with_times ? pairs : 0, infinity)};
  // One search serves a whole row, or a whole column where those are fewer.
  const bool by_row = from.size() <= to.size();
  const std::vector<Source>& seeds = by_row ? from : to;
  const std::vector<Source>& others = by_row ? to : from;
  const Direction direction = by_row ? Direction::from_seeds : Direction::toward_seeds;
  std::vector<MemoryCharge> route_charges(seeds.size());
  std::vector<End> ends(others.size());
  const auto solve = [&](std::size_t seed, const Terrain& terrain,
                         const std::vector<const End*>& chosen) {
    const Spread spread(terrain.rules() == space.terrain().rules() ? space : space.on(terrain),
                        seeds[seed], direction, chosen, control.silent());
    const auto plain =
        with_times ? std::optional(space.on(terrain.without_penalties())) : std::nullopt;
    for (const End* end : chosen) {
      const auto other = static_cast<std::size_t>(end - ends.data());
      const std::size_t pair = by_row ? seed * to.size() + other : other * to.size() + seed;
      double cost = spread.cost_to(*end);
      double time = plain && cost < infinity ? spread.time_to(*end, *plain) : infinity;
      if (with_routes && cost < infinity && cost > 0) {
        const std::optional<Route>& route = (matrix.routes[pair] = spread.plan_to(*end)).route;
        if (route) route_charges[seed].add(route->bytes());
        if (space.free_traveller())
          time = (cost = route ? route->total.cost : infinity) - (route ? route->total.penalty : 0);
      }
      matrix.costs[pair] = from[pair / to.size()].cost + cost;
      if (with_times) matrix.times[pair] = from[pair / to.size()].cost + time;
    }
  };

  std::vector<std::string> notes;
  const Terrain with_sea = terrain_for(space.terrain(), stops_at(others, true), notes);
  Ground ground(space.terrain());
  std::vector<const End*> on_land;
  std::vector<const End*> at_sea;
  const SearchSpace afloat = space.on(with_sea);
  for (std::size_t i = 0; i < others.size(); ++i) {
    const bool is_at_sea = others[i].is_point && is_sea(ground.obstacle(others[i].cells.front()));
    ends[i] = {is_at_sea ? afloat : space, others[i], opposite(direction)};
    (is_at_sea ? at_sea : on_land).push_back(&ends[i]);
  }
  share_out(seeds.size(), control, [&](std::size_t seed) {
    std::vector<std::string> unused;
    if (!on_land.empty())
      solve(seed, terrain_for(space.terrain(), stops_at({seeds[seed]}, true), unused), on_land);
    if (!at_sea.empty()) solve(seed, with_sea, at_sea);
  });
  std::erase_if(matrix.routes, [](const Plan& plan) { return !plan.route; });
  return matrix;
}

}  // namespace switchback
