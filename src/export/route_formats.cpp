// What every route format shares.

#include "export/route_formats.h"

#include <fmt/format.h>

namespace switchback {
namespace {

constexpr double null = std::numeric_limits<double>::quiet_NaN();

double rounded(double value) {
  return std::abs(value) < 1e9 ? std::round(value * 1e6) / 1e6 : value;
}

}  // namespace

std::vector<Property> properties_of(const RouteFigures& figures, const CostModel& model) {
  return {{"cost", figures.cost},
          {"cost_unit", std::string(model.unit())},
          {"time_s", model.is_time() ? figures.cost - figures.penalty : null},
          {"length_m", rounded(figures.length_m)},
          {"length_3d_m", rounded(figures.length_3d_m)},
          {"ascent_m", rounded(figures.ascent_m)},
          {"descent_m", rounded(figures.descent_m)},
          {"max_grade_pct", rounded(figures.max_grade * 100)},
          {"switchbacks", figures.switchbacks},
          {"mean_side_slope_pct", rounded(figures.mean_side_slope * 100)},
          {"max_side_slope_pct", rounded(figures.max_side_slope * 100)}};
}

RouteColumns::RouteColumns(std::span<const Plan> plans, bool more_follow, bool has_trails)
    : named(more_follow), failed(more_follow), has_trails(has_trails) {
  for (const Plan& plan : plans) {
    named |= !plan.name.empty();
    has_ends |= !plan.from.empty();
    has_recipes |= !plan.recipe.empty();
    failed |= !plan.route;
    compared |= plan.route && plan.route->comparison;
    spread |= plan.route && plan.route->spread;
    deviates |= plan.route && plan.route->deviation;
    this->has_trails |= plan.route && !plan.route->stretches.empty();
    timed |= plan.route && plan.route->recording && plan.route->recording->moving_s;
    in_parts |= plan.route && std::ranges::any_of(plan.route->points, &RoutePoint::after_gap);
  }
}

std::vector<Property> properties_of(const Plan& plan, const RouteColumns& columns) {
  static const Route none{.total = {null, null, null, null, null, null, 0, 0, 0, null, null}};
  const Route& route = plan.route ? *plan.route : none;
  std::vector<Property> properties = properties_of(route.total, route.model);
  if (!plan.route) std::ranges::find(properties, "cost_unit", &Property::name)->value = "";
  properties.push_back({"model", plan.route ? route.model.name() : ""});
  if (columns.has_trails || !route.stretches.empty())
    properties.push_back({"off_trail_m", plan.route ? rounded(route.total.off_trail_m) : null});
  if (columns.timed) {
    const Recording recording = route.recording.value_or(Recording{});
    properties.push_back({"moving_time_s", rounded(recording.moving_s.value_or(null))});
    properties.push_back({"elapsed_time_s", rounded(recording.elapsed_s.value_or(null))});
  }
  if (columns.has_ends)
    properties.insert(properties.begin(), {{"from", plan.from}, {"to", plan.to}});
  if (columns.named) properties.insert(properties.begin(), {"name", plan.name});
  if (columns.failed) properties.push_back({"reason", plan.failure.reason});
  if (columns.spread) {
    const CostSpread spread = route.spread.value_or(CostSpread{});
    properties.insert(properties.end(), {{"runs", spread.runs},
                                         {"no_route", spread.failed},
                                         {"cost_mean", spread.mean},
                                         {"cost_sd", spread.deviation},
                                         {"cost_p05", spread.low},
                                         {"cost_p50", spread.median},
                                         {"cost_p95", spread.high}});
  }
  if (columns.deviates) {
    const Deviation deviation = route.deviation.value_or(Deviation{});
    properties.insert(properties.end(), {{"pdi_m", rounded(deviation.index_m)},
                                         {"pdi_pct", rounded(deviation.index_share * 100)},
                                         {"within_pct", rounded(deviation.share_within * 100)},
                                         {"buffer_m", deviation.buffer_m}});
  }
  if (columns.compared) {
    const Comparison comparison = route.comparison.value_or(Comparison{null, null});
    properties.push_back({"extra_cost_pct", rounded(comparison.extra_cost * 100)});
    properties.push_back({"shared_pct", rounded(comparison.shared * 100)});
  }
  if (columns.has_recipes) properties.push_back({"command", plan.recipe});
  return properties;
}

std::vector<std::array<double, 2>> written_places(const Georeference& dem,
                                                  std::span<const GridPoint> points) {
  auto places = dem.to_user(points);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (std::isfinite(places[i][0] + places[i][1])) continue;
    const MapPoint at = dem.to_map(points[i]);
    throw InputError(
        fmt::format("the place {:.10g},{:.10g} of the DEM has no longitude and latitude; check its "
                    "coordinate system, or give `dem_crs`",
                    at.x, at.y));
  }
  return places;
}

Path positions_of(const Georeference& dem, const Route& route, Coordinates coordinates) {
  std::vector<GridPoint> points;
  Path path;
  for (const RoutePoint& point : route.points) {
    points.push_back(point.at);
    path.push_back({dem.to_map(point.at).x, dem.to_map(point.at).y, point.height_m});
  }
  if (coordinates == Coordinates::map) return path;
  const auto places = written_places(dem, points);
  for (std::size_t i = 0; i < path.size(); ++i) std::ranges::copy(places[i], path[i].begin());
  return path;
}

std::vector<Path> paths_of(const Georeference& dem, const Route& route, Coordinates coordinates) {
  const Path positions = positions_of(dem, route, coordinates);
  const bool wraps = coordinates != Coordinates::map && dem.is_earth();
  std::vector<Path> paths{{positions.front()}};
  for (std::size_t i = 1; i < positions.size(); ++i) {
    const Position last = paths.back().back();
    Position next = positions[i];
    if (route.points[i].after_gap) {
      paths.emplace_back();
    } else if (wraps && std::abs(next[0] - last[0]) > 180) {
      const double edge = std::copysign(180, last[0]);
      const double share =
          std::abs(next[0]) == 180 ? 1 : (edge - last[0]) / (next[0] + 2 * edge - last[0]);
      const Position crossing{edge, std::lerp(last[1], next[1], share),
                              std::lerp(last[2], next[2], share)};
      if (share > 0) paths.back().push_back(crossing);
      if (share == 1) continue;
      paths.push_back({{-edge, crossing[1], crossing[2]}});
    }
    paths.back().push_back(next);
  }
  std::erase_if(paths, [](const Path& path) { return path.size() < 2; });
  return paths.empty() ? std::vector<Path>{{positions.front(), positions.front()}} : paths;
}

std::vector<Path> gpx_paths_of(const Georeference& dem, const Route& route) {
  constexpr std::ptrdiff_t most_points = 9'900;
  Route thinned{.points = route.points};
  if (std::ssize(route.points) > most_points) {
    const std::ptrdiff_t cuts = std::ranges::count_if(route.points, &RoutePoint::is_cut);
    const std::ptrdiff_t room =
        std::max<std::ptrdiff_t>(1, most_points - (std::ssize(route.points) - cuts));
    std::ptrdiff_t seen = 0;
    std::erase_if(thinned.points, [&](const RoutePoint& point) {
      return point.is_cut && ++seen % (cuts / room + 1) != 0;
    });
  }
  std::vector<Path> paths = paths_of(dem, thinned);
  for (Path& path : paths) {
    for (Position& at : path) at[0] = std::min(at[0], 180 - 1e-10);  // GPX has no longitude of 180.
  }
  return paths;
}

}  // namespace switchback
