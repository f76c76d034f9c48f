#pragma once

#include <array>
#include <functional>

#include "switchback/terrain/coordinates.h"

namespace switchback {

/// A position or offset on the plane that a design is drawn in: metres east and north.
struct PlanePoint {
  double x = 0;
  double y = 0;

  friend bool operator==(PlanePoint, PlanePoint) = default;
  friend PlanePoint operator+(PlanePoint a, PlanePoint b) { return {a.x + b.x, a.y + b.y}; }
  friend PlanePoint operator-(PlanePoint a, PlanePoint b) { return {a.x - b.x, a.y - b.y}; }
  friend PlanePoint operator*(PlanePoint a, double k) { return {a.x * k, a.y * k}; }
};

inline double dot(PlanePoint a, PlanePoint b) { return a.x * b.x + a.y * b.y; }
inline double cross(PlanePoint a, PlanePoint b) { return a.x * b.y - a.y * b.x; }
inline double length(PlanePoint a) { return std::sqrt(dot(a, a)); }
/// A quarter turn anticlockwise.
inline PlanePoint left_of(PlanePoint a) { return {-a.y, a.x}; }
/// Headings and turns are radians anticlockwise, and a heading of 0 is east.
inline PlanePoint towards(double heading) { return {std::cos(heading), std::sin(heading)}; }
inline double heading_of(PlanePoint a) { return std::atan2(a.y, a.x); }
inline double turn_between(PlanePoint a, PlanePoint b) {
  return std::atan2(cross(a, b), dot(a, b));
}
inline PlanePoint nearest_on_segment(PlanePoint point, PlanePoint a, PlanePoint b) {
  const double squared = dot(b - a, b - a);
  return squared == 0 ? a : a + (b - a) * std::clamp(dot(point - a, b - a) / squared, 0.0, 1.0);
}

/// How a surveyor's plane lies on the DEM's grid. Arcs are circles in it, whatever the DEM's
/// system.
class Plane {
 public:
  /// Follows `exact` by a cubic within `half_side` metres of `centre`: to a millimetre over 20 km.
  Plane(const std::function<GridPoint(PlanePoint)>& exact, PlanePoint centre, double half_side);

  [[nodiscard]] GridPoint to_grid(PlanePoint point) const {
    const PlanePoint offset = point - centre_;
    return is_affine_ ? terms_[0][0] + cells_in(offset) : cubic(offset);
  }
  [[nodiscard]] PlanePoint to_plane(GridPoint point) const;

  /// Short offsets, at the scale of the centre.
  [[nodiscard]] GridPoint cells_in(PlanePoint offset) const {
    return terms_[1][0] * offset.x + terms_[0][1] * offset.y;
  }
  [[nodiscard]] PlanePoint metres_in(GridPoint offset) const {
    return per_col_ * offset.col + per_row_ * offset.row;
  }

 private:
  [[nodiscard]] GridPoint cubic(PlanePoint offset) const;

  PlanePoint centre_;
  std::array<std::array<GridPoint, 4>, 4> terms_;  ///< Of x to the first index, y to the second.
  PlanePoint per_col_, per_row_;
  bool is_affine_ = false;
};

}  // namespace switchback
