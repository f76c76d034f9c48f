#pragma once

#include "route/leg_planner.h"
#include "route/trails/itinerary.h"

namespace switchback {

/// Plans legs on a terrain with trails. One search covers the ground and the trails. In free
/// directions, each part of its path that is off the trails is then refined, or under a grade
/// limit planned again, as a leg of its own. Safe to share between threads.
class TrailLegs {
 public:
  TrailLegs(const Terrain& terrain, const RouteOptions& options);

  [[nodiscard]] LegResult plan(GridPoint start, GridPoint goal, const LegPlanner& off_trail,
                               const Control& control) const;

 private:
  struct Attempt;

  [[nodiscard]] Attempt search(const SearchSpace& space, GridPoint start, GridPoint goal,
                               SearchRequest request) const;
  /// Empty if some part has no legal line.
  [[nodiscard]] Polyline straightened(Itinerary itinerary, const LegPlanner& off_trail,
                                      const Control& control) const;
  [[nodiscard]] NoRoute explain(const Attempt& failed, GridPoint goal) const;

  RouteOptions options_;
  SearchSpace first_;
  /// 80 neighbours, all legal; unless the first is that, or the moves were chosen.
  std::optional<SearchSpace> wide_;
};

}  // namespace switchback
