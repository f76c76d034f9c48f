#include "switchback/gis/areas.h"

#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include "gis/vector/vector_file.h"

namespace switchback {
namespace {

/// The ground where `values` are below 1. `values` covers `window`, whose rim is all above 1.
std::unique_ptr<OGRGeometry> below_one(std::vector<float>& values, Window window,
                                       const Control& control) {
  register_gdal_drivers();
  const GdalErrors errors;
  GDALDriverManager& drivers = *GetGDALDriverManager();
  const Dataset raster(drivers.GetDriverByName("MEM")->Create("", window.cols, window.rows, 1,
                                                              GDT_Float32, nullptr));
  const Dataset vectors = vectors_in_memory();
  errors.check_read("the cost surface", raster && vectors ? CE_None : CE_Failure);
  GeoTransform transform{window.col - 0.5, 1, 0, window.row - 0.5, 0, 1};
  raster->SetGeoTransform(transform.data());
  GDALRasterBand* band = raster->GetRasterBand(1);
  errors.check_read("the cost surface",
                    band->RasterIO(GF_Write, 0, 0, window.cols, window.rows, values.data(),
                                   window.cols, window.rows, GDT_Float32, 0, 0, nullptr));
  OGRLayer* layer = vectors->CreateLayer("bands", nullptr, wkbMultiPolygon, nullptr);
  add_field(*layer, "top", OFTReal);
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

std::vector<Polygon> polygons_of(const OGRGeometry& geometry) {
  std::vector<Polygon> polygons;
  for_each_part(geometry, [&](const OGRGeometry& part) {
    Polygon& polygon = polygons.emplace_back();
    for (const OGRLinearRing* ring : *part.toPolygon()) {
      Polyline& line = polygon.emplace_back();
      for (const OGRPoint& vertex : *ring) line.push_back({vertex.getX(), vertex.getY()});
    }
  });
  return polygons;
}

}  // namespace

std::vector<CostArea> cost_areas(const CostValues& costs, std::vector<double> levels,
                                 const Control& control) {
  std::vector<CostArea> areas;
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
    areas.push_back({levels[i], polygons_of(*below_one(values, window, control))});
    window = inside.grown(1);
  }
  return areas;
}

}  // namespace switchback
