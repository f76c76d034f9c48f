// From a brief to its designs.

#include "switchback/design/design.h"

#include <fmt/format.h>

#include "analysis/distinct.h"
#include "design/figures.h"
#include "design/no_design.h"
#include "switchback/base/units.h"
#include "switchback/route/planner.h"
#include "switchback/route/stops.h"

namespace switchback {
namespace {

/// The most that the plane's lengths differ from the ground's at these places, as a share.
double scale_error(const Terrain& terrain, const Plane& plane,
                   const std::vector<std::vector<Stop>>& stops) {
  double most = 0;
  for (const std::vector<Stop>& choices : stops) {
    for (const GridPoint place : {choices.front().point, choices.back().point}) {
      const Metric metric = terrain.geography().metric_at(place);
      const PlanePoint at = plane.to_plane(place);
      for (const double heading : {0.0, 0.8, 1.6, 2.4}) {
        const GridPoint metre = plane.to_grid(at + towards(heading)) - plane.to_grid(at);
        most = std::max(most, std::abs(metric.length(metre) - 1));
      }
    }
  }
  return most;
}

/// The nearest place at which the formation clears every blocked cell, if there is one close by.
std::optional<PlanePoint> cleared(Site& site, const Rules& rules, PlanePoint point) {
  const double wanted = 1.05 * rules.clearance_m;
  for (int i = 0; i < 8; ++i) {
    const Sloped room = site.clearance(point, wanted);
    if (room.value >= 0.99 * wanted) return point;
    if (room.value < 0) break;
    point = point + room.gradient * (wanted - room.value);
  }
  return std::nullopt;
}

Task task_for(Site& site, const Brief& brief, const std::vector<std::vector<Stop>>& stops,
              std::vector<std::string>& notes) {
  const Geography& geography = site.terrain().geography();
  Task task{brief.plane,
            Rules(brief.standard, site.cell_m(), scale_error(site.terrain(), brief.plane, stops))};
  std::vector<Stop> firsts;
  firsts.reserve(stops.size());
  for (const std::vector<Stop>& choices : stops) firsts.push_back(choices.front());
  for (std::size_t i = 0; i < stops.size(); ++i) {
    Places& places = task.stops.emplace_back();
    for (const Stop& stop : stops[i]) {
      const PlanePoint given = brief.plane.to_plane(stop.point);
      const std::optional<PlanePoint> place = cleared(site, task.rules, given);
      if (!place || (stops[i].size() > 1 && *place != given)) continue;
      places.push_back(*place);
      if (*place == given) continue;
      notes.push_back(fmt::format("{} moved {}, to {}, so that the formation clears blocked ground",
                                  role_of(firsts, i),
                                  length_unit().format(length(*place - given), 1),
                                  geography.describe(brief.plane.to_grid(*place))));
    }
    if (places.empty()) {
      throw StopError(fmt::format("{} has no room for a formation {} wide between blocked cells",
                                  role_of(firsts, i), format_distance(brief.standard.width_m)),
                      ErrorCode::stop_blocked);
    }
  }
  for (const GridPoint point : brief.track) task.track.push_back(brief.plane.to_plane(point));
  task.track_offset_m = brief.track_offset_m.value_or(
      std::max({2 * brief.standard.min_radius_m, 4 * brief.standard.width_m, site.cell_m() / 2}));
  if (!task.track.empty() &&
      length(task.track.back() - task.track.front()) < brief.standard.width_m)
    throw InputError(
        "the track ends within the formation's width of its start; a design never meets itself");
  if (!task.track.empty())
    std::tie(task.track.front(), task.track.back()) = std::pair(task.stops[0][0], task.stops[1][0]);

  for (std::size_t i = 1; i < task.stops.size() && task.track.empty(); ++i) {
    for (const std::size_t other : {std::size_t{0}, i - 1}) {
      const auto [one, many] =
          std::minmax(task.stops[other], task.stops[i],
                      [](const Places& a, const Places& b) { return a.size() < b.size(); });
      const auto is_at_it = [&, one = one.front()](PlanePoint place) {
        return length(place - one) < brief.standard.width_m;
      };
      if (std::ranges::any_of(many, is_at_it)) {
        throw InputError(
            fmt::format("{} is within the formation's width of {}; a design never meets itself",
                        role_of(firsts, i), role_of(firsts, other)));
      }
    }
  }
  return task;
}

/// A route is far quicker than a design at finding that blocked ground parts two stops.
std::string why_parted(const Terrain& terrain, const std::vector<std::vector<Stop>>& stops,
                       const Control& control) {
  std::vector<Stop> points;
  for (const std::vector<Stop>& choices : stops) {
    if (choices.size() == 1) points.push_back(choices.front());
  }
  if (points.size() < 2) return {};
  return Planner(terrain, {any_traveller(), 8}).plan(points, control).failure.reason;
}

/// The place of each stop that the line uses.
std::vector<Stop> stops_used(const Plane& plane, const std::vector<std::vector<Stop>>& stops,
                             const Sketch& sketch) {
  std::vector<Stop> used;
  for (std::size_t i = 0; i < stops.size(); ++i) {
    const GridPoint place = plane.to_grid(i == 0                  ? sketch.bends.front().at
                                          : i + 1 == stops.size() ? sketch.bends.back().at
                                                                  : sketch.vias[i - 1].first);
    const auto distance = [&](const Stop& stop) { return grid_length(stop.point - place); };
    used.push_back({place, std::ranges::min_element(stops[i], {}, distance)->name});
  }
  return used;
}

}  // namespace

Designs design(const Terrain& terrain, const Brief& brief, const Control& control) {
  std::vector<std::vector<Stop>> stops = brief.stops;
  if (!brief.track.empty()) stops = {{{brief.track.front()}}, {{brief.track.back()}}};
  if (stops.size() < 2 || std::ranges::any_of(stops, &std::vector<Stop>::empty))
    throw InputError("a design needs two stops or more, or a track");
  if (brief.count < 1 || !(brief.stake_spacing_m >= 0.5) ||
      !(brief.track_offset_m.value_or(1) >= 0.5))
    throw InputError(
        "a brief needs a count of 1 or more, and 0.5 m or more between stakes and beside a track");
  Designs result;
  Site site(terrain, brief.plane);
  const Task task = task_for(site, brief, stops, result.notes);

  result.failure = why_parted(terrain, stops, control.silent());
  if (!result.failure.empty()) {
    if (terrain.has_layers() && site.cell_m() > brief.standard.width_m)
      result.notes.emplace_back(
          "a layer blocks every cell that it touches; a narrow way needs a finer `cell_size`");
    return result;
  }
  if (brief.standard.cost_per_m3_cut + brief.standard.cost_per_m3_fill == 0)
    result.notes.emplace_back(
        "the standard has no price for cut or fill, so earthwork does not steer the line");
  const Control first = control.part(0, 1.0 / brief.count);
  const Attempt best = best_attempt(terrain, task, first);
  if (best.cost() == infinity) {
    result.failure = why_no_design(terrain, brief.standard, task, best, first);
    return result;
  }
  MemoryCharge charge;
  const auto finish = [&](const Attempt& attempt) {
    charge.add(attempt.line.value().layout.alignment.length_m() / task.rules.station_spacing_m * 2 *
               sizeof(Station));
    Design made = design_of(site, task.rules, brief, attempt.line.value().layout);
    made.stops = stops_used(brief.plane, stops, attempt.sketch);
    return made;
  };
  std::vector<Design> tried;
  tried.push_back(finish(best));
  if (brief.count == 1) {
    result.designs = std::move(tried);
    return result;
  }
  const auto design_on = [&](const Terrain& pushed) -> std::optional<Route> {
    const Attempt other = best_attempt(pushed, task, control.silent());
    if (other.cost() == infinity) return std::nullopt;
    return tried.emplace_back(finish(other)).as_route();
  };
  for (const DistinctRoute& kept :
       distinct_routes(terrain, tried[0].as_route(), brief.count, design_on, control)) {
    Design& chosen = result.designs.emplace_back(std::move(tried[kept.attempt]));
    std::tie(chosen.name, chosen.comparison) = std::pair(kept.name, kept.route.comparison);
  }
  return result;
}

}  // namespace switchback
