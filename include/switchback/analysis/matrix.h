#pragma once

#include <vector>

#include "switchback/route/planner.h"
#include "switchback/search/space.h"

namespace switchback {

struct CostMatrix {
  std::vector<Stop> from;
  std::vector<Stop> to;
  /// Row by row of `from`; infinity where there is no route.
  std::vector<double> costs;
  /// If they were asked for: the routes that exist between different places, in the same order.
  std::vector<Plan> routes;

  [[nodiscard]] double at(std::size_t origin, std::size_t destination) const {
    return costs.at(origin * to.size() + destination);
  }
};

/// The least cost from each stop to each other, in parallel. As for a route, a stop on the
/// sea opens the sea, but only for its own pairs. Throws InputError for more than 100 million
/// pairs.
CostMatrix cost_matrix(const SearchSpace& space, std::vector<Stop> from, std::vector<Stop> to,
                       bool with_routes = false, const Control& control = {});

}  // namespace switchback
