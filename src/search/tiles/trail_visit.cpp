#include "search/tiles/trail_visit.h"

#include <bit>
#include <utility>

#include "base/fetch.h"

namespace switchback {

void TrailVisitor::begin(Lowering& lowering) {
  lowering_ = &lowering;
  tile_ = &lowering.tile();
  trails_ = &reader_.tile(tile_->index);
  fetch(std::span(trails_->by_node));
  fetch(std::span(tile_->page.nodes));
  fetch(std::span(trails_->arcs));
  fetch(std::span(trails_->odd_joins));
  spread({});
}

void TrailVisitor::spread(Changes cells) {
  if (cells.rows != 0) step_on(cells);
  const int count = trails_->nodes.size();
  while (sweep(0, count, 1) && sweep(count - 1, -1, -1)) {
  }
  step_off();
}

void TrailVisitor::step_on(Changes cells) {
  const CostPage page = tile_->page;
  std::uint8_t* const lowered = tile_->lowered_nodes.data();
  const auto way = static_cast<std::size_t>(opposite(direction_));
  for (std::size_t i = 0; i < page.nodes.size(); ++i) {
    const TrailTile::Square& square = trails_->by_node[i].square;
    const float* const first = page.costs + square.first;
    const auto by = [&](std::size_t corner) {
      return first[TrailTile::Square::steps[corner]] + square.costs[way][corner];
    };
    const double offered = page.base + std::min(std::min(by(0), by(1)), std::min(by(2), by(3)));
    lowered[i] |= offered < page.nodes[i] ? TileState::lowered : 0;
    page.nodes[i] = std::min(page.nodes[i], offered);
  }
  for (const TrailTile::Join& join : trails_->odd_joins) {
    if ((cells.rows >> row_in_tile(join.cell) & 1U) == 0 || tile_of(join.cell) != tile_->index)
      continue;
    const double cost = page.at(join.cell);
    if (const auto side = lower_node(join.node, cost + join.arriving(direction_)))
      lowering_->tell(*side, {}, centre_of(join.cell), cost, join.height);
  }
}

void TrailVisitor::step_off() {
  const CostPage page = tile_->page;
  const auto way = static_cast<std::size_t>(direction_);
  Changes changes;
  for (int i = 0; i < trails_->nodes.size(); ++i) {
    if (std::exchange(tile_->lowered_nodes[i], 0) != spread_off) continue;
    const TrailTile::Square& square = trails_->by_node[i].square;
    const auto own = static_cast<float>(page.nodes[i] - page.base);
    std::uint32_t gains = 0;
    for (std::size_t corner = 0; corner < square_corners.size(); ++corner) {
      float& held = page.costs[square.first + TrailTile::Square::steps[corner]];
      const float least = std::min(held, own + square.costs[way][corner]);
      gains |= std::bit_cast<std::uint32_t>(least) ^ std::bit_cast<std::uint32_t>(held);
      held = least;
    }
    const std::uint32_t two = gains != 0 ? 3 : 0;
    changes |= {two << square.first / tile_side, two << square.first % tile_side};
    for (const TrailTile::Join& join : trails_->odd_joins_of(page.first_node + i))
      lowering_->lower(join.cell, page.nodes[i] + join.leaving(direction_), join.height);
  }
  lowering_->note_own(changes);
}

bool TrailVisitor::sweep(int first, int end, int step) {
  bool any = false;
  for (int i = first; i != end; i += step) {
    if ((tile_->lowered_nodes[i] & spread_along) == 0) continue;
    any = true;
    tile_->lowered_nodes[i] = spread_off;
    const double cost = tile_->page.nodes[i];
    const int node = trails_->nodes.first + i;
    for (const TrailTile::Arc& arc : trails_->arcs_of(node)) {
      if (const auto side = lower_node(arc.to, cost + arc.leaving(direction_)))
        lowering_->tell(*side, {}, graph_->network().node(node).place, cost,
                        trails_->by_node[i].height);
    }
  }
  return any;
}

std::optional<int> TrailVisitor::lower_node_beyond(int node, double cost) {
  const int side = lowering_->side_of(graph_->cell_of(node));
  TileState* const tile = tile_->around[side];
  if (tile == nullptr || !(cost < tile->page.nodes[node - tile->page.first_node]))
    return std::nullopt;
  tile->page.nodes[node - tile->page.first_node] = cost;
  tile->lowered_nodes[node - tile->page.first_node] = TileState::lowered;
  return side;
}

}  // namespace switchback
