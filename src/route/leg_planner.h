#pragma once

#include "route/free/graded_leg.h"

namespace switchback {

class TrailLegs;

struct LegResult {
  /// Empty if there is no way. Its ends differ from those asked for if a stop had to move.
  Polyline line;
  NoRoute failure;
  SearchCounters counters;
};

/// Finds the line from one stop to the next. Safe to share between threads.
class LegPlanner {
 public:
  LegPlanner(const Terrain& terrain, const RouteOptions& options);

  /// The stops are on open cells, or by trails.
  [[nodiscard]] LegResult plan(GridPoint start, GridPoint goal, const Control& control) const;

  /// A free line off the trails, between the ends of a grid path and near it. Empty if there is
  /// none.
  [[nodiscard]] Polyline replan(const Polyline& rough, const Control& control) const;

  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] const RouteOptions& options() const { return options_; }

 private:
  class FreeLeg;

  [[nodiscard]] LegResult plan_graded(GridPoint start, GridPoint goal,
                                      const Control& control) const;
  /// Spends a little of the line's cost on having fewer turns, and cuts out any loop.
  [[nodiscard]] Polyline tidied(const PricedLine& cheapest, const Control& control) const;
  [[nodiscard]] NoRoute explain(const SearchSpace& space, const GridRoute& failed,
                                GridPoint goal) const;

  Terrain terrain_;
  std::shared_ptr<const TrailLegs> trails_;
  RouteOptions options_;
  bool limited_;
  /// This and those below know no trails.
  SearchSpace first_;
  /// For free directions with no grade limit: 80 neighbours, for a band around the first route.
  std::optional<SearchSpace> wide_;
  /// For free directions under a grade limit.
  std::optional<GradedSpaces> graded_;
};

}  // namespace switchback
