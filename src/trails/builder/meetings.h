#pragma once

#include "switchback/trails/network.h"

namespace switchback {

/// In cells. Points of ways that are this near are the same.
inline constexpr double same_place = 1e-3;

struct WayPoint {
  int way = 0;
  /// The number of a vertex, and the share of the way to the next.
  double position = 0;

  friend auto operator<=>(const WayPoint&, const WayPoint&) = default;
};

GridPoint point_at(const Polyline& line, double position);

/// Two points of ways that are one junction.
using Meeting = std::pair<WayPoint, WayPoint>;
/// In the lists that the threads made.
using Meetings = std::vector<std::vector<Meeting>>;

/// Finds where ways cross on one level, or one ends on another. Where one ends just short, it adds
/// a way that closes the gap. Bridges and tunnels meet other kinds only with their ends.
Meetings find_meetings(const Elevation& elevation, std::vector<Way>& ways);

}  // namespace switchback
