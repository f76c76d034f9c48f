#pragma once

#include "base/block_cache.h"
#include "trails/trail_pricer.h"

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
    /// It runs along a link, and costs what that part of the link does.
    bool is_on_trail = false;
    float height = 0;  ///< The cell's. Only the odd joins have it.
  };

  /// The joins of a node that has four open centres of this tile around it, as nearly all have.
  /// Infinite if they are among the odd ones.
  struct Square {
    static constexpr std::array<int, 4> steps{0, 1, tile_side, tile_side + 1};

    SquareCosts costs;
    int first;  ///< The index of the first corner.
  };

  struct Node {
    Square square;
    float height;  ///< The trail's own.
    int first_arc;
    int first_odd_join;
  };

  [[nodiscard]] std::span<const Arc> arcs_of(int node) const {
    const Node* const own = &by_node[node - nodes.first];
    return {arcs.data() + own[0].first_arc, arcs.data() + own[1].first_arc};
  }
  /// Those that are not in its square.
  [[nodiscard]] std::span<const Join> odd_joins_of(int node) const {
    const Node* const own = &by_node[node - nodes.first];
    return {odd_joins.data() + own[0].first_odd_join, odd_joins.data() + own[1].first_odd_join};
  }
  void for_each_join_of(int node, const auto& visit) const {
    for (std::size_t corner = 0; corner < square_corners.size(); ++corner)
      visit_corner(node, corner, visit);
    for (const Join& join : odd_joins_of(node)) visit(join);
  }
  void for_each_join_to(Cell cell, const auto& visit) const {
    if (((joined[row_in_tile(cell)] >> col_in_tile(cell)) & 1U) == 0) return;
    for (int node = nodes.first; node < nodes.end; ++node) {
      const auto step =
          static_cast<unsigned>(index_in_tile(cell) - by_node[node - nodes.first].square.first);
      if ((step & ~(tile_side + 1U)) == 0)
        visit_corner(node, step % 2 + step / tile_side * 2, visit);
    }
    for (const Join& join : odd_joins) {
      if (join.cell == cell) visit(join);
    }
  }
  void visit_corner(int node, std::size_t corner, const auto& visit) const {
    const auto& [costs, first] = by_node[node - nodes.first].square;
    const Join join{{{costs[0][corner], costs[1][corner]}},
                    node,
                    origin + Cell{first % tile_side, first / tile_side} + square_corners[corner]};
    if (std::ranges::min(join.costs) < infinity) visit(join);
  }

  Cell origin;
  NumberRange nodes;
  /// With one more, at which the lists end.
  std::vector<Node> by_node;
  std::vector<Arc> arcs;
  /// Those of its nodes, and then those of its cells to other tiles' nodes.
  std::vector<Join> odd_joins;
  /// The cells that may have a join.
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

 private:
  friend class TrailReader;

  struct Slot {
    std::mutex making;
    std::optional<TrailTile> tile;
  };
  struct Group {
    TileGroup<Slot> slots;
    MemoryCharge charge{sizeof slots};
  };

  Terrain terrain_;
  Traveller traveller_;
  Traveller on_ground_;
  mutable BlockCache<TileIndex, Group, GridHash> groups_;
};

class TileMaker;

/// One thread's view of a graph, which must outlive it.
class TrailReader {
 public:
  explicit TrailReader(const TrailGraph& graph);
  ~TrailReader();

  /// Stays valid until the next call.
  [[nodiscard]] const TrailTile& tile(TileIndex index);

 private:
  const TrailGraph* graph_;
  std::unique_ptr<TileMaker> maker_;
  // The last that were read.
  TileIndex group_index_;
  std::shared_ptr<TrailGraph::Group> group_;
  const TrailTile* tile_ = nullptr;
};

}  // namespace switchback
