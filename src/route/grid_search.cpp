#include "route/grid_search.h"

#include "switchback/search/cell_search.h"
#include "switchback/search/tile_search.h"

namespace switchback {

Polyline GridRoute::centres() const {
  Polyline line;
  for (const Cell cell : path.cells) line.push_back(centre_of(cell));
  if (request.direction == Direction::toward_seeds) std::ranges::reverse(line);
  return line;
}

GridRoute search_grid(const SearchSpace& space, SearchRequest request, SearchKind kind) {
  GridRoute found{std::move(request), {}, nullptr};
  if (kind == SearchKind::cells) {
    found.path = search_cells(space, found.request);
  } else {
    found.field = std::make_shared<const CostField>(search_tiles(space, found.request));
    found.path =
        trace_path(space, *found.field, found.request.until.targets, found.request.control);
  }
  return found;
}

SearchRequest request_between(std::vector<Terminal> seeds, std::vector<Terminal> targets,
                              Control control) {
  SearchRequest request;
  request.seeds = std::move(seeds);
  request.until.targets = std::move(targets);
  request.control = std::move(control);
  return request;
}

std::vector<Terminal> terminals_at(const std::vector<Cell>& cells) {
  std::vector<Terminal> terminals;
  terminals.reserve(cells.size());
  for (const Cell cell : cells) terminals.push_back({cell});
  return terminals;
}

}  // namespace switchback
