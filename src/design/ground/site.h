#pragma once

#include "switchback/design/plane.h"
#include "switchback/terrain/ground.h"

namespace switchback {

/// A value at a place, and its change for each metre east and north.
struct Sloped {
  double value = 0;
  PlanePoint gradient{};
};

/// One thread's view of a terrain, in a design's plane.
class Site {
 public:
  Site(const Terrain& terrain, const Plane& plane);

  [[nodiscard]] const Terrain& terrain() const { return ground_.terrain(); }
  [[nodiscard]] const Plane& plane() const { return plane_; }
  /// The shorter side of a cell.
  [[nodiscard]] double cell_m() const { return cell_m_; }

  /// Bilinear; NaN where there is none.
  [[nodiscard]] double height(PlanePoint point) { return ground_.height(plane_.to_grid(point)); }
  [[nodiscard]] Sloped sloped_height(PlanePoint point);
  /// Along `way` to the next row or column of centres, where the ground has a corner.
  [[nodiscard]] double metres_to_corner(PlanePoint point, PlanePoint way) const;
  /// The ground's rise over run from `metres` right of a point to as far left.
  [[nodiscard]] double side_slope(PlanePoint point, PlanePoint left, double metres);

  /// Its steepest slope, measured as far to the east, west, north and south.
  [[nodiscard]] Sloped hillside(PlanePoint point, double metres);

  [[nodiscard]] double friction(PlanePoint point) {
    return has_layers_ ? ground_.friction(cell_at(plane_.to_grid(point))) : 1;
  }
  /// Bilinear, so that a line can be led down it.
  [[nodiscard]] Sloped sloped_friction(PlanePoint point);

  /// Metres to the nearest blocked cell, or `up_to`. Inside one, minus the metres to open ground.
  [[nodiscard]] Sloped clearance(PlanePoint point, double up_to);
  /// True if a straight line keeps about so many metres from every blocked cell, and touches none.
  [[nodiscard]] bool is_clear(PlanePoint from, PlanePoint to, double metres);

 private:
  template <class ValueOf>
  Sloped interpolated(PlanePoint point, const ValueOf& value_of);

  Ground ground_;
  Plane plane_;
  GridPoint cells_per_metre_;  ///< The most columns and rows that a metre spans.
  double cell_m_;
  bool has_layers_;
};

}  // namespace switchback
