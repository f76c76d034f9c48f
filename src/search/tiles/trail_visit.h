#pragma once

#include "search/tiles/tile_visit.h"
#include "trails/trail_graph.h"

namespace switchback {

static_assert(TrailGraph::reach <= MoveSet::max_reach,
              "visits at once must not write the same place");

/// The trails' part in a visit to a tile: it sweeps the tile's nodes, which mostly come in the
/// order of their lines, both ways until none is lowered.
class TrailVisitor {
 public:
  TrailVisitor(const TrailGraph& graph, Direction direction, const Heuristic& heuristic)
      : graph_(&graph), direction_(direction), heuristic_(&heuristic) {}

  /// Starts a visit, and spreads from the nodes that other tiles lowered too.
  Changes begin(TileState& tile, Changes cells);
  /// Spreads from these cells onto the trails, along them, and off again. Returns the cells of the
  /// tile that this lowered.
  Changes spread(Changes cells);
  /// What it lowered in one of the tiles around.
  [[nodiscard]] const News& passed_on(int around) const { return passed_on_[around]; }

 private:
  /// What a lowered node has still to do.
  static constexpr std::uint8_t spread_along = 1;
  static constexpr std::uint8_t spread_off = 2;

  /// Along the arcs. Returns false if no node was waiting for that.
  bool sweep(int first, int end, int step);
  void lower_node(int node, double cost) {
    if (!trails_->nodes.contains(node)) return lower_node_beyond(node, cost);
    const int own = node - trails_->nodes.first;
    double& held = tile_->page.nodes[own];
    tile_->lowered_nodes[own] |= cost < held ? TileState::lowered : 0;
    held = std::min(held, cost);
  }
  void lower_node_beyond(int node, double cost);
  void lower_cell(Cell cell, double cost);
  /// Which of the tiles around holds the cell.
  [[nodiscard]] int around(Cell cell) const {
    return (tile_of(cell).row - tile_->index.row + 1) * 3 + tile_of(cell).col - tile_->index.col +
           1;
  }
  void tell(int around, Changes changes, GridPoint point, double cost);

  const TrailGraph* graph_;
  Direction direction_;
  const Heuristic* heuristic_;
  TileState* tile_ = nullptr;
  std::shared_ptr<const TrailTile> trails_;
  std::array<News, 9> passed_on_;
  Changes lowered_;
};

}  // namespace switchback
