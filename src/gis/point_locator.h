#pragma once

#include <mutex>

#include "gis/gdal_support.h"
#include "switchback/gis/georeference.h"
#include "switchback/text/typed_point.h"

namespace switchback {

/// Decides what a typed pair of coordinates is in. Safe to share between threads.
class PointLocator {
 public:
  /// `crs` is a CRS, "dem", or empty to tell from each point.
  PointLocator(std::shared_ptr<const Georeference> dem, const std::string& crs);

  /// It may lie off the DEM, and is not finite where the DEM's system cannot express it. `role`
  /// names the point in errors.
  [[nodiscard]] GridPoint find(const TypedPoint& point, std::string_view role) const;
  /// Throws StopError, with the likely mistake, unless it lies on the DEM.
  [[nodiscard]] GridPoint place(const TypedPoint& point, std::string_view role) const;

 private:
  [[nodiscard]] bool is_degrees(const TypedPoint& point) const;
  [[nodiscard]] GridPoint in_degrees(double lon, double lat) const;
  [[nodiscard]] GridPoint in_map(double x, double y) const;
  [[nodiscard]] GridPoint in_utm(const TypedPoint& point, bool is_south) const;

  /// For a projected DEM of another body.
  [[nodiscard]] GridPoint on_other_body(const TypedPoint& point, std::string_view role) const;

  std::shared_ptr<const Georeference> dem_;
  bool has_crs_;
  bool crs_is_angular_ = false;
  Transformation to_dem_;  ///< Null for the DEM's own.
  /// From longitude and latitude on that body, if the DEM is such a one.
  Transformation from_body_;
  mutable std::mutex mutex_;
};

}  // namespace switchback
