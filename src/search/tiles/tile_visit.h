#pragma once

#include <array>

#include "search/tiles/sweep_kernel.h"
#include "switchback/search/heuristic.h"

namespace switchback {

/// Places of one tile that were lowered and not yet passed on.
struct News {
  Changes changes;
  double key = infinity;    ///< Their least g + h.
  double least = infinity;  ///< Their least g.

  News& operator|=(const News& other) {
    changes |= other.changes;
    key = std::min(key, other.key);
    least = std::min(least, other.least);
    return *this;
  }
};

/// What the tile search knows about a tile.
struct TileState {
  TileIndex index;
  CostPage page;
  /// The 3 x 3 tiles around it, row by row; null where the search may not go. Set once `linked`.
  std::array<TileState*, 9> around{};
  /// For each node of the trails, `lowered` until that is passed on.
  static constexpr std::uint8_t lowered = 3;
  std::vector<std::uint8_t> lowered_nodes{};

  // Only the search's own thread uses the rest. In a cache line of its own, that disturbs no visit.
  alignas(64) News news{};
  std::uint32_t lot = 0;  ///< Breaks ties.
  bool linked = false;
  bool visited = false;
};

/// One turn of a tile: what it is told, and what it tells the tiles around it.
struct alignas(64) Visit {
  TileState* tile = nullptr;
  News news;
  std::array<News, 9> passed_on;
  int sweeps = 0;
};

static_assert(2 * MoveSet::max_reach <= tile_side, "visits at once must not write the same cell");

class TrailVisitor;

/// Carries out visits. Use one per thread. Visits to tiles that do not touch may run at once:
/// they write to different halves of any tile between them.
class alignas(64) TileVisitor {
 public:
  TileVisitor(const SearchSpace& space, Direction direction, const Heuristic& heuristic);
  ~TileVisitor();

  void run(Visit& visit);

 private:
  void price(const TileState& tile);
  News pass_on(const TileState& from, Changes settled, TileIndex step, const TileState& to);

  TileCosts costs_;
  std::unique_ptr<SweepPlan> plan_;
  const Heuristic* heuristic_;
  std::unique_ptr<TrailVisitor> trails_;
};

}  // namespace switchback
