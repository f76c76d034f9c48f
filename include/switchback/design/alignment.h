#pragma once

#include <vector>

#include "switchback/design/plane.h"

namespace switchback {

/// A tangent or a circular arc. Stations are horizontal metres from the start of the line.
struct Element {
  double station_m = 0;
  double length_m = 0;
  PlanePoint start;
  double heading = 0;    ///< At the start.
  double curvature = 0;  ///< One over the radius, above 0 to the left. 0 for a tangent.

  [[nodiscard]] bool is_arc() const { return curvature != 0; }
  [[nodiscard]] double radius_m() const { return 1 / std::abs(curvature); }
  [[nodiscard]] double turn() const { return curvature * length_m; }
  [[nodiscard]] double heading_after(double metres) const { return heading + curvature * metres; }
  [[nodiscard]] PlanePoint point_after(double metres) const;
  [[nodiscard]] PlanePoint end() const { return point_after(length_m); }
  /// Of an arc.
  [[nodiscard]] PlanePoint centre() const {
    return start + left_of(towards(heading)) * (1 / curvature);
  }
};

/// A point of a profile. The grade changes evenly to the next, so the line between them is a
/// straight grade or a parabolic vertical curve.
struct Knot {
  double station_m = 0;
  double height_m = 0;
  double grade = 0;
};
using Profile = std::vector<Knot>;

Knot knot_at(const Profile& profile, double station_m);

/// A centre line: a plan without corners, and its profile.
struct Alignment {
  std::vector<Element> elements;
  Profile profile;

  [[nodiscard]] double length_m() const {
    return elements.back().station_m + elements.back().length_m;
  }
  [[nodiscard]] const Element& element_at(double station_m) const;
  [[nodiscard]] PlanePoint point_at(double station_m) const;
};

}  // namespace switchback
