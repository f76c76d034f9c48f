#include "search/tiles/trail_visit.h"

#include <utility>

namespace switchback {

void TrailVisitor::begin(Lowering& lowering, Changes cells) {
  lowering_ = &lowering;
  tile_ = &lowering.tile();
  trails_ = graph_->tile(tile_->index);
  spread(cells);
}

void TrailVisitor::spread(Changes cells) {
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
      lowering_->lower(join.cell, page.nodes[i] + join.leaving(direction_));
  }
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
  const int side = lowering_->side_of(graph_->cell_of(node));
  TileState* const tile = tile_->around[side];
  if (tile == nullptr || !(cost < tile->page.nodes[node - tile->page.first_node])) return;
  tile->page.nodes[node - tile->page.first_node] = cost;
  tile->lowered_nodes[node - tile->page.first_node] = TileState::lowered;
  lowering_->tell(side, {}, graph_->network().node(node).place, cost);
}

}  // namespace switchback
