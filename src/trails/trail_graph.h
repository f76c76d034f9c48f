#pragma once

#include "base/block_cache.h"
#include "switchback/cost/pricer.h"
#include "switchback/trails/network.h"

namespace switchback {

/// The costs of travel away from a node, and then toward it.
struct TwoWayCost {
  std::array<float, 2> costs{};

  /// For a search that spreads from the node.
  [[nodiscard]] float leaving(Direction direction) const {
    return costs[static_cast<int>(direction)];
  }
  [[nodiscard]] float arriving(Direction direction) const { return leaving(opposite(direction)); }
};

/// The trails of one tile, priced.
struct TrailTile {
  /// A link, as seen from one of its nodes.
  struct Arc : TwoWayCost {
    int to = 0;
    int link = 0;
  };
  /// A leg between a node and a cell's centre.
  struct Join : TwoWayCost {
    int node = 0;
    Cell cell;
  };

  [[nodiscard]] std::span<const Arc> arcs_of(int node) const {
    return {arcs.data() + starts[node - nodes.first].first,
            arcs.data() + starts[node - nodes.first + 1].first};
  }
  [[nodiscard]] std::span<const Join> joins_of(int node) const {
    return {joins.data() + starts[node - nodes.first].second,
            joins.data() + starts[node - nodes.first + 1].second};
  }

  NumberRange nodes;
  std::vector<Arc> arcs;
  /// Those of its nodes, and then those of its cells to other tiles' nodes.
  std::vector<Join> joins;
  std::vector<std::pair<int, int>> starts;
  /// The cells that have a join.
  Tile::RowBits joined{};
  MemoryCharge charge;
};

/// A terrain's trails as one traveller pays for them, made tile by tile on first use. A node joins
/// the four centres around it; or, if a barrier shares its cell, the sixteen. Safe to share between
/// threads.
class TrailGraph {
 public:
  /// No arc or join is longer, in cells along an axis.
  static constexpr int reach = 2;

  TrailGraph(Terrain terrain, Traveller traveller, Traveller on_ground)
      : terrain_(std::move(terrain)),
        traveller_(std::move(traveller)),
        on_ground_(std::move(on_ground)) {}

  [[nodiscard]] const TrailNetwork& network() const { return *terrain_.trails().network; }
  [[nodiscard]] Cell cell_of(int node) const { return cell_at(network().node(node).place); }
  [[nodiscard]] std::shared_ptr<const TrailTile> tile(TileIndex index) const;

 private:
  Terrain terrain_;
  Traveller traveller_;
  Traveller on_ground_;
  mutable BlockCache<TileIndex, const TrailTile, GridHash> tiles_;
};

}  // namespace switchback
