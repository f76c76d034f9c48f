#include "search/tiles/trail_visit.h"

#include <utility>

namespace switchback {

Changes TrailVisitor::begin(TileState& tile, Changes cells) {
  tile_ = &tile;
  trails_ = graph_->tile(tile.index);
  passed_on_.fill({});
  return spread(cells);
}

Changes TrailVisitor::spread(Changes cells) {
  const CostPage& page = tile_->page;
  for (std::size_t i = 0; i < trails_->joins.size() && cells.rows != 0; ++i) {
    const TrailTile::Join& join = trails_->joins[i];
    if (tile_of(join.cell) == tile_->index)
      lower_node(join.node, page.at(join.cell) + join.arriving(direction_));
  }
  const int count = trails_->nodes.size();
  while (sweep(0, count, 1) && sweep(count - 1, -1, -1)) {
  }
  for (int i = 0; i < count; ++i) {
    if (std::exchange(tile_->lowered_nodes[i], 0) != spread_off) continue;
    for (const TrailTile::Join& join : trails_->joins_of(page.first_node + i))
      lower_cell(join.cell, page.nodes[i] + join.leaving(direction_));
  }
  return std::exchange(lowered_, {});
}

bool TrailVisitor::sweep(int first, int end, int step) {
  bool any = false;
  for (int i = first; i != end; i += step) {
    if ((tile_->lowered_nodes[i] & spread_along) == 0) continue;
    any = true;
    tile_->lowered_nodes[i] = spread_off;
    const double cost = tile_->page.nodes[i];
    for (const TrailTile::Arc& arc : trails_->arcs_of(trails_->nodes.first + i))
      lower_node(arc.to, cost + arc.leaving(direction_));
  }
  return any;
}

void TrailVisitor::lower_node_beyond(int node, double cost) {
  const int side = around(graph_->cell_of(node));
  TileState* const tile = tile_->around[side];
  if (tile == nullptr || !(cost < tile->page.nodes[node - tile->page.first_node])) return;
  tile->page.nodes[node - tile->page.first_node] = cost;
  tile->lowered_nodes[node - tile->page.first_node] = TileState::lowered;
  tell(side, {}, graph_->network().node(node).place, cost);
}

void TrailVisitor::lower_cell(Cell cell, double cost) {
  const bool is_own = tile_of(cell) == tile_->index;
  const TileState* const tile = is_own ? tile_ : tile_->around[around(cell)];
  if (tile == nullptr) return;
  float& held = tile->page.costs[index_in_tile(cell)];
  const auto offered = static_cast<float>(cost - tile->page.base);
  if (!(offered < held)) return;
  held = offered;
  const Changes changes{1U << row_in_tile(cell), 1U << col_in_tile(cell)};
  if (is_own) {
    lowered_ |= changes;
  } else {
    tell(around(cell), changes, centre_of(cell), cost);
  }
}

void TrailVisitor::tell(int around, Changes changes, GridPoint point, double cost) {
  passed_on_[around] |= {changes, cost + (*heuristic_)(point, 0), cost};
}

}  // namespace switchback
