#pragma once

#include "switchback/search/space.h"
#include "trails/trail_graph.h"

namespace switchback {

/// The steps along, onto and off the trails, one place at a time. Use one per thread.
class TrailSteps {
 public:
  explicit TrailSteps(const SearchSpace& space) : graph_(space.trails()) {
    if (graph_ != nullptr) reader_.emplace(*graph_);
  }

  /// Calls `visit(place, cost)` for each place that one such step reaches.
  template <class Visit>
  void from(Place place, Direction direction, Visit&& visit) {
    if (!reader_) return;
    const TrailTile& tile = reader_->tile(tile_of(place.cell));
    if (place.is_node()) {
      for (const TrailTile::Arc& arc : tile.arcs_of(place.node))
        visit(Place{graph_->cell_of(arc.to), arc.to}, arc.leaving(direction));
      return tile.for_each_join_of(place.node, [&](const TrailTile::Join& join) {
        visit(Place{join.cell}, join.leaving(direction));
      });
    }
    tile.for_each_join_to(place.cell, [&](const TrailTile::Join& join) {
      visit(Place{graph_->cell_of(join.node), join.node}, join.arriving(direction));
    });
  }

 private:
  const TrailGraph* graph_;
  std::optional<TrailReader> reader_;
};

}  // namespace switchback
