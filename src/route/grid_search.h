#pragma once

#include "switchback/route/planner.h"
#include "switchback/search/space.h"

namespace switchback {

/// A grid path with the search that found it, or failed to.
struct GridRoute {
  SearchRequest request;
  CellPath path;
  /// Null after a search over cells.
  std::shared_ptr<const CostField> field;

  [[nodiscard]] Polyline centres() const;
};

/// In the order of travel.
Polyline centres_of(const CellPath& path, Direction direction);

GridRoute search_grid(const SearchSpace& space, SearchRequest request,
                      SearchKind kind = SearchKind::tiles);

SearchRequest request_between(std::vector<Terminal> seeds, std::vector<Terminal> targets,
                              Control control);
std::vector<Terminal> terminals_at(const std::vector<Cell>& cells);

/// The nearby centres that a legal leg joins to a point, with the cost of that leg. `direction` is
/// from_seeds for travel from the point.
std::vector<Terminal> joins(const SearchSpace& space, GridPoint point, Direction direction);
/// Those, in a space with free directions; else the point's own cell.
std::vector<Terminal> terminals_for(const SearchSpace& space, GridPoint point, Direction direction);

/// The route along a path that was found, from the cell of one stop to that of another.
Plan plan_along(const SearchSpace& space, const CellPath& path, Direction direction,
                const Stop& from, const Stop& to);

}  // namespace switchback
