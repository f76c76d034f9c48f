// Polygons from cells: isochrones, corridors and painted walls.

#include <gdal_alg.h>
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
  const double middle = dem.to_user({&centre, 1}).front()[0];
  for (OGRPolygon* polygon : polygons) {
    for (OGRLinearRing* ring : *polygon) {
      std::vector<GridPoint> points;
      for (const OGRPoint& vertex : *ring) points.push_back({vertex.getX(), vertex.getY()});
      const auto places = coordinates == Coordinates::user ? dem.to_user(points)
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

/// The ground where `values` are below 1. `values` covers `window`, whose rim is all above 1.
std::unique_ptr<OGRGeometry> below_one(std::vector<float>& values, Window window,
                                       const Control& control) {
  const GdalErrors errors;
  GDALDriverManager& drivers = *GetGDALDriverManager();
  const Dataset raster(drivers.GetDriverByName("MEM")->Create("", window.cols, window.rows, 1,
                                                              GDT_Float32, nullptr));
  const Dataset vectors(
      drivers.GetDriverByName("Memory")->Create("", 0, 0, 0, GDT_Unknown, nullptr));
  errors.check_read("the cost surface", raster && vectors ? CE_None : CE_Failure);
  GeoTransform transform{window.col - 0.5, 1, 0, window.row - 0.5, 0, 1};
  raster->SetGeoTransform(transform.data());
  GDALRasterBand* band = raster->GetRasterBand(1);
  errors.check_read("the cost surface",
                    band->RasterIO(GF_Write, 0, 0, window.cols, window.rows, values.data(),
                                   window.cols, window.rows, GDT_Float32, 0, 0, nullptr));
  OGRLayer* layer = vectors->CreateLayer("bands", nullptr, wkbMultiPolygon, nullptr);
  OGRFieldDefn top("top", OFTReal);
  layer->CreateField(&top);
  const std::array<const char*, 4> options{"FIXED_LEVELS=-1,1", "POLYGONIZE=YES",
                                           "ELEV_FIELD_MAX=0", nullptr};
  const auto go_on = [](double /*done*/, const char* /*message*/, void* stop) {
    return static_cast<int>(!static_cast<std::stop_token*>(stop)->stop_requested());
  };
  std::stop_token stop = control.stop;
  const CPLErr result = GDALContourGenerateEx(band, layer, options.data(), go_on, &stop);
  control.check();
  errors.check_read("the cost surface", result);
  for (const auto& feature : *layer) {
    if (feature->GetFieldAsDouble(0) == 1 && feature->GetGeometryRef()->IsEmpty() == 0)
      return std::unique_ptr<OGRGeometry>(feature->StealGeometry());
  }
  return std::make_unique<OGRMultiPolygon>();
}

}  // namespace

void write_cost_areas(const OutputFile& file, const Georeference& dem, const CostValues& costs,
                      std::vector<double> levels, std::string_view unit, const Control& control) {
  check_format(file, dem, {Content::areas});
  const auto properties = [&](double level) -> std::vector<Property> {
    return {{"name", format_cost(level, unit)}, {"cost", level}, {"cost_unit", std::string(unit)}};
  };
  VectorWriter writer(file, dem);
  writer.begin_layer("areas", wkbMultiPolygon, properties(0));
  std::ranges::sort(levels, std::greater());  // So that small areas are drawn over large ones.
  Window window = costs.extent().grown(1);
  const MemoryCharge charge(3 * window.cells() * sizeof(float));
  for (std::size_t i = 0; i < levels.size(); ++i) {
    control.report(static_cast<double>(i) / static_cast<double>(levels.size()));
    std::vector<float> values(window.cells());
    costs.with_fringe().read(window, values);
    Window inside;
    for_each_cell(window, [&](Cell cell) {
      float& value = values[window.index_of(cell)];
      const double share = value / std::max(levels[i], 1e-30);
      if (share <= 1) inside = inside.joined_with(window_of(cell));
      // A value on the level itself would pinch a ring.
      value = static_cast<float>(share <= 1          ? std::min(share, 1 - 1e-5)
                                 : std::isnan(share) ? 2
                                                     : std::clamp(share, 1 + 1e-5, 1e3));
    });
    const auto area = placed(*below_one(values, window, control), dem, writer.coordinates());
    writer.add(area.get(), properties(levels[i]), "PEN(c:#5A2D82,w:2px);BRUSH(fc:#8C50B440)");
    window = inside.grown(1);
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
