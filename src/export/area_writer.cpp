// Writes polygons: isochrones, catchments, corridors and painted walls.

#include <ogrsf_frmts.h>

#include "export/vector_writer.h"
#include "gis/vector/vector_file.h"
#include "switchback/text/quantities.h"

namespace switchback {
namespace {

/// The polygons of a geometry, made valid, with their outer rings anticlockwise.
std::unique_ptr<OGRMultiPolygon> valid_polygons(const OGRGeometry& geometry,
                                                bool is_valid = false) {
  const GdalErrors ignored;
  const std::unique_ptr<OGRGeometry> repaired(
      is_valid || geometry.IsValid() != 0 ? nullptr : geometry.MakeValid());
  auto polygons = std::make_unique<OGRMultiPolygon>();
  for_each_part(repaired ? *repaired : geometry, [&](const OGRGeometry& part) {
    if (part.getDimension() == 2) polygons->addGeometry(&part);
  });
  for (OGRPolygon* polygon : *polygons) {
    for (OGRLinearRing* ring : *polygon) {
      if ((ring->isClockwise() != 0) == (ring == polygon->getExteriorRing())) ring->reversePoints();
    }
  }
  return polygons;
}

/// `is_valid` spares the check, which takes far longer than the rest.
std::unique_ptr<OGRMultiPolygon> placed(const OGRGeometry& on_grid, const Georeference& dem,
                                        Coordinates coordinates, bool is_valid = false) {
  OGRMultiPolygon polygons;
  for_each_part(on_grid, [&](const OGRGeometry& part) { polygons.addGeometry(&part); });
  polygons.segmentize(16);
  const GridPoint centre = dem.size().centre();
  const double middle = written_places(dem, {&centre, 1}).front()[0];
  for (OGRPolygon* polygon : polygons) {
    for (OGRLinearRing* ring : *polygon) {
      std::vector<GridPoint> points;
      for (const OGRPoint& vertex : *ring) points.push_back({vertex.getX(), vertex.getY()});
      const auto places = coordinates != Coordinates::map ? written_places(dem, points)
                                                          : std::vector<std::array<double, 2>>{};
      for (int i = 0; i < ring->getNumPoints(); ++i) {
        MapPoint at = places.empty() ? dem.to_map(points[i]) : MapPoint{places[i][0], places[i][1]};
        // Longitudes run on past 180 degrees until the polygon is split there.
        if (!places.empty() && dem.is_earth()) at.x -= 360 * std::round((at.x - middle) / 360);
        ring->setPoint(i, at.x, at.y);
      }
    }
  }
  OGREnvelope box;
  polygons.getEnvelope(&box);
  const bool may_circle_a_pole =
      coordinates != Coordinates::map && dem.is_earth() && box.MaxX - box.MinX > 90;
  auto valid = valid_polygons(polygons, is_valid && !may_circle_a_pole);
  if (coordinates == Coordinates::map || !dem.is_earth() || (box.MinX >= -180 && box.MaxX <= 180))
    return valid;
  const std::array<const char*, 2> wrap{"WRAPDATELINE=YES", nullptr};
  const std::unique_ptr<OGRGeometry> split(OGRGeometryFactory::transformWithOptions(
      valid.get(), nullptr, const_cast<char**>(wrap.data())));
  return split ? valid_polygons(*split) : std::move(valid);
}

OGRMultiPolygon to_geometry(const std::vector<Polygon>& polygons) {
  OGRMultiPolygon geometry;
  for (const Polygon& polygon : polygons) {
    OGRPolygon part;
    for (const Polyline& line : polygon) {
      OGRLinearRing ring;
      for (const GridPoint point : line) ring.addPoint(point.col, point.row);
      part.addRing(&ring);
    }
    geometry.addGeometry(&part);
  }
  return geometry;
}

/// For GPX, which has no polygons and no longitude of 180.
std::unique_ptr<OGRGeometry> rings_of(const OGRMultiPolygon& polygons) {
  auto lines = std::make_unique<OGRMultiLineString>();
  for (const OGRPolygon* polygon : polygons) {
    for (const OGRLinearRing* ring : *polygon) {
      OGRLineString line;
      for (const OGRPoint& at : *ring) line.addPoint(std::min(at.getX(), 180 - 1e-10), at.getY());
      lines->addGeometry(&line);
    }
  }
  return lines;
}

/// The name comes first.
std::vector<Property> properties_of(const CostArea& area, std::string_view unit) {
  const std::string source =
      area.source_name.empty() ? std::to_string(area.source) : area.source_name;
  std::vector<Property> properties{{"name", source}};
  if (area.level < infinity) {
    properties = {{"name", (area.source == 0 ? "" : source + ": ") + format_cost(area.level, unit)},
                  {"cost", area.level},
                  {"cost_unit", std::string(unit)}};
  }
  if (area.source != 0) properties.push_back({"source", area.source});
  properties.push_back({"area_m2", area.area_m2});
  return properties;
}

/// GDAL spends most of its time formatting the numbers.
void write_areas_as_geojson(const OutputFile& file, const Georeference& dem,
                            std::span<const CostArea> areas, std::string_view unit) {
  std::vector<PlainFeature> features;
  for (const CostArea& area : areas) {
    PlainFeature& feature = features.emplace_back(properties_of(area, unit));
    const auto shape =
        placed(to_geometry(area.polygons), dem, format_of(file).coordinates, area.level < infinity);
    for (const OGRPolygon* polygon : *shape) {
      std::vector<Path>& rings = feature.polygons.emplace_back();
      for (const OGRLinearRing* ring : *polygon) {
        Path& path = rings.emplace_back(ring->getNumPoints());
        for (int i = 0; i < ring->getNumPoints(); ++i)
          path[i] = {ring->getX(i), ring->getY(i), NAN};
      }
    }
  }
  file.write(to_geojson(dem, features, file.recipe(), "areas"));
}

}  // namespace

void write_areas(const OutputFile& file, const Georeference& dem, std::span<const CostArea> areas,
                 std::string_view unit) {
  check_format(file, dem, {Content::areas});
  if (format_of(file).driver == "GeoJSON") return write_areas_as_geojson(file, dem, areas, unit);
  VectorWriter writer(file, dem);
  const bool as_tracks = format_of(file).driver == "GPX";
  const auto properties = [&](const CostArea& area) {
    std::vector<Property> all = properties_of(area, unit);
    if (as_tracks) all.resize(1);
    return all;
  };
  writer.begin_layer(as_tracks ? "tracks" : "areas",
                     as_tracks ? wkbMultiLineString : wkbMultiPolygon,
                     properties(areas.empty() ? CostArea{} : areas.front()));
  for (const CostArea& area : areas) {
    std::unique_ptr<OGRGeometry> shape =
        placed(to_geometry(area.polygons), dem, writer.coordinates(), area.level < infinity);
    if (as_tracks) shape = rings_of(*shape->toMultiPolygon());
    writer.add(shape.get(), properties(area), "PEN(c:#5A2D82,w:2px);BRUSH(fc:#8C50B440)");
  }
  writer.finish();
}

void write_walls(const OutputFile& file, const Georeference& dem, const CellSet& cells) {
  check_format(file, dem, {Content::walls});
  VectorWriter writer(file, dem);
  OGRMultiPolygon squares;
  for (const Cell cell : cells) {
    squares.addGeometry(
        rectangle({cell.col - 0.5, cell.row - 0.5, cell.col + 0.5, cell.row + 0.5}).get());
  }
  writer.begin_layer("walls", wkbMultiPolygon, {});
  if (!cells.empty()) {
    const std::unique_ptr<OGRGeometry> joined(squares.UnionCascaded());
    // Drawn in a little, so that the cells next to a wall do not count as touched.
    const std::unique_ptr<OGRGeometry> shrunk(joined ? joined->Buffer(-0.05, 1) : nullptr);
    if (!shrunk) throw ResourceError(file.path() + ": the walls could not be joined into polygons");
    writer.add(placed(*shrunk, dem, writer.coordinates()).get(), {});
  }
  writer.finish();
}

}  // namespace switchback
