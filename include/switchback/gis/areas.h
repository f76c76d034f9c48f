#pragma once

#include <vector>

#include "switchback/analysis/contours.h"
#include "switchback/analysis/surface.h"

namespace switchback {

/// The ground that costs no more than `level`; or with a level of infinity, a source's catchment.
struct CostArea {
  double level = 0;
  std::vector<Polygon> polygons;
  /// On the ground, once measured.
  double area_m2 = std::numeric_limits<double>::quiet_NaN();
  /// Counting from 1, or 0 if it is of all the sources.
  int source = 0;
  std::string source_name{};
};

/// One for each level, the largest first.
std::vector<CostArea> cost_areas(const CostValues& costs, std::vector<double> levels,
                                 const Control& control = {});

/// One for each source that is the `nearest` to some cell. Their edges are those of cells.
std::vector<CostArea> catchment_areas(const CellValues& nearest, const std::vector<Source>& sources,
                                      const Control& control = {});

/// The same, with `area_m2`.
std::vector<CostArea> measured(std::vector<CostArea> areas, const Elevation& elevation);

}  // namespace switchback
