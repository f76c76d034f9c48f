#pragma once

#include <vector>

#include "switchback/analysis/surface.h"

namespace switchback {

/// Closed rings: the outer one, then its holes.
using Polygon = std::vector<Polyline>;

/// The ground that costs no more than `level`.
struct CostArea {
  double level = 0;
  std::vector<Polygon> polygons;
};

/// One for each level, the largest first.
std::vector<CostArea> cost_areas(const CostValues& costs, std::vector<double> levels,
                                 const Control& control = {});

}  // namespace switchback
