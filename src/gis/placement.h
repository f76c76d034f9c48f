#pragma once

#include <optional>
#include <string>

#include "gis/gdal_support.h"
#include "switchback/gis/georeference.h"

namespace switchback {

/// A rectangle in some file's coordinates.
struct Bounds {
  double min_x = infinity;
  double min_y = infinity;
  double max_x = -infinity;
  double max_y = -infinity;

  void add(double x, double y) {
    if (!std::isfinite(x + y)) return;
    *this = {std::min(min_x, x), std::min(min_y, y), std::max(max_x, x), std::max(max_y, y)};
  }
  [[nodiscard]] bool overlaps(const Bounds& other) const {
    return min_x <= other.max_x && other.min_x <= max_x && min_y <= other.max_y &&
           other.min_y <= max_y;
  }
  [[nodiscard]] bool could_be_degrees() const {
    return min_x >= -361 && max_x <= 361 && min_y >= -91 && max_y <= 91;
  }
};

/// Carries another file's coordinates onto the DEM's grid. Use it from one thread at a time.
class Placement {
 public:
  /// Decides what the coordinates within `extent` mean. A file with no CRS is in the DEM's
  /// coordinates, or else in degrees, whichever lies over the DEM. Throws InputError, naming
  /// `path`, if the file misses the DEM.
  Placement(std::shared_ptr<const Georeference> dem, Crs declared, const Bounds& extent,
            const std::string& path);

  /// For another thread.
  Placement(const Placement& other);
  Placement& operator=(const Placement&) = delete;

  /// Null if the coordinates are the DEM's own.
  [[nodiscard]] const Crs& crs() const { return crs_; }
  /// Not finite if the place cannot be expressed.
  [[nodiscard]] std::vector<GridPoint> to_grid(std::vector<double> x, std::vector<double> y) const;
  /// A rectangle in the file's coordinates that holds the window.
  [[nodiscard]] Bounds bounds_of(Window window) const;

 private:
  void use(Crs crs);

  std::shared_ptr<const Georeference> dem_;
  Crs crs_;
  Transformation to_dem_, from_dem_;
  /// Set if x is a longitude: the middle of the file's own range.
  std::optional<double> middle_longitude_;
};

}  // namespace switchback
