#pragma once

#include "route/free/refine.h"

namespace switchback {

/// Replaces each stretch of a line that reverses again and again with a pegged line, where that has
/// fewer turns. Together the replacements add at most `budget` to the cost; what they add is taken
/// off it.
Polyline remove_saw_teeth(const Terrain& terrain, const Traveller& traveller, const Polyline& line,
                          double& budget, const Control& control);

}  // namespace switchback
