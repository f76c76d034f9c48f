#pragma once

#include "trails/trail_pricer.h"

namespace switchback {

/// In cells. It covers the snapping and rounding of a written line.
inline constexpr double matching_tolerance = 5e-3;

/// A part of a line that lies on one link, or off the trails.
struct LinePart {
  Polyline points;
  int link = -1;
  bool is_reversed = false;
  /// False if it ends between two vertices of the line.
  bool ends_at_vertex = true;
};

/// Splits a line by the links that it runs along. It is on a bridge or in a tunnel only if it
/// could have got there.
std::vector<LinePart> match_to_trails(TrailPricer& pricer, const Polyline& line);

}  // namespace switchback
