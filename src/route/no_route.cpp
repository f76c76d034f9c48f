#include "route/no_route.h"

#include <fmt/format.h>

#include "route/grid_search.h"
#include "route/trails/itinerary.h"
#include "switchback/base/units.h"

namespace switchback {
namespace {

/// Empty if there is none.
Polyline any_route(const Terrain& terrain, SearchRequest request, MoveSet moves) {
  request.control = request.control.silent();
  const SearchSpace space(terrain, any_traveller(), std::move(moves));
  return itinerary_of(space, search_grid(space, request).path, request.direction).line();
}

std::optional<GridPoint> nearest_reached(const Terrain& terrain, const CostField& reached,
                                         GridPoint goal, const Metric& metric) {
  constexpr int half = tile_side / 2;
  const double tile_radius = metric.length({half, 0}) + metric.length({0, half});
  std::optional<GridPoint> nearest;
  std::tuple<double, double, double> least{infinity, 0, 0};
  const auto consider = [&](GridPoint point, double cost) {
    const std::tuple order{metric.length(point - goal), point.row, point.col};
    if (cost < infinity && order < least) std::tie(least, nearest) = std::pair(order, point);
  };
  for (const auto& entry : reached.pages()) {
    const CostPage& page = entry.second;
    const GridPoint middle = centre_of(entry.first.origin() + Cell{half, half});
    if (metric.length(middle - goal) - tile_radius > std::get<0>(least)) continue;
    for_each_cell(entry.first.window(),
                  [&](Cell cell) { consider(centre_of(cell), page.at(cell)); });
    for (int i = 0; i < std::ssize(page.nodes); ++i)
      consider(terrain.trails().network->node(page.first_node + i).place, page.nodes[i]);
  }
  return nearest;
}

std::string describe_nearness(const Terrain& terrain, GridPoint nearest, GridPoint goal) {
  return fmt::format(
      "the search came within {} of the goal, at {}",
      length_unit().format(MetricReader(terrain.elevation()).distance(nearest, goal)),
      terrain.geography().describe(nearest));
}

std::string grade_advice(const Terrain& terrain, const RouteOptions& options) {
  const Traveller& traveller = options.traveller;
  const GradeRange by_model = traveller.model.grades();
  const bool by_limit =
      traveller.max_climb < by_model.highest || -traveller.max_descent > by_model.lowest;
  const std::string advice =
      by_limit ? "the grade limit is the cause: raise `max_grade` (or `max_climb`, `max_descent`)"
               : fmt::format("the model '{}' allows only grades from {:g}% to {:g}%: use another",
                             traveller.model.name(), by_model.lowest * 100, by_model.highest * 100);
  const bool few_moves = options.neighbors && needs_wide_moves(traveller, terrain.rules());
  return few_moves ? advice + ", or allow more directions with `neighbors` any" : advice;
}

/// The terrain without each of its limits in turn, and then without all of them.
std::vector<Terrain> with_limits_lifted(const Terrain& terrain) {
  std::vector<Terrain> trials;
  if (terrain.has_layers()) trials.push_back(terrain.without_layers());
  TerrainRules all_lifted = terrain.rules();
  const auto lift = [&](auto change) {
    TerrainRules rules = terrain.rules();
    change(rules);
    change(all_lifted);
    if (rules != terrain.rules()) trials.push_back(terrain.with_rules(rules));
  };
  lift([&](TerrainRules& rules) { rules.allow_sea |= terrain.geography().is_earth(); });
  lift([](TerrainRules& rules) { rules.avoid_level = false; });
  lift([](TerrainRules& rules) { rules.min_elevation = -infinity; });
  lift([](TerrainRules& rules) { rules.max_elevation = infinity; });
  lift([](TerrainRules& rules) { rules.max_slope = infinity; });
  if (trials.size() > 1) trials.push_back(terrain.without_layers().with_rules(all_lifted));
  return trials;
}

/// Of the obstacles on a line, the one where it leaves the start's side for good.
const Violation* decisive_obstacle(const Route& line,
                                   const std::function<bool(Cell)>& is_on_near_side) {
  double parting_m = 0;
  for (const RoutePoint& point : line.points)
    parting_m = is_on_near_side(cell_at(point.at)) ? point.distance_m : parting_m;
  const auto gap = [&](const Violation& one) {
    return one.obstacle == Obstacle::none
               ? infinity
               : std::abs(std::clamp(parting_m, one.distance_m, one.distance_m + one.length_m) -
                          parting_m);
  };
  const auto nearest = std::ranges::min_element(line.violations, {}, gap);
  return nearest != line.violations.end() && gap(*nearest) < infinity ? &*nearest : nullptr;
}

std::string describe_pocket(const Terrain& terrain, const CostField& pocket, GridPoint goal) {
  const Metric metric = MetricReader(terrain.elevation()).at(goal);
  double farthest = metric.cell_size();
  for (const auto& entry : pocket.pages()) {
    for_each_cell(entry.first.window(), [&](Cell cell) {
      if (entry.second.at(cell) < infinity)
        farthest = std::max(farthest, metric.length(centre_of(cell) - goal));
    });
  }
  return fmt::format("the goal is shut in: no way to it starts more than {} off",
                     length_unit().format(farthest));
}

/// Empty if the searches gave up before they found it.
std::string find_cause(const Terrain& terrain, const RouteOptions& options, SearchRequest request,
                       std::int64_t most_tiles, const std::function<bool(Cell)>& is_on_near_side) {
  bool gave_up = false;
  request.until.gives_up = [&](std::int64_t tiles) {
    return tiles > most_tiles && (gave_up = true);
  };
  const MoveSet moves(std::min(options.neighbors.value_or(16), 16), options.corners);
  const TerrainRules& rules = terrain.rules();
  const GradeRange grades = options.traveller.grades();
  const bool limits_grades = grades.highest < rules.max_slope || grades.lowest > -rules.max_slope;
  if (limits_grades && !any_route(terrain, request, moves).empty())
    return grade_advice(terrain, options);

  const std::vector<Terrain> trials = with_limits_lifted(terrain);
  for (const Terrain& trial : trials) {
    const Polyline line = any_route(trial, request, moves);
    if (line.empty()) continue;
    const Route measured = measure(terrain, any_traveller(), {line}, options.corners);
    if (const Violation* violation = decisive_obstacle(measured, is_on_near_side)) {
      return fmt::format("the way is closed by {}, as at {}", describe(violation->obstacle),
                         terrain.geography().describe(violation->at));
    }
    return "every way has a step steeper than `max_slope`: raise it";
  }
  if (terrain.trails().stay_on && !gave_up)
    return "the trails nearest the stops do not connect: leave out `stay_on_trails`, or add "
           "`trails`";
  return gave_up ? "" : "cells with no height cut it off";
}

}  // namespace

std::string explain_too_steep(const Terrain& terrain, const RouteOptions& options,
                              GridPoint nearest, GridPoint goal) {
  return fmt::format("{}; {}", describe_nearness(terrain, nearest, goal),
                     grade_advice(terrain, options));
}

std::string explain_no_route(const SearchSpace& space, const Terrain& terrain,
                             const RouteOptions& options, const SearchRequest& request,
                             const CostField& reached, GridPoint goal) {
  std::string reason = "the search reached no cell of the goal";
  MetricReader metric(terrain.elevation());
  // A long search stops once it finds such a pocket, so how near it came says nothing.
  std::optional<CostField> pocket =
      reached.counters.tiles_reached > pocket_checks.front().after_tiles
          ? pocket_around(space, request.until.targets, opposite(request.direction),
                          pocket_checks.back().tiles, request.control)
          : std::nullopt;
  if (pocket && pocket->least_at(request.seeds) < infinity) pocket.reset();
  if (pocket) {
    reason = describe_pocket(terrain, *pocket, goal);
  } else if (const auto nearest = nearest_reached(terrain, reached, goal, metric.at(goal))) {
    reason = describe_nearness(terrain, *nearest, goal);
  }
  const auto is_on_near_side = [&](Cell cell) {
    return pocket ? pocket->at(cell) == infinity : reached.at(cell) < infinity;
  };
  try {
    constexpr std::int64_t patient_tiles = 20'000;
    const std::string cause =
        find_cause(terrain, options, request, patient_tiles + 2 * reached.counters.tiles_reached,
                   is_on_near_side);
    return cause.empty() ? reason : fmt::format("{}; {}", reason, cause);
  } catch (const Error&) {
    request.control.check();
    return reason;  // Trouble on ground that the real search never used is no error of the route's.
  }
}

}  // namespace switchback
