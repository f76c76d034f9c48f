// Routes as GPX, KML, GeoPackage and Shapefile.

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <utility>

#include "export/vector_writer.h"
#include "switchback/render/color.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

void add_stops(VectorWriter& writer, const Georeference& dem, std::span<const Plan> plans,
               const std::string& layer) {
  bool begun = false;
  for (const Plan& plan : plans) {
    if (!plan.route) continue;
    const std::vector<Stop>& stops = plan.route->stops;
    for (std::size_t i = 0; i < stops.size(); ++i) {
      const Stop& stop = stops[i];
      const std::vector<Property> properties{{"name", stop_name(stops, i)}};
      if (!std::exchange(begun, true)) writer.begin_layer(layer, wkbPoint, properties);
      const auto [x, y] = written_places(dem, {&stop.point, 1}).front();
      const OGRPoint point(x == 180 ? -180 : x, y);
      writer.add(&point, properties);
    }
  }
}

void add_route(VectorWriter& writer, const std::vector<Path>& paths, bool as_multi,
               const std::vector<Property>& properties, std::size_t index) {
  const Color color = route_color(index);
  writer.add(paths.empty() ? nullptr : lines_from(paths, as_multi).get(), properties,
             fmt::format("PEN(c:#{:02X}{:02X}{:02X},w:4px)", color.red, color.green, color.blue));
}

void write_gpx(VectorWriter& writer, const Georeference& dem, std::span<const Plan> plans) {
  add_stops(writer, dem, plans, "waypoints");
  writer.begin_layer("tracks", wkbMultiLineString25D, {{"name", ""}, {"cmt", ""}, {"desc", ""}});
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const Plan& plan = plans[i];
    writer.add(
        lines_from(plan.route ? gpx_paths_of(dem, *plan.route) : std::vector<Path>{}, true).get(),
        {{"name", route_name(plan, i)},
         {"cmt", plan.recipe},
         {"desc", plan.route ? headline(*plan.route) : plan.failure.reason}});
  }
}

class RoutesOnDisk final : public RouteStream {
 public:
  RoutesOnDisk(const OutputFile& file, const Georeference& dem, RouteColumns columns)
      : writer_(file, dem, true), dem_(&dem), columns_(columns) {
    writer_.begin_layer("routes", columns.in_parts ? wkbMultiLineString25D : wkbLineString25D,
                        properties_of(Plan{}, columns));
  }

  void add(std::span<const Plan> plans) override {
    for (const Plan& plan : plans) {
      add_route(writer_,
                plan.route ? paths_of(*dem_, *plan.route, Coordinates::map) : std::vector<Path>{},
                columns_.in_parts, properties_of(plan, columns_), 0);
    }
  }
  void finish() override { writer_.finish(); }

 private:
  VectorWriter writer_;
  const Georeference* dem_;
  RouteColumns columns_;
};

}  // namespace

std::unique_ptr<RouteStream> stream_through_gdal(const OutputFile& file, const Georeference& dem,
                                                 RouteColumns columns) {
  return std::make_unique<RoutesOnDisk>(file, dem, columns);
}

void write_routes_through_gdal(const OutputFile& file, const Georeference& dem,
                               std::span<const Plan> plans) {
  VectorWriter writer(file, dem);
  if (format_of(file).driver == "GPX") {
    write_gpx(writer, dem, plans);
    return writer.finish();
  }
  const RouteColumns columns(plans, false);
  std::vector<std::vector<Path>> paths(plans.size());
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (const std::optional<Route>& route = plans[i].route)
      paths[i] = paths_of(dem, *route, writer.coordinates());
  }
  const bool as_multi =
      std::ranges::any_of(paths, [](const auto& parts) { return parts.size() > 1; });
  writer.begin_layer("routes", as_multi ? wkbMultiLineString25D : wkbLineString25D,
                     properties_of(Plan{}, columns));
  for (std::size_t i = 0; i < plans.size(); ++i)
    add_route(writer, paths[i], as_multi, properties_of(plans[i], columns), i);
  if (format_of(file).driver == "LIBKML") add_stops(writer, dem, plans, "stops");
  writer.finish();
}

}  // namespace switchback
