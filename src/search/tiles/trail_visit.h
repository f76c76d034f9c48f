#pragma once

#include "search/tiles/tile_state.h"
#include "trails/trail_graph.h"

namespace switchback {

static_assert(TrailGraph::reach <= MoveSet::max_reach,
              "visits at once must not write the same place");

/// The trails' part in a visit to a tile: it sweeps the tile's nodes, which mostly come in the
/// order of their lines, both ways until none is lowered.
class TrailVisitor {
 public:
  TrailVisitor(const TrailGraph& graph, Direction direction)
      : graph_(&graph), reader_(graph), direction_(direction) {}

  /// Starts a visit, and spreads from the nodes that other tiles lowered.
  void begin(Lowering& lowering);
  /// Spreads from these cells onto the trails, along them, and off again.
  void spread(Changes cells);

 private:
  /// What a lowered node has still to do.
  static constexpr std::uint8_t spread_along = 1;
  static constexpr std::uint8_t spread_off = 2;

  void step_on(Changes cells);
  void step_off();
  /// Along the arcs. Returns false if no node was waiting for that.
  bool sweep(int first, int end, int step);
  /// If it lowers a node of another tile, it returns that tile's side. The news of it may then
  /// have the key of the place that it was lowered from, which is no higher than its own.
  std::optional<int> lower_node(int node, double cost) {
    if (!trails_->nodes.contains(node)) return lower_node_beyond(node, cost);
    const int own = node - trails_->nodes.first;
    double& held = tile_->page.nodes[own];
    tile_->lowered_nodes[own] |= cost < held ? TileState::lowered : 0;
    held = std::min(held, cost);
    return std::nullopt;
  }
  std::optional<int> lower_node_beyond(int node, double cost);

  const TrailGraph* graph_;
  TrailReader reader_;
  Direction direction_;
  Lowering* lowering_ = nullptr;
  TileState* tile_ = nullptr;
  const TrailTile* trails_ = nullptr;
};

}  // namespace switchback
