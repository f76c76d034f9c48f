// Writes polygons: isochrones, corridors and painted walls.

#include <ogrsf_frmts.h>

#include "export/vector_writer.h"
#include "gis/vector/vector_file.h"
#include "switchback/text/quantities.h"

namespace switchback {
namespace {

/// The polygons of a geometry, made valid, with their outer rings anticlockwise.
std::unique_ptr<OGRMultiPolygon> valid_polygons(const OGRGeometry& geometry) {
  const GdalErrors ignored;
  const std::unique_ptr<OGRGeometry> repaired(geometry.IsValid() != 0 ? nullptr
                                                                      : geometry.MakeValid());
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

std::unique_ptr<OGRMultiPolygon> placed(const OGRGeometry& on_grid, const Georeference& dem,
                                        Coordinates coordinates) {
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
  auto valid = valid_polygons(polygons);
  OGREnvelope box;
  valid->getEnvelope(&box);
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

}  // namespace

void write_areas(const OutputFile& file, const Georeference& dem, std::span<const CostArea> areas,
                 std::string_view unit) {
  check_format(file, dem, {Content::areas});
  const auto properties = [&](double level) -> std::vector<Property> {
    return {{"name", format_cost(level, unit)}, {"cost", level}, {"cost_unit", std::string(unit)}};
  };
  VectorWriter writer(file, dem);
  writer.begin_layer("areas", wkbMultiPolygon, properties(0));
  for (const CostArea& area : areas) {
    writer.add(placed(to_geometry(area.polygons), dem, writer.coordinates()).get(),
               properties(area.level), "PEN(c:#5A2D82,w:2px);BRUSH(fc:#8C50B440)");
  }
  writer.finish();
}

void write_walls(const OutputFile& file, const Georeference& dem, const CellSet& cells) {
  check_format(file, dem, {Content::areas});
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
