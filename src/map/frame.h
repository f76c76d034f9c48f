#pragma once

#include "gis/placement.h"
#include "map/canvas.h"
#include "switchback/map/map.h"

namespace switchback {

/// The ground that a map shows, with grid north up and square pixels.
class Frame {
 public:
  /// The content, with `margin` times its size on each side where the DEM has that.
  Frame(const Georeference& dem, const MapContent& content, double margin);

  /// Of that ground.
  [[nodiscard]] double width_m() const { return ground_.max_x - ground_.min_x; }
  [[nodiscard]] double height_m() const { return ground_.max_y - ground_.min_y; }
  /// Puts it in the middle of a picture. The rest needs this first.
  void lay_out(double width, double height, double metres_per_pixel);

  [[nodiscard]] const Area& area() const { return area_; }
  [[nodiscard]] double metres_per_pixel() const { return metres_per_pixel_; }
  [[nodiscard]] const Compass& compass() const { return compass_; }
  [[nodiscard]] GridPoint origin() const { return origin_; }

  /// With `density` of its pixels to each of the frame's.
  [[nodiscard]] Picture picture(double density) const;
  [[nodiscard]] Pixel pixel_of(GridPoint point) const;
  [[nodiscard]] std::vector<Pixel> pixels_of(const Polyline& line) const;
  [[nodiscard]] GridPoint place_of(Pixel pixel) const;

 private:
  void add(Bounds& bounds, GridPoint point) const;
  [[nodiscard]] Bounds bounds_of(const MapContent& content) const;

  GridPoint origin_;
  Compass compass_;
  Metric metric_;
  /// Metres east and north of the origin: of what is shown, and of the DEM.
  Bounds ground_, whole_;
  Area area_;
  double metres_per_pixel_ = 1, west_ = 0, north_ = 0;
};

}  // namespace switchback
