#pragma once

#include "switchback/route/planner.h"
#include "switchback/search/space.h"

namespace switchback {

/// Says how near a failed search of `space` came to the goal, or that the goal is shut in, and
/// finds the limit that is in its way by lifting one at a time.
std::string explain_no_route(const SearchSpace& space, const Terrain& terrain,
                             const RouteOptions& options, const SearchRequest& request,
                             const CostField& reached, GridPoint goal);

/// For a goal that zigzags would reach, if there were room for them.
std::string explain_too_steep(const Terrain& terrain, const RouteOptions& options,
                              GridPoint nearest, GridPoint goal);

}  // namespace switchback
