#pragma once

#include "switchback/cost/leg.h"

namespace switchback {

/// Drops the vertices that `may_go` and that lie within `tolerance` cells of the line without them.
template <class MayGo>
Polyline straightened(const Polyline& line, double tolerance, MayGo may_go) {
  constexpr std::size_t most_checked = 64;
  Polyline kept{line.front()};
  std::size_t last_kept = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    bool goes = i + 1 < line.size() && may_go(line[i]);
    const std::size_t step = 1 + (i - last_kept) / most_checked;
    for (std::size_t back = 0; goes && back < i - last_kept; back += step)
      goes = grid_distance(line[i - back], kept.back(), line[i + 1]) <= tolerance;
    if (goes) continue;
    kept.push_back(line[i]);
    last_kept = i;
  }
  return kept;
}

inline Polyline simplified(const Polyline& line, double tolerance) {
  return straightened(line, tolerance, [](GridPoint /*vertex*/) { return true; });
}

/// In cells, from the nearest row or column of centres.
inline double off_lattice(GridPoint point) {
  return std::min(std::abs(std::remainder(point.col, 1)), std::abs(std::remainder(point.row, 1)));
}

}  // namespace switchback
