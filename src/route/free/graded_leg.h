#pragma once

#include "route/free/refine.h"
#include "route/grid_search.h"

namespace switchback {

/// The graphs that a leg under a grade limit is planned on. All but the last are the zigzagging
/// traveller's.
struct GradedSpaces {
  SearchSpace coarse;
  SearchSpace fine;
  SearchSpace legal;
};

struct GradedLeg {
  /// Empty if there is none. Its ends differ from the stops if no legal leg joins those.
  PricedLine line;
  /// With no line: the nearest that one came to the goal, unless not even zigzags lead there.
  std::optional<GridPoint> nearest;
  SearchCounters counters;
};

/// A search back from the goal prices steep ground at what its switchbacks would cost. Lines are
/// then pegged out from the start, many at a time, and those that this field says promise best go
/// on. If the best of them costs more than the field promised, the optimum over 80 neighbours
/// competes, and pegging runs again with more lines, tighter turns and gentler grades.
GradedLeg plan_graded_leg(const GradedSpaces& spaces, GridPoint start, GridPoint goal,
                          const Control& control);

}  // namespace switchback
