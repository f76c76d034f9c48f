#pragma once

#include "switchback/route/route.h"

namespace switchback::test {

/// By brute force: no two pieces cross or touch, but for neighbours at the vertex that they share.
inline bool is_simple(const Polyline& line) {
  const auto side = [](GridPoint a, GridPoint b, GridPoint c) {
    return (b.col - a.col) * (c.row - a.row) - (b.row - a.row) * (c.col - a.col);
  };
  for (std::size_t j = 2; j < line.size(); ++j) {
    const GridPoint c = line[j - 1];
    const GridPoint d = line[j];
    if (side(line[j - 2], c, d) == 0 && Metric{}.dot(c - line[j - 2], d - c) < 0) return false;
    for (std::size_t i = 1; i + 1 < j; ++i) {
      const GridPoint a = line[i - 1];
      const GridPoint b = line[i];
      const bool boxes_meet = std::max(a.col, b.col) >= std::min(c.col, d.col) &&
                              std::max(c.col, d.col) >= std::min(a.col, b.col) &&
                              std::max(a.row, b.row) >= std::min(c.row, d.row) &&
                              std::max(c.row, d.row) >= std::min(a.row, b.row);
      if (boxes_meet && side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) <= 0)
        return false;
    }
  }
  return true;
}

}  // namespace switchback::test
