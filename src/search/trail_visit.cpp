#include "search/trail_visit.h"

#include <utility>

namespace switchback {

Changes TrailVisitor::begin(TileState& tile, Changes cells) {
  tile_ = &tile;
  trails_ = graph_->tile(tile.index);
  passed_on_.fill({});
  for (std::size_t i = 0; i < tile.lowered_nodes.size(); ++i) {
    if (std::exchange(tile.lowered_nodes[i], 0) != 0)
      open_.emplace_back(tile.page.nodes[i], tile.page.first_node + static_cast<int>(i));
  }
  std::ranges::make_heap(open_, std::greater{});
  return spread(cells);
}

Changes TrailVisitor::spread(Changes cells) {
  const CostPage& page = tile_->page;
  for (const TrailTile::Join& join : trails_->joins) {
    const std::uint32_t is_changed =
        (cells.rows >> row_in_tile(join.cell)) & (cells.cols >> col_in_tile(join.cell)) & 1U;
    if (is_changed != 0 && tile_of(join.cell) == tile_->index)
      lower_node(join.node, page.at(join.cell) + join.arriving(direction_));
  }
  while (!open_.empty()) {
    std::ranges::pop_heap(open_, std::greater{});
    const auto [cost, node] = open_.back();
    open_.pop_back();
    if (cost > page.nodes[node - page.first_node]) continue;
    for (const TrailTile::Arc& arc : trails_->arcs_of(node))
      lower_node(arc.to, cost + arc.leaving(direction_));
    for (const TrailTile::Join& join : trails_->joins_of(node))
      lower_cell(join.cell, cost + join.leaving(direction_));
  }
  return std::exchange(lowered_, {});
}

void TrailVisitor::lower_node(int node, double cost) {
  const bool is_own = trails_->nodes.contains(node);
  const int side = is_own ? 0 : around(graph_->cell_of(node));
  TileState* const tile = is_own ? tile_ : tile_->around[side];
  if (tile == nullptr || !(cost < tile->page.nodes[node - tile->page.first_node])) return;
  tile->page.nodes[node - tile->page.first_node] = cost;
  if (is_own) {
    open_.emplace_back(cost, node);
    std::ranges::push_heap(open_, std::greater{});
  } else {
    tile->lowered_nodes[node - tile->page.first_node] = 1;
    tell(side, {}, graph_->network().node(node).place, cost);
  }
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
