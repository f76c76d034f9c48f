#include "switchback/io/writers.h"

#include "export/route_formats.h"

namespace switchback {

void write_routes(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                  std::span<const Plan> plans, const Control& control) {
  check_format(file, dem, {Content::routes});
  switch (format_of(file).writer) {
    case Writer::geojson:
      return file.write(to_geojson(dem, plans));
    case Writer::czml:
      return file.write(to_czml(dem, plans));
    case Writer::csv:
      return file.write(to_vertex_csv(dem, plans));
    case Writer::svg:
      return file.write(to_profile_svg(plans));
    case Writer::png:
      return write_map(file, dem, terrain, {.plans = plans}, control);
    case Writer::gdal:
      return write_routes_through_gdal(file, dem, plans);
  }
}

void save_route(const std::string& path, const Dem& dem, const Plan& plan) {
  if (!plan.route) throw InputError(plan.failure.reason);
  OutputFile file(path);
  write_routes(file, *dem.georeference, dem.terrain, {&plan, 1});
  file.commit();
}

void write_costs(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                 const MapContent& content, const Control& control) {
  const Content kind = check_format(file, dem, {Content::raster, Content::areas, Content::map});
  if (kind == Content::raster)
    return write_raster(file, dem, *content.costs, content.cost_unit, control);
  if (kind == Content::map) return write_map(file, dem, terrain, content, control);
  write_areas(file, dem, cost_areas(*content.costs, content.isolines, control), content.cost_unit);
}

}  // namespace switchback
