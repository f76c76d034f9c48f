#pragma once

#include "switchback/search/space.h"
#include "trails/trail_graph.h"

namespace switchback {

/// The steps along, onto and off the trails, one place at a time. Use one per thread.
class TrailSteps {
 public:
  explicit TrailSteps(const SearchSpace& space) : graph_(space.trails()) {}

  /// Calls `visit(place, cost)` for each place that one such step reaches.
  template <class Visit>
  void from(Place place, Direction direction, Visit&& visit) {
    if (graph_ == nullptr) return;
    if (!tile_ || index_ != tile_of(place.cell)) tile_ = graph_->tile(index_ = tile_of(place.cell));
    if (place.is_node()) {
      for (const TrailTile::Arc& arc : tile_->arcs_of(place.node))
        visit(Place{graph_->cell_of(arc.to), arc.to}, arc.leaving(direction));
      for (const TrailTile::Join& join : tile_->joins_of(place.node))
        visit(Place{join.cell}, join.leaving(direction));
    } else if (((tile_->joined[row_in_tile(place.cell)] >> col_in_tile(place.cell)) & 1U) != 0) {
      for (const TrailTile::Join& join : tile_->joins) {
        if (join.cell == place.cell)
          visit(Place{graph_->cell_of(join.node), join.node}, join.arriving(direction));
      }
    }
  }

 private:
  const TrailGraph* graph_;
  TileIndex index_;
  std::shared_ptr<const TrailTile> tile_;
};

}  // namespace switchback
