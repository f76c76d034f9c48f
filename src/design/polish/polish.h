#pragma once

#include "design/ground/survey.h"
#include "design/search/line_search.h"

namespace switchback {

struct Polished {
  Layout layout;
  double cost = infinity;
  /// Empty if it keeps every limit.
  std::vector<Breach> breaches;
};

/// Moves every bend of a sketch in plan and height to the least cost, drops those that are not
/// worth having, and then mends whatever an exact survey finds. `drawn` may be null.
/// Gives nothing if the line falls apart.
std::optional<Polished> polish(Site& site, const Rules& rules, const Sketch& sketch,
                               DrawnLine* drawn, const Control& control);

}  // namespace switchback
