#pragma once

#include "switchback/route/route.h"

namespace switchback {

struct PricedLine {
  Polyline points;
  double cost = infinity;
};

/// Straightens a legal line and moves its inner vertices to wherever it costs less. It may add
/// `budget` to the cost to drop more turns. Every change obeys the leg rule.
PricedLine refine(const Terrain& terrain, const Traveller& traveller, const Polyline& line,
                  double budget, const Control& control);

}  // namespace switchback
