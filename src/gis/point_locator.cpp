#include "gis/point_locator.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <numbers>

#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

constexpr GridPoint nowhere{infinity, infinity};

}  // namespace

PointLocator::PointLocator(std::shared_ptr<const Georeference> dem, const std::string& crs)
    : dem_(std::move(dem)), has_crs_(!crs.empty()) {
  if (!dem_->is_earth() && !dem_->is_flat()) {
    OGRSpatialReference degrees;
    degrees.CopyGeogCSFrom(dem_->crs().get());
    if (dem_->crs()->IsProjected() != 0)
      from_body_ = transformation_between(copy_crs(&degrees), dem_->crs());
  }
  if (crs.empty() || lower_case(crs) == "dem") return;
  const Crs typed = parse_crs(crs, "`crs`");
  if (dem_->is_flat())
    throw OptionError("`crs` needs a DEM with a coordinate system; give `dem_crs` too");
  to_dem_ = transformation_between(typed, dem_->crs());
  crs_is_angular_ = to_dem_ && typed->IsGeographic() != 0;
}

bool PointLocator::is_degrees(const TypedPoint& point) const {
  if (!dem_->is_earth()) return false;
  if (has_crs_) return point.is_lettered && !crs_is_angular_;
  return point.is_lettered || (std::abs(point.x) <= 180 && std::abs(point.y) <= 90);
}

GridPoint PointLocator::in_degrees(double lon, double lat) const {
  return dem_->is_earth() && std::abs(lon) <= 360 && std::abs(lat) <= 90
             ? dem_->to_grid(LonLat{lon, lat})
             : nowhere;
}

GridPoint PointLocator::in_map(double x, double y) const {
  const GdalErrors ignored;
  const std::lock_guard lock(mutex_);
  return to_dem_ && to_dem_->Transform(1, &x, &y) == FALSE ? nowhere
                                                           : dem_->to_grid(MapPoint{x, y});
}

GridPoint PointLocator::in_utm(const TypedPoint& point, bool is_south) const {
  const GdalErrors ignored;
  const Crs zone =
      parse_crs(std::to_string((is_south ? 32700 : 32600) + point.utm_zone), "the zone");
  LonLat place{point.x, point.y};
  return transformation_between(zone, wgs84())->Transform(1, &place.lon, &place.lat) == FALSE
             ? nowhere
             : dem_->to_grid(place);
}

// Such a DEM is often centred on 0,0, so that degrees are on it too when they are read as metres.
GridPoint PointLocator::on_other_body(const TypedPoint& point, std::string_view role) const {
  const GridPoint as_map = in_map(point.x, point.y);
  const GdalErrors ignored;
  const std::lock_guard lock(mutex_);
  const auto from_degrees = [&](double lon, double lat) {
    const bool is_placed = std::abs(lon) <= 360 && std::abs(lat) <= 90 &&
                           from_body_->Transform(1, &lon, &lat) != FALSE;
    return is_placed ? dem_->to_grid(MapPoint{lon, lat}) : nowhere;
  };
  const GridSize size = dem_->size();
  const GridPoint as_degrees = from_degrees(point.x, point.y);
  if (point.is_lettered || (size.contains(as_degrees) && !size.contains(as_map))) return as_degrees;
  if (!size.contains(as_degrees)) return as_map;
  // Metres would hit the DEM's range of degrees only by chance, if that is a speck on the map.
  constexpr double speck_cells = 2;
  const double degrees_across =
      dem_->metric_at(size.centre()).length(centre_of({size.cols, size.rows})) /
      dem_->crs()->GetSemiMajor() * 180 / std::numbers::pi;
  if (degrees_across < speck_cells * dem_->metric_at(size.centre()).cell_size() &&
      degrees_across < 10)
    return as_degrees;
  throw OptionError(
      fmt::format("{}: {:.12g},{:.12g} is on the DEM both as degrees and as its own coordinates; "
                  "give `crs` dem "
                  "for those, or write degrees with N, S, E and W",
                  role, point.x, point.y));
}

GridPoint PointLocator::find(const TypedPoint& point, std::string_view role) const {
  if (point.is_cell) return {point.x, point.y};
  if (point.utm_zone > 0) {
    if (!dem_->is_earth())
      throw InputError(fmt::format("{} is in UTM, but this DEM takes its own coordinates: {}", role,
                                   dem_->describe_extent()));
    const GridPoint found = in_utm(point, point.is_south);
    return point.may_be_north && !dem_->size().contains(found) ? in_utm(point, false) : found;
  }
  if (from_body_ && (!has_crs_ || (point.is_lettered && !crs_is_angular_)))
    return on_other_body(point, role);
  if (point.is_lettered && !dem_->is_earth() && !crs_is_angular_ &&
      (dem_->is_flat() || dem_->crs()->IsGeographic() == 0)) {
    throw InputError(fmt::format("{} is in degrees, but this DEM takes its own coordinates: {}",
                                 role, dem_->describe_extent()));
  }
  const GridPoint found =
      is_degrees(point) ? in_degrees(point.x, point.y) : in_map(point.x, point.y);
  if (has_crs_ || dem_->size().contains(found)) return found;
  const GridPoint past_180 = in_degrees(point.x, point.y);
  return dem_->size().contains(past_180) ? past_180 : found;
}

GridPoint PointLocator::place(const TypedPoint& point, std::string_view role) const {
  const auto inside = [&](GridPoint at) { return dem_->size().contains(at); };
  if (const GridPoint found = find(point, role); inside(found)) return found;
  if (point.is_cell) {
    throw StopError(
        fmt::format("{}: row {:g}, column {:g} is outside the DEM's {} rows and {} columns", role,
                    point.y, point.x, dem_->size().rows, dem_->size().cols));
  }
  std::string_view hint;
  if (point.utm_zone > 0) {
    hint = "; check its zone";
  } else if (inside(in_degrees(point.y, point.x))) {
    hint = "; did you swap longitude and latitude?";
  } else if (inside(in_map(point.y, point.x))) {
    hint = "; did you swap x and y?";
  } else if (inside(in_map(point.x, point.y))) {
    hint = "; if these are the DEM's own coordinates, add `crs` dem";
  } else if (has_crs_ && !is_degrees(point)) {
    hint = "; the point was read in the system of `crs`";
  } else if (dem_->is_earth() && !is_degrees(point)) {
    hint = "; these are not degrees, so name their system with `crs`";
  }
  throw StopError(fmt::format("{}: {:.12g},{:.12g} is outside the DEM, which covers {}{}", role,
                              point.x, point.y, dem_->describe_extent(), hint));
}

}  // namespace switchback
