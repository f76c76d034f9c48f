#include "switchback/route/stops.h"

#include <fmt/format.h>
#include "switchback/base/units.h"
#include "trails/trail_pricer.h"

namespace switchback {
namespace {

/// Searches ever wider squares, until no cell of the next can be nearer.
std::optional<Cell> nearest_open_cell(Ground& ground, GridPoint point, double within_m) {
  const Metric metric = ground.metric().at(point);
  const Metric inverse = metric.inverse();
  const double ring_metres = 1 / std::sqrt(std::max(inverse.col_col, inverse.row_row));
  const Window whole = ground.terrain().size().window();
  std::optional<Cell> nearest;
  for (int ring = 1; (ring - 0.5) * ring_metres <= within_m; ++ring) {
    const Window square = window_of(cell_at(point)).grown(ring);
    for (const Window side : {Window{square.col, square.row, square.cols, 1},
                              Window{square.col, square.end_row() - 1, square.cols, 1},
                              Window{square.col, square.row, 1, square.rows},
                              Window{square.end_col() - 1, square.row, 1, square.rows}}) {
      for_each_cell(side.clipped_to(whole), [&](Cell cell) {
        const double metres = metric.length(centre_of(cell) - point);
        if (metres > within_m || ground.blocked(cell)) return;
        within_m = metres;
        nearest = cell;
      });
    }
    if (square.clipped_to(whole) == whole) break;
  }
  return nearest;
}

/// A stop on a blocked cell can use a trail that passes through. Returns where it then stands.
std::optional<GridPoint> place_by_trail(const Terrain& terrain, GridPoint stop, double snap_m) {
  constexpr double position_error_m = 10;
  if (!terrain.has_trails()) return std::nullopt;
  TrailPricer pricer(terrain, any_traveller());
  const double cell = pricer.ground().metric().at(stop).cell_size();
  const std::vector<Foothold> near =
      pricer.footholds(stop, std::max({cell, snap_m, position_error_m}));
  for (const Foothold& foot : near) {
    if (foot.metres_away > cell) break;
    if (foot.metres_away <= TrailNetwork::widest_gap_m ||
        pricer.leg_costs(stop, foot.at)[0] < infinity)
      return stop;
  }
  if (near.empty()) return std::nullopt;
  // Without `snap`, it moves only over a cliff's cell, and across no barrier.
  const bool is_beside =
      near[0].metres_away <= position_error_m &&
      pricer.ground().obstacle(cell_at(stop)) == Obstacle::cliff &&
      terrain.obstacle_on({{stop, near[0].at}}, Passage::ground, {}) == Obstacle::none;
  return is_beside || near[0].metres_away <= snap_m ? std::optional(near[0].at) : std::nullopt;
}

bool is_at_sea(Ground& ground, const Stop& stop) {
  return ground.terrain().size().contains(stop.point) &&
         is_sea(ground.obstacle(cell_at(stop.point))) &&
         !place_by_trail(ground.terrain(), stop.point, 0);
}

}  // namespace

const char* const below_sea_note =
    "ground below 0 m was taken for sea and avoided; if it is land, give `allow_sea`";

Terrain terrain_for(const Terrain& terrain, const std::vector<Stop>& stops,
                    std::vector<std::string>& notes) {
  Ground ground(terrain);
  const auto is_on = [&](const Stop& stop, Obstacle obstacle) {
    return terrain.size().contains(stop.point) && ground.obstacle(cell_at(stop.point)) == obstacle;
  };
  TerrainRules rules = terrain.rules();
  if (std::ranges::any_of(stops, [&](const Stop& stop) { return is_at_sea(ground, stop); })) {
    rules.allow_sea = true;
    notes.emplace_back(
        "a stop is on the sea (ground at or below 0 m), so the sea is open to travel");
  }
  if (!stops.empty() && is_on(stops.front(), Obstacle::board_water)) rules.afloat = true;
  return terrain.with_rules(rules);
}

void place_stop(Ground& ground, Stop& stop, const std::string& role, double snap_m,
                std::vector<std::string>& notes) {
  const Geography& geography = ground.terrain().geography();
  if (!ground.terrain().size().contains(stop.point)) {
    throw StopError(
        fmt::format("{} ({}) is outside the DEM", role, geography.describe(stop.point)));
  }
  const Obstacle obstacle = ground.obstacle(cell_at(stop.point));
  if (obstacle == Obstacle::none) return;
  std::optional<GridPoint> open = place_by_trail(ground.terrain(), stop.point, snap_m);
  if (open == stop.point) return;
  const double within_m =
      open ? std::min(snap_m, ground.metric().distance(stop.point, *open)) : snap_m;
  if (const auto cell = nearest_open_cell(ground, stop.point, within_m)) open = centre_of(*cell);
  if (!open) {
    StopError error(
        fmt::format("{} ({}) is on {}; {}", role, geography.describe(stop.point),
                    describe(obstacle),
                    snap_m > 0 ? fmt::format("there is no open cell within {:g} m", snap_m)
                               : "move it, or give `snap` DISTANCE to take the nearest open cell"),
        ErrorCode::stop_blocked);
    error.set_option("snap");
    throw StopError(error);
  }
  notes.push_back(fmt::format("{} was on {} and moved {}, to {}", role, describe(obstacle),
                              length_unit().format(ground.metric().distance(stop.point, *open), 1),
                              geography.describe(*open)));
  stop.point = *open;
}

Terrain place_stops(const Terrain& terrain, std::vector<Stop>& stops, double snap_m,
                    std::vector<std::string>& notes, const std::vector<std::string>& roles) {
  const auto role = [&](std::size_t i) { return roles.empty() ? role_of(stops, i) : roles.at(i); };
  Ground ashore(terrain);
  for (std::size_t i = 0; i < stops.size() && snap_m > 0; ++i) {
    if (is_at_sea(ashore, stops[i]) && nearest_open_cell(ashore, stops[i].point, snap_m))
      place_stop(ashore, stops[i], role(i), snap_m, notes);
  }
  Ground ground(terrain_for(terrain, stops, notes));
  for (std::size_t i = 0; i < stops.size(); ++i)
    place_stop(ground, stops[i], role(i), snap_m, notes);
  return ground.terrain();
}

std::string name_between(const Stop& start, const Stop& goal) {
  if (start.name.empty() || goal.name.empty()) return {};
  return start.name == goal.name && start.point == goal.point
             ? fmt::format("Round trip from {}", start.name)
             : fmt::format("{} to {}", start.name, goal.name);
}

std::string role_of(const std::vector<Stop>& stops, std::size_t index) {
  const std::string role = index == 0                  ? "the start"
                           : index + 1 == stops.size() ? "the goal"
                                                       : fmt::format("via {}", index);
  return stops[index].name.empty() ? role : fmt::format("{} '{}'", role, stops[index].name);
}

}  // namespace switchback
