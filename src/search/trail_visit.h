#pragma once

#include "search/tile_visit.h"
#include "trails/trail_graph.h"

namespace switchback {

static_assert(TrailGraph::reach <= MoveSet::max_reach,
              "visits at once must not write the same place");

/// The trails' part in a visit to a tile: Dijkstra's algorithm over its nodes.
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
  void lower_node(int node, double cost);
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
  std::vector<std::pair<double, int>> open_;
  std::array<News, 9> passed_on_;
  Changes lowered_;
};

}  // namespace switchback
