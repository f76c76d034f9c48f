#pragma once

// Text for people.

#include <string>

#include "switchback/analysis/coverage.h"
#include "switchback/route/planner.h"

namespace switchback {

/// Labels and their values.
using Figures = std::vector<std::pair<std::string, std::string>>;

/// The cost and the length; and where there are heights, four more.
Figures figures_of(const Route& route);
/// "3.40 km   820 m   +12%   1 h 05 min".
std::string describe(const RoutePoint& point, const CostModel& model);

/// One line: "4 h 10 min, 14.20 km, up 820 m, down 240 m, steepest 31%".
std::string headline(const Route& route);
/// Several lines: the figures, each leg's, and the places where a measured line breaks the rule.
std::string summarize(const Route& route, const Geography& geography);

/// Its own, or else "Route 1" for the first.
std::string route_name(const Plan& plan, std::size_t index);
/// Its own, or else "Start", "Via 1" or "Goal".
std::string stop_name(const std::vector<Stop>& stops, std::size_t index);

/// The cost in words; a time is told without its penalties.
std::string main_cost(const RouteFigures& figures, const CostModel& model);

/// "up to 30 min", "30 min to 1 h 00 min", "blocked".
std::string band_name(const CoverageRow& row, std::string_view unit);
/// A line for each band, over all sources and zones.
std::string summarize(const CoverageTable& table, std::string_view unit);

}  // namespace switchback
