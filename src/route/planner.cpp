#include "switchback/route/planner.h"

#include <fmt/format.h>

#include <utility>

#include "base/parallel.h"
#include "route/leg_planner.h"
#include "route/trails/itinerary.h"
#include "switchback/base/units.h"
#include "switchback/route/stops.h"

namespace switchback {
namespace {

/// Most DEMs store a lake as level ground, and a walker should know that the route crosses one.
void note_level_ground(const Terrain& terrain, Route& route) {
  if (!terrain.geography().is_earth() || terrain.rules().avoid_level ||
      !terrain.elevation().source().has_heights())
    return;
  const Ground ground(terrain);
  double metres = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const RoutePoint& point = route.points[i];
    if (point.on_trail || std::abs(point.grade) > 1e-9 || !ground.is_level(cell_at(point.at)))
      continue;
    metres += point.distance_m - route.points[i - 1].distance_m;
  }
  if (metres <= 1000) return;
  route.notes.push_back(
      fmt::format("{} of the route is on perfectly level ground, which is often water; "
                  "`avoid_level` keeps off lakes",
                  long_length_unit().format(metres, 1)));
}

/// On fine lidar, a line under a limit must dodge every stone.
void note_roughness(const Terrain& terrain, Route& route) {
  constexpr double shortest_useful_leg_m = 8;
  const double cell = MetricReader(terrain.elevation()).at(route.points.front().at).cell_size();
  double bends = 0;
  for (const Polyline& leg : route.lines) bends += static_cast<double>(leg.size()) - 2;
  if (cell > 5 || terrain.has_trails() || bends < 20 ||
      route.total.length_m > bends * shortest_useful_leg_m)
    return;
  route.notes.push_back(fmt::format(
      "the line has {:.0f} bends in {}, because the grade limit meets the roughness of "
      "cells of {:.2g} m; for a line that could be built, plan on a coarser grid, as with "
      "`cell_size` {:.0f}m",
      bends, length_unit().format(route.total.length_m), cell, std::max(5.0, 3 * cell)));
}

/// Such ground shaped a route that skirts it, or that would cross it by going straight.
void note_ground_below_sea(const Terrain& terrain, Route& route) {
  if (!terrain.has_met_ground_below_sea()) return;
  Ground ground(terrain);
  bool is_near = false;
  const auto look_around = [&](GridPoint point, int cells) {
    for_each_cell(window_of(cell_at(point)).grown(cells), [&](Cell cell) {
      is_near = is_near || ground.obstacle(cell) == Obstacle::below_sea;
    });
    return !is_near;
  };
  for (const RoutePoint& point : route.points) look_around(point.at, 2);
  for (const Polyline& leg : route.lines)
    for_each_piece(leg.front(), leg.back(),
                   [&](const Piece& piece) { return look_around(piece.to, 0); });
  if (is_near) route.notes.emplace_back(below_sea_note);
}

}  // namespace

Planner::Planner(const Terrain& terrain, const RouteOptions& options)
    : legs_(std::make_shared<const LegPlanner>(terrain, options)) {}

const Terrain& Planner::terrain() const { return legs_->terrain(); }
const RouteOptions& Planner::options() const { return legs_->options(); }

Plan Planner::plan(std::vector<Stop> stops, const Control& control) const {
  if (stops.size() < 2) throw InputError("a route needs a start and a goal");
  const std::string name = name_between(stops.front(), stops.back());
  Plan plan = join(std::move(stops), control);
  plan.name = name;
  return plan;
}

Plan Planner::plan_to_nearest(const Stop& start, const std::vector<Cell>& goals,
                              const Control& control) const {
  if (goals.empty()) throw InputError("there is no goal to plan toward");
  std::vector<Stop> placed{start};
  std::vector<std::string> said_later;
  const Terrain opened = place_stops(terrain(), placed, options().snap_m, said_later);
  const SearchSpace space = options().neighbors
                                ? SearchSpace(opened, options().traveller,
                                              MoveSet(*options().neighbors, options().corners))
                                : SearchSpace::free(opened, options().traveller);
  const GridRoute found = search_grid(
      space, request_between(terminals_for(space, placed[0].point, Direction::from_seeds),
                             terminals_in(space, goals), control.part(0, 0.5)));
  const auto distance = [&](Cell goal) { return grid_length(centre_of(goal) - start.point); };
  const Cell goal =
      found.path.found() ? found.path.cells.back() : std::ranges::min(goals, {}, distance);
  return plan({start, {centre_of(goal)}}, control.part(0.5, 1));
}

Plan Planner::join(std::vector<Stop> stops, const Control& control) const {
  std::vector<std::string> notes;
  const Terrain opened = place_stops(terrain(), stops, options().snap_m, notes);
  const auto legs = opened.rules() == terrain().rules()
                        ? legs_
                        : std::make_shared<const LegPlanner>(opened, options());

  std::vector<Polyline> lines(stops.size() - 1);
  SearchCounters counters;
  const std::vector<Stop> given = stops;
  const auto take_place = [&](std::size_t stop, GridPoint point) {
    return snapped(std::exchange(stops[stop].point, point)) != snapped(point) &&
           !options().neighbors;
  };
  std::size_t redone = 0;
  for (std::size_t leg = 0; leg < lines.size();) {
    const double share = 1.0 / static_cast<double>(lines.size());
    LegResult result = legs->plan(
        stops[leg].point, stops[leg + 1].point,
        control.part(share * static_cast<double>(leg), share * static_cast<double>(leg + 1)));
    counters += result.counters;
    if (result.line.empty()) {
      result.failure.reason = fmt::format("no route from {} to {}: {}", role_of(stops, leg),
                                          role_of(stops, leg + 1), result.failure.reason);
      return {std::nullopt, std::move(result.failure)};
    }
    take_place(leg + 1, result.line.back());
    // If this leg had to move its start, the leg before must end there too.
    const bool redo_previous = take_place(leg, result.line.front()) && leg > 0;
    if (redo_previous && ++redone > 4 * lines.size()) {
      return {std::nullopt,
              {fmt::format(
                   "no route through {}: no place within a cell of it can be both reached and left",
                   role_of(stops, leg)),
               nullptr}};
    }
    lines[leg] = std::move(result.line);
    leg = redo_previous ? leg - 1 : leg + 1;
  }

  for (std::size_t i = 0; i < stops.size() && !options().neighbors; ++i) {
    const double metres = MetricReader(opened.elevation()).distance(given[i].point, stops[i].point);
    if (snapped(given[i].point) == snapped(stops[i].point) ||
        (opened.has_trails() && metres < 0.05))
      continue;
    notes.push_back(fmt::format("no legal leg joins {} to the route, so it moved {}, to {}",
                                role_of(stops, i), length_unit().format(metres, 1),
                                opened.geography().describe(stops[i].point)));
  }
  Route route = measure(opened, options().traveller, lines, options().corners);
  route.stops = std::move(stops);
  route.notes = std::move(notes);
  route.counters = counters;
  note_level_ground(opened, route);
  note_ground_below_sea(opened, route);
  if (!options().neighbors && needs_wide_moves(options().traveller, {}))
    note_roughness(opened, route);
  return {std::move(route), {}};
}

std::vector<Plan> Planner::plan_each(const std::vector<std::vector<Stop>>& journeys,
                                     const Control& control) const {
  std::vector<Plan> plans(journeys.size());
  std::vector<MemoryCharge> charges(journeys.size());
  share_out(journeys.size(), control, [&](std::size_t i) {
    try {
      plans[i] = plan(journeys[i], control.silent());
    } catch (const StopError& error) {
      plans[i] = {std::nullopt,
                  {error.what(), nullptr},
                  name_between(journeys[i].front(), journeys[i].back())};
    }
    plans[i].failure.reached.reset();
    if (plans[i].route) charges[i].add(plans[i].route->bytes());
  });
  return plans;
}

}  // namespace switchback
