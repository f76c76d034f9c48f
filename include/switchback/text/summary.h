#pragma once

// Text for people.

#include <string>

#include "switchback/dem/dem.h"
#include "switchback/route/planner.h"

namespace switchback {

/// One line: "4 h 10 min, 14.20 km, up 820 m, down 240 m, steepest 31%".
std::string headline(const Route& route);
/// What the line breaks there: "a grade of 34%".
std::string describe(const Violation& violation);
/// Several lines: the figures, each leg's, and the places where a measured line breaks the rule.
std::string summarize(const Route& route, const Geography& geography);

/// The DEM's size, place and heights, and a route command that works on it, made of `command` and
/// two stops.
std::string describe_dem(const Dem& dem, const Terrain& terrain, const RouteOptions& options,
                         const std::string& command, const Control& control = {});

}  // namespace switchback
