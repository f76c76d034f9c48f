#pragma once

#include <vector>

#include "switchback/analysis/surface.h"

namespace switchback {

struct CostMatrix {
  std::vector<Stop> from;
  std::vector<Stop> to;
  /// Row by row of `from`; infinity where there is no route.
  std::vector<double> costs;
  /// If they were asked for: the routes that exist between different places, in the same order.
  std::vector<Plan> routes;
  /// Where a time has penalties: the times of the same routes, laid out as the costs.
  std::vector<double> times{};

  [[nodiscard]] double at(std::size_t origin, std::size_t destination) const {
    return costs.at(origin * to.size() + destination);
  }
};

/// The least cost from each stop to each other, in parallel. As for a route, a stop on the
/// sea opens the sea, but only for its own pairs. Throws InputError for more than 100 million
/// pairs.
CostMatrix cost_matrix(const SearchSpace& space, const std::vector<Stop>& from,
                       const std::vector<Stop>& to, bool with_routes = false,
                       const Control& control = {});

/// The same between points and regions. An origin's own cost is added. A pair that costs over
/// `max_cost` has no route.
CostMatrix cost_matrix_between(const SearchSpace& space, const std::vector<Source>& from,
                               const std::vector<Source>& to, bool with_routes = false,
                               const Control& control = {}, double max_cost = infinity);

}  // namespace switchback
