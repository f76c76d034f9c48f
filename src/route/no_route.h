#pragma once

#include "switchback/route/planner.h"

namespace switchback {

/// True if the request has an answer for a traveller who accepts any grade.
bool is_joined_without_grade_limits(const Terrain& terrain, const SearchRequest& request);

/// Says how near a failed search came to the goal, and finds the limit that is in its way by
/// lifting one at a time.
std::string explain_no_route(const Terrain& terrain, const RouteOptions& options,
                             const SearchRequest& request, const CostField& reached,
                             std::optional<GridPoint> goal);

}  // namespace switchback
