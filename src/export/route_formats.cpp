// What every route format shares, and the choice between them.

#include "export/route_formats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include "gis/gdal_support.h"
#include "text/strings.h"

namespace switchback {
namespace {

constexpr double null = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string_view> extensions_for(Content kind) {
  switch (kind) {
    case Content::routes:
      return {".geojson", ".json", ".gpx",  ".kml", ".gpkg",
              ".shp",     ".csv",  ".czml", ".svg", ".png"};
    case Content::raster:
      return {".tif", ".tiff"};
    case Content::areas:
      return {".geojson", ".json", ".gpkg", ".shp", ".kml"};
    case Content::matrix:
      return {".csv"};
    case Content::map:
      break;
  }
  return {".png"};
}

/// A GeoPackage is often a whole project, and writing replaces all of it.
void refuse_shared_package(const OutputFile& file) {
  const Dataset existing = try_open_dataset(file.path(), GDAL_OF_VECTOR | GDAL_OF_RASTER);
  if (!existing) return;
  const std::string first = existing->GetLayerCount() == 1 ? existing->GetLayer(0)->GetName() : "";
  if (existing->GetRasterCount() == 0 &&
      (first == "routes" || first == "areas" || first == "walls"))
    return;
  throw InputError(
      fmt::format("{}: holds other layers, which would be lost; choose another name", file.path()));
}

double rounded(double value) {
  return std::abs(value) < 1e9 ? std::round(value * 1e6) / 1e6 : value;
}

}  // namespace

Content check_format(const OutputFile& file, const Georeference& dem,
                     std::initializer_list<Content> kinds) {
  const std::string extension = file.extension();
  std::vector<std::string_view> known;
  for (const Content kind : kinds) {
    for (const std::string_view one : extensions_for(kind)) {
      if (std::ranges::count(known, one) == 0) known.push_back(one);
    }
    if (std::ranges::count(known, extension) == 0) continue;
    if (!dem.is_earth() && (extension == ".gpx" || extension == ".kml" || extension == ".czml")) {
      throw InputError(
          fmt::format("{}: this format needs longitude and latitude on Earth, which the DEM lacks; "
                      "write .geojson or .gpkg, or give --dem-crs",
                      file.path()));
    }
    if (constexpr double most_cells = 25e10;
        kind == Content::raster && static_cast<double>(dem.size().cells()) > most_cells) {
      throw InputError(
          fmt::format("{}: the DEM's grid is past the limit of {:g} cells for a written raster; "
                      "give only the files that you need",
                      file.path(), most_cells));
    }
    if (extension == ".gpkg") refuse_shared_package(file);
    return kind;
  }
  throw InputError(fmt::format("{}: the extension chooses the format; use one of {}", file.path(),
                               fmt::join(known, " ")));
}

std::vector<Property> properties_of(const RouteFigures& figures, const CostModel& model) {
  return {{"cost", figures.cost},
          {"cost_unit", std::string(model.unit())},
          {"time_s", model.is_time() ? figures.cost : null},
          {"length_m", rounded(figures.length_m)},
          {"length_3d_m", rounded(figures.length_3d_m)},
          {"ascent_m", rounded(figures.ascent_m)},
          {"descent_m", rounded(figures.descent_m)},
          {"max_grade_pct", rounded(figures.max_grade * 100)},
          {"switchbacks", figures.switchbacks}};
}

std::vector<std::vector<Property>> properties_of(std::span<const Plan> plans) {
  const bool named =
      std::ranges::any_of(plans, [](const Plan& plan) { return !plan.name.empty(); });
  const bool failed = std::ranges::any_of(plans, [](const Plan& plan) { return !plan.route; });
  const bool compared = std::ranges::any_of(
      plans, [](const Plan& plan) { return plan.route && plan.route->comparison; });
  const Route none{.total = {null, null, null, null, null, null, 0}};
  std::vector<std::vector<Property>> all;
  for (const Plan& plan : plans) {
    const Route& route = plan.route ? *plan.route : none;
    std::vector<Property>& properties = all.emplace_back(properties_of(route.total, route.model));
    if (!plan.route) std::ranges::find(properties, "cost_unit", &Property::name)->value = "";
    properties.push_back({"model", plan.route ? route.model.name() : ""});
    if (named) properties.insert(properties.begin(), {"name", plan.name});
    if (failed) properties.push_back({"reason", plan.failure.reason});
    if (!compared) continue;
    const Comparison comparison = route.comparison.value_or(Comparison{null, null});
    properties.push_back({"extra_cost_pct", rounded(comparison.extra_cost * 100)});
    properties.push_back({"shared_pct", rounded(comparison.shared * 100)});
  }
  return all;
}

Path positions_of(const Georeference& dem, const Route& route, Coordinates coordinates) {
  std::vector<GridPoint> points;
  Path path;
  for (const RoutePoint& point : route.points) {
    points.push_back(point.at);
    path.push_back({dem.to_map(point.at).x, dem.to_map(point.at).y, point.height_m});
  }
  if (coordinates == Coordinates::map) return path;
  const auto places = dem.to_user(points);
  for (std::size_t i = 0; i < path.size(); ++i) std::ranges::copy(places[i], path[i].begin());
  return path;
}

std::vector<Path> paths_of(const Georeference& dem, const Route& route, Coordinates coordinates) {
  const Path positions = positions_of(dem, route, coordinates);
  const bool wraps = coordinates == Coordinates::user && dem.is_earth();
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

void write_routes(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                  std::span<const Plan> plans, const Control& control) {
  check_format(file, dem, {Content::routes});
  const std::string extension = file.extension();
  if (extension == ".geojson" || extension == ".json") return file.write(to_geojson(dem, plans));
  if (extension == ".csv") return file.write(to_vertex_csv(dem, plans));
  if (extension == ".czml") return file.write(to_czml(dem, plans));
  if (extension == ".svg") return file.write(to_profile_svg(plans));
  if (extension == ".png") return write_map(file, dem, terrain, {.plans = plans}, control);
  write_routes_through_gdal(file, dem, plans);
}

void save_route(const std::string& path, const Dem& dem, const Plan& plan) {
  if (!plan.route) throw InputError(plan.failure.reason);
  OutputFile file(path);
  write_routes(file, *dem.georeference, dem.terrain, {&plan, 1});
  file.commit();
}

}  // namespace switchback
