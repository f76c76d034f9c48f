#include "gis/placement.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include "switchback/base/error.h"

namespace switchback {

Placement::Placement(std::shared_ptr<const Georeference> dem, Crs declared, const Bounds& extent,
                     const std::string& path)
    : dem_(std::move(dem)) {
  const GdalErrors ignored;
  const auto lies_over_dem = [&](Crs crs) {
    use(std::move(crs));
    const Crs effective = crs_ ? crs_ : dem_->crs();
    middle_longitude_.reset();
    if (effective && effective->IsGeographic() != 0)
      middle_longitude_ = (extent.min_x + extent.max_x) / 2;
    return bounds_of(dem_->size().window()).overlaps(extent);
  };
  // GeoJSON and GPX claim WGS 84 whatever they hold, and GeoPackage has a CRS that means "none".
  if (declared &&
      (dem_->is_flat() || declared->IsLocal() != 0 || is_earth_crs(declared) != dem_->is_earth() ||
       (declared->IsGeographic() != 0 && !extent.could_be_degrees()))) {
    declared = nullptr;
  }
  if (lies_over_dem(declared)) return;
  if (!declared && dem_->is_earth() && extent.could_be_degrees() && lies_over_dem(wgs84())) return;
  throw InputError(fmt::format(
      "{}: {}; it covers x {:.8g} to {:.8g}, y {:.8g} to {:.8g}, and the DEM {}", path,
      declared ? "lies wholly outside the DEM"
      : dem_->is_earth()
          ? "has no usable coordinate system, and its coordinates miss the DEM; give it one"
          : "misses the DEM, whose own coordinates it must use unless you give `dem_crs`",
      extent.min_x, extent.max_x, extent.min_y, extent.max_y, dem_->describe_extent()));
}

Placement::Placement(const Placement& other)
    : dem_(other.dem_),
      crs_(other.crs_),
      to_dem_(other.to_dem_ ? other.to_dem_->Clone() : nullptr),
      from_dem_(other.from_dem_ ? other.from_dem_->Clone() : nullptr),
      middle_longitude_(other.middle_longitude_) {
  if (other.to_dem_ && !(to_dem_ && from_dem_))
    throw ResourceError("a coordinate transformation could not be copied");
}

void Placement::use(Crs crs) {
  to_dem_ = crs ? transformation_between(crs, dem_->crs()) : nullptr;
  from_dem_ = to_dem_ ? transformation_between(dem_->crs(), crs) : nullptr;
  crs_ = to_dem_ ? std::move(crs) : nullptr;
}

std::vector<GridPoint> Placement::to_grid(std::vector<double> x, std::vector<double> y) const {
  const GdalErrors ignored;
  std::vector<int> succeeded(x.size(), 1);
  if (to_dem_)
    to_dem_->Transform(static_cast<int>(x.size()), x.data(), y.data(), nullptr, succeeded.data());
  std::vector<GridPoint> points(x.size(), {infinity, infinity});
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (succeeded[i] != 0) points[i] = dem_->to_grid(MapPoint{x[i], y[i]});
  }
  return points;
}

Bounds Placement::bounds_of(Window window) const {
  const GdalErrors ignored;
  Bounds bounds;
  // The margin covers the bulge of a side between the points that are sampled.
  const int margin = from_dem_ ? 1 + std::max(window.cols, window.rows) / 200 : 0;
  std::vector<GridPoint> points = outline_of(window.grown(margin), 12);
  points.push_back({window.col + window.cols / 2.0, window.row + window.rows / 2.0});
  for (const GridPoint point : points) {
    MapPoint place = dem_->to_map(point);
    if (from_dem_ && from_dem_->Transform(1, &place.x, &place.y) == FALSE) continue;
    if (middle_longitude_)
      place.x = *middle_longitude_ + std::remainder(place.x - *middle_longitude_, 360);
    bounds.add(place.x, place.y);
  }
  // The window holds the far meridian or a pole, so any longitude may fall in it.
  if (middle_longitude_ && bounds.max_x - bounds.min_x > 180) {
    bounds.add(*middle_longitude_ - 180, bounds.max_y > 60 ? 90 : bounds.max_y);
    bounds.add(*middle_longitude_ + 180, bounds.min_y < -60 ? -90 : bounds.min_y);
  }
  return bounds;
}

}  // namespace switchback
