#include "switchback/gis/areas.h"

#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include "gis/vector/vector_file.h"

namespace switchback {
namespace {

/// Values over a window, and a layer for the shapes that GDAL finds in them, with one number each.
class Tracing {
 public:
  Tracing(std::vector<float>& values, Window window, Control control)
      : control_(std::move(control)) {
    register_gdal_drivers();
    raster_.reset(GetGDALDriverManager()->GetDriverByName("MEM")->Create(
        "", window.cols, window.rows, 1, GDT_Float32, nullptr));
    vectors_ = vectors_in_memory();
    check(raster_ && vectors_ ? CE_None : CE_Failure);
    GeoTransform transform{window.col - 0.5, 1, 0, window.row - 0.5, 0, 1};
    raster_->SetGeoTransform(transform.data());
    check(band()->RasterIO(GF_Write, 0, 0, window.cols, window.rows, values.data(), window.cols,
                           window.rows, GDT_Float32, 0, 0, nullptr));
    layer_ = vectors_->CreateLayer("shapes", nullptr, wkbUnknown, nullptr);
    add_field(*layer_, "value", OFTReal);
  }

  /// Each patch of one whole number.
  OGRLayer& patches() {
    check(GDALPolygonize(band(), nullptr, layer_, 0, nullptr, go_on, &control_.stop));
    return *layer_;
  }

 private:
  static int go_on(double /*done*/, const char* /*message*/, void* stop) {
    return static_cast<int>(!static_cast<std::stop_token*>(stop)->stop_requested());
  }
  GDALRasterBand* band() { return raster_->GetRasterBand(1); }
  void check(CPLErr result) const {
    control_.check();
    errors_.check_read("the cost surface", result);
  }

  GdalErrors errors_;
  Control control_;
  Dataset raster_;
  Dataset vectors_;
  OGRLayer* layer_ = nullptr;
};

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

/// Each edge adds the strip between itself and the first corner's row, by two-point quadrature.
double area_within(const Polyline& ring, MetricReader& metric) {
  double twice = 0;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    const GridPoint middle = (ring[i - 1] + ring[i]) * 0.5;
    const double rows = middle.row - ring.front().row;
    for (const double share : {0.21132486540519, 0.78867513459481}) {
      twice += (ring[i].col - ring[i - 1].col) * rows *
               std::sqrt(metric.at({middle.col, middle.row - share * rows}).determinant());
    }
  }
  return std::abs(twice) / 2;
}

}  // namespace

std::vector<CostArea> cost_areas(const CostValues& costs, std::vector<double> levels,
                                 const Control& control) {
  std::ranges::sort(levels);
  std::vector<std::vector<Polygon>> shapes = ground_below(costs.with_fringe(), levels, control);
  std::vector<CostArea> areas;
  // So that small areas are drawn over large ones.
  for (std::size_t i = levels.size(); i-- > 0;) areas.push_back({levels[i], std::move(shapes[i])});
  return areas;
}

std::vector<CostArea> catchment_areas(const CellValues& nearest, const std::vector<Source>& sources,
                                      const Control& control) {
  std::vector<CostArea> areas(sources.size());
  for (const Window window : nearest.islands()) {
    const MemoryCharge charge(3 * window.cells() * sizeof(float));
    std::vector<float> numbers(window.cells());
    nearest.read(window, numbers);
    for (float& number : numbers) number = std::isnan(number) ? 0 : number;
    Tracing tracing(numbers, window, control);
    for (const auto& patch : tracing.patches()) {
      const int source = patch->GetFieldAsInteger(0);
      if (source == 0) continue;
      CostArea& area = areas.at(source - 1);
      if (area.source == 0)
        area = {.level = infinity, .source = source, .source_name = sources[source - 1].name};
      std::ranges::move(polygons_of(*patch->GetGeometryRef()), std::back_inserter(area.polygons));
    }
  }
  std::erase_if(areas, [](const CostArea& area) { return area.source == 0; });
  return areas;
}

std::vector<CostArea> measured(std::vector<CostArea> areas, const Elevation& elevation) {
  MetricReader metric(elevation);
  for (CostArea& area : areas) {
    area.area_m2 = 0;
    for (const Polygon& polygon : area.polygons) {
      for (const Polyline& ring : polygon)
        area.area_m2 += (&ring == polygon.data() ? 1 : -1) * area_within(ring, metric);
    }
  }
  return areas;
}

}  // namespace switchback
