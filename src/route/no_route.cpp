#include "route/no_route.h"

#include <fmt/core.h>

#include "route/grid_search.h"

namespace switchback {
namespace {

GridRoute any_route(const Terrain& terrain, SearchRequest request, MoveSet moves) {
  request.control = request.control.silent();
  return search_grid({terrain, {CostModel::named("distance")}, std::move(moves)},
                     std::move(request));
}

std::optional<Cell> nearest_reached(const CostField& reached, GridPoint goal,
                                    const Metric& metric) {
  const double tile_radius = metric.length({16, 0}) + metric.length({0, 16});
  std::optional<Cell> nearest;
  std::tuple<double, int, int> least{infinity, 0, 0};
  for (const auto& entry : reached.pages()) {
    const GridPoint middle = centre_of(entry.first.origin() + Cell{16, 16});
    if (metric.length(middle - goal) - tile_radius > std::get<0>(least)) continue;
    for_each_cell(entry.first.window(), [&](Cell cell) {
      if (entry.second.at(cell) == infinity) return;
      const std::tuple order{metric.length(centre_of(cell) - goal), cell.row, cell.col};
      if (order < least) std::tie(least, nearest) = std::pair(order, cell);
    });
  }
  return nearest;
}

std::string grade_advice(const Terrain& terrain, const RouteOptions& options) {
  const Traveller& traveller = options.traveller;
  const GradeRange by_model = traveller.model.grades();
  const bool by_limit =
      traveller.max_climb < by_model.highest || -traveller.max_descent > by_model.lowest;
  const std::string advice =
      by_limit ? "the grade limit is the cause: raise --max-grade (or --max-climb, --max-descent)"
               : fmt::format("the model '{}' allows only grades from {:g}% to {:g}%: use another",
                             traveller.model.name(), by_model.lowest * 100, by_model.highest * 100);
  const bool few_moves = options.neighbors && needs_wide_moves(traveller, terrain.rules());
  return few_moves ? advice + ", or allow more directions with --neighbors any" : advice;
}

std::string find_cause(const Terrain& terrain, const RouteOptions& options,
                       const SearchRequest& request) {
  const MoveSet moves(std::min(options.neighbors.value_or(16), 16), options.corners);
  const TerrainRules& rules = terrain.rules();
  const GradeRange grades = options.traveller.grades();
  const bool limits_grades = grades.highest < rules.max_slope || grades.lowest > -rules.max_slope;
  if (limits_grades && any_route(terrain, request, moves).path.found())
    return grade_advice(terrain, options);

  std::vector<TerrainRules> lifted(5, rules);
  lifted[0].allow_sea = rules.allow_sea || terrain.geography().is_earth();
  lifted[1].avoid_level = false;
  std::tie(lifted[2].min_elevation, lifted[2].max_elevation) = std::pair(-infinity, infinity);
  lifted[3].max_slope = infinity;
  lifted[4] = {.max_slope = infinity, .allow_sea = lifted[0].allow_sea};
  std::vector<Terrain> trials;
  for (const TerrainRules& trial : lifted) {
    if (trial != rules && (&trial == lifted.data() || trial != (&trial)[-1])) {
      trials.push_back(terrain.with_rules(trial));
    }
  }
  if (terrain.has_layers()) {
    trials.insert(trials.begin(), terrain.without_layers());
    trials.push_back(terrain.without_layers().with_rules(lifted.back()));
  }
  for (const Terrain& trial : trials) {
    const Polyline line = any_route(trial, request, moves).centres();
    if (line.empty()) continue;
    const Route measured =
        measure(terrain, {CostModel::named("distance")}, {line}, options.corners);
    for (const Violation& violation : measured.violations) {
      if (violation.obstacle == Obstacle::none) continue;
      return fmt::format("the way is closed by {}, as at {}", describe(violation.obstacle),
                         terrain.geography().describe(violation.at));
    }
    return "every way has a step steeper than --max-slope: raise it";
  }
  return "cells with no height cut it off";
}

}  // namespace

bool is_joined_without_grade_limits(const Terrain& terrain, const SearchRequest& request) {
  return any_route(terrain, request, MoveSet(16)).path.found();
}

std::string explain_no_route(const Terrain& terrain, const RouteOptions& options,
                             const SearchRequest& request, const CostField& reached,
                             std::optional<GridPoint> goal) {
  std::string reason = "the search reached no cell of the goal";
  MetricReader metric(terrain.elevation());
  if (const auto nearest =
          goal ? nearest_reached(reached, *goal, metric.at(*goal)) : std::nullopt) {
    reason = fmt::format("the search came within {:.0f} m of the goal, at {}",
                         metric.distance(centre_of(*nearest), *goal),
                         terrain.geography().describe(centre_of(*nearest)));
  }
  return fmt::format("{}; {}", reason, find_cause(terrain, options, request));
}

}  // namespace switchback
