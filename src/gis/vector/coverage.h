#pragma once

#include <vector>

#include "switchback/terrain/coordinates.h"

class OGRPolygon;

namespace switchback {

/// The share of each cell that a polygon covers, row by row.
struct Coverage {
  Window window;
  std::vector<double> shares;
};

/// For the cells of `within` that the polygon's bounds meet. Its x and y are column and row.
Coverage coverage_of(const OGRPolygon& polygon, Window within);

}  // namespace switchback
