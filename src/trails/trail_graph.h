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
  };

  /// The joins of a node that has four open centres of this tile around it, as nearly all have.
  /// Infinite if they are among the odd ones.
  struct Square {
    static constexpr std::array<int, 4> steps{0, 1, tile_side, tile_side + 1};

    SquareCosts costs;
    int first;  ///< The index of the first corner.
  };

  [[nodiscard]] std::span<const Arc> arcs_of(int node) const {
    return {arcs.data() + starts[node - nodes.first].first,
            arcs.data() + starts[node - nodes.first + 1].first};
  }
  /// Those that are not in its square.
  [[nodiscard]] std::span<const Join> odd_joins_of(int node) const {
    return {odd_joins.data() + starts[node - nodes.first].second,
            odd_joins.data() + starts[node - nodes.first + 1].second};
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
          static_cast<unsigned>(index_in_tile(cell) - squares[node - nodes.first].first);
      if ((step & ~(tile_side + 1U)) == 0)
        visit_corner(node, step % 2 + step / tile_side * 2, visit);
    }
    for (const Join& join : odd_joins) {
      if (join.cell == cell) visit(join);
    }
  }
  void visit_corner(int node, std::size_t corner, const auto& visit) const {
    const auto& [costs, first] = squares[node - nodes.first];
    const Join join{{{costs[0][corner], costs[1][corner]}},
                    node,
                    origin + Cell{first % tile_side, first / tile_side} + square_corners[corner]};
    if (std::ranges::min(join.costs) < infinity) visit(join);
  }

  Cell origin;
  NumberRange nodes;
  std::vector<Arc> arcs;
  std::vector<Square> squares;
  /// Those of its nodes, and then those of its cells to other tiles' nodes.
  std::vector<Join> odd_joins;
  std::vector<std::pair<int, int>> starts;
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

  Terrain terrain_;
  Traveller traveller_;
  Traveller on_ground_;
  mutable BlockCache<TileIndex, const TrailTile, GridHash> tiles_;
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
  std::shared_ptr<const TrailTile> last_;
};

}  // namespace switchback
