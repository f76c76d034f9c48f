#pragma once

#include "switchback/route/route.h"

namespace switchback {

struct DistinctRoute {
  /// With its comparison.
  Route route;
  /// 0 for the best, else the call of `plan_on` that gave it, counting from 1.
  std::size_t attempt = 0;
  std::string name{};
};

/// Plans on a terrain with a penalty near the routes so far, and prices the line without it.
using PlanOn = std::function<std::optional<Route>(const Terrain& pushed)>;

/// `best`, then up to `count` - 1 routes that really differ from it and each other, cheapest first.
std::vector<DistinctRoute> distinct_routes(const Terrain& terrain, Route best, int count,
                                           const PlanOn& plan_on, const Control& control);

}  // namespace switchback
