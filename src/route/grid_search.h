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

  /// The path's cell centres, in the order of travel.
  [[nodiscard]] Polyline centres() const;
};

GridRoute search_grid(const SearchSpace& space, SearchRequest request,
                      SearchKind kind = SearchKind::tiles);

SearchRequest request_between(std::vector<Terminal> seeds, std::vector<Terminal> targets,
                              Control control);
std::vector<Terminal> terminals_at(const std::vector<Cell>& cells);

}  // namespace switchback
