#pragma once

#include "switchback/route/route.h"

namespace switchback {

struct PricedLine {
  Polyline points;
  double cost = infinity;
};

/// What refinement may spend on having fewer turns.
struct TurnBudget {
  double share = 0;           ///< Of the line's cost.
  double ceiling = infinity;  ///< No spending takes the cost above this.
};

/// Straightens a legal line and moves its inner vertices to wherever it costs less. Every change
/// obeys the leg rule.
PricedLine refine(const Terrain& terrain, const Traveller& traveller, const Polyline& line,
                  TurnBudget budget, const Control& control);

}  // namespace switchback
