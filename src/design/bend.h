#pragma once

#include <array>
#include <vector>

#include "design/rules.h"
#include "switchback/design/alignment.h"

namespace switchback {

/// Where two tangents meet, in plan and in profile. An arc and a vertical curve round the corner
/// over the same stretch. The first and the last of a line are its ends.
struct Bend {
  PlanePoint at;
  double height_m = 0;
  /// From `at` to either end of the arc.
  double tangent_m = 0;
  /// It only changes the grade.
  bool is_straight = false;
};

/// The alignment through some bends, and the station at which each one's curve begins.
struct Layout {
  Alignment alignment;
  std::vector<double> stations_m;
  /// The profile before landings and reversals were cut in.
  Profile smooth;
  /// Their stations.
  std::vector<double> landings, reversals;
};

/// Shortens any curves that overlap, and cuts in the landings and reversals that the rules ask for.
Layout lay_out(const std::vector<Bend>& bends, const Rules& rules);

/// The length of an arc over that of its two tangents.
inline double arc_share(double turn) {
  return std::abs(turn) < 1e-4 ? 1 : turn / 2 / std::tan(turn / 2);
}

}  // namespace switchback
