#pragma once

#include <cstdint>

#include "switchback/analysis/route_counts.h"
#include "switchback/base/job_share.h"
#include "switchback/route/planner.h"

namespace switchback {

/// A normal error with mean 0, whose correlation at a distance d is exp(-3 (d / range)^2).
struct DemError {
  double deviation_m = 0;
  double range_m = 0;
  std::uint32_t seed = 1;
};

/// The terrain with one draw of the error added to its heights. The draw depends only on the error
/// and on `run`. The sea and level ground stay where they were. Throws InputError for a negative
/// size, or a terrain with no heights.
Terrain with_error(const Terrain& terrain, const DemError& error, std::uint32_t run);

struct Uncertainty {
  DemError error;
  /// Of each run, on its own heights; infinity if it has no route.
  std::vector<double> costs;
  /// How many runs pass each cell.
  RouteCounts counts{};

  [[nodiscard]] CostSpread spread() const;
};

/// Plans the stops on so many draws, or on a share of them, in parallel. A stop that the error puts
/// on a blocked cell may move by 3 cells.
Uncertainty plan_with_error(const Planner& planner, const std::vector<Stop>& stops,
                            const DemError& error, int runs, const Control& control = {},
                            JobShare share = {});

}  // namespace switchback
