#pragma once

#include <span>

#include "design/bend.h"

namespace switchback {

/// Keeps the slope of the part of a line that is nearest to `anchor` from spreading over `room_m`
/// further along `way`.
struct Fence {
  PlanePoint anchor;
  PlanePoint way;
  double room_m = 0;
  double depth_m = 0;
  /// How much further the slope runs for each metre more of that depth.
  double spread_per_depth = 0;
};

/// A bend, with what the polish knows about its piece.
struct Joint {
  Bend bend;
  /// How far inside each limit its penalty begins: an augmented Lagrangian's multipliers.
  ByLimit<double> shifts{};
  /// Holds the bend back where the cost has proved rougher than its model.
  double damping = 0;
  /// These stay fixed for a descent, so that the cost has no jumps.
  int curve_samples = 0;
  int tangent_samples = 0;
  double span_m = 0;
  std::vector<Fence> fences{};
  /// Where a limit was once broken between the samples.
  std::vector<PlanePoint> watched{};
  std::optional<PlanePoint> via{};
  /// How often each limit has had to be mended here.
  ByLimit<int> strikes{};
};

/// 0 at either end of the line.
inline double turn_at(std::span<const Joint> joints, int index) {
  if (index == 0 || index + 1 == std::ssize(joints)) return 0;
  const PlanePoint at = joints[index].bend.at;
  return turn_between(at - joints[index - 1].bend.at, joints[index + 1].bend.at - at);
}

}  // namespace switchback
