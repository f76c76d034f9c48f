#pragma once

#include <mutex>

#include "route/refine.h"
#include "switchback/route/planner.h"
#include "switchback/search/space.h"

namespace switchback {

/// Where a leg must end: at a point, or in any of some cells.
struct LegGoal {
  std::optional<GridPoint> point;
  std::vector<Cell> cells;
};

struct LegResult {
  /// Empty if there is no way. Its ends differ from those asked for if a stop had to move.
  Polyline line;
  NoRoute failure;
  SearchCounters counters;
};

/// A grid path with the search that found it.
struct GridRoute {
  SearchRequest request;
  CellPath path;
  /// Null after a search over cells.
  std::shared_ptr<const CostField> field;
};

/// Finds the line from one stop to the next. Safe to share between threads.
class LegPlanner {
 public:
  LegPlanner(const Terrain& terrain, const RouteOptions& options);

  /// The stops are on open cells.
  [[nodiscard]] LegResult plan(GridPoint start, const LegGoal& goal, const Control& control) const;

  [[nodiscard]] const Terrain& terrain() const { return first_.terrain(); }
  [[nodiscard]] const RouteOptions& options() const { return options_; }

 private:
  [[nodiscard]] LegResult plan_free(GridPoint start, LegGoal goal, const Control& control) const;
  [[nodiscard]] GridRoute search(const SearchSpace& space, SearchRequest request) const;
  [[nodiscard]] GridRoute search_band(const GridRoute& narrow) const;
  [[nodiscard]] GridRoute search_longest(const GridRoute& failed) const;
  [[nodiscard]] Polyline smooth(const SearchSpace& space, const GridRoute& found, GridPoint start,
                                std::optional<GridPoint> goal, const Control& control) const;
  [[nodiscard]] NoRoute explain(const GridRoute& failed, const LegGoal& goal) const;
  [[nodiscard]] const SearchSpace& longest() const;

  RouteOptions options_;
  bool limited_;
  SearchSpace first_;
  /// 80 neighbours, for a band around a free route that began with fewer.
  std::optional<SearchSpace> wide_;
  mutable std::once_flag longest_made_;
  mutable std::optional<SearchSpace> longest_;
};

}  // namespace switchback
