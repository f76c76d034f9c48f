#pragma once

#include <array>
#include <memory>
#include <utility>

#include "search/tiles/rail_ground.h"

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

/// A fan on a rail: the line from one centre to the next in its row or column.
struct RailFan {
  Fan fan;
  int rail = 0;     ///< As RailGround numbers it.
  float along = 0;  ///< The share of the way along the rail.
};

/// The best lines so far on each rail of a tile, with costs as in its page.
struct RailFans {
  static constexpr int rails = 2 * RailGround::centres;

  RailFans() { fans.fill(Fan::from_point(0, std::numeric_limits<float>::infinity())); }

  MemoryCharge charge{sizeof(RailFans)};
  std::array<Fan, rails> fans;
  std::array<float, rails> along{};
};

/// What the tile search knows about a tile.
struct TileState {
  /// The highest cost of a cell that has one.
  [[nodiscard]] double dearest() const {
    float highest = 0;
    for (const float cost : std::span(page.costs, tile_cells))
      highest = std::max(highest, cost < infinity ? cost : 0);
    return page.base + highest;
  }

  TileIndex index;
  CostPage page;
  /// The 3 x 3 tiles around it, row by row; null where the search may not go. Set once `linked`.
  std::array<TileState*, 9> around{};
  /// For each node of the trails, `lowered` until that is passed on.
  static constexpr std::uint8_t lowered = 3;
  std::vector<std::uint8_t> lowered_nodes{};
  /// Null on gentle ground, and once the search has moved on.
  std::unique_ptr<RailFans> rails{};
  /// In a search with fans, those that have come in across each of the four sides.
  std::vector<std::vector<RailFan>> arrivals{};
  // Only the search's own thread uses the rest. In a cache line of its own, that disturbs no visit.
  alignas(64) News news{};
  std::uint32_t lot = 0;    ///< Breaks ties.
  std::uint32_t place = 0;  ///< In the open set, while it has news.
  bool linked = false;
  bool visited = false;
  bool needs_reading = false;  ///< Some of the ground around it may still be in its file.
};

/// What a visit lowers beside its moves: cells of its own tile, and places of those around.
class Lowering {
 public:
  Lowering(TileState& tile, const Heuristic& heuristic) : tile_(&tile), heuristic_(&heuristic) {}

  [[nodiscard]] TileState& tile() const { return *tile_; }
  /// Which of the tiles around holds the cell.
  [[nodiscard]] int side_of(Cell cell) const {
    return (tile_of(cell).row - tile_->index.row + 1) * 3 + tile_of(cell).col - tile_->index.col +
           1;
  }
  /// Null where the search may not go.
  [[nodiscard]] TileState* holder_of(Cell cell) const {
    return tile_of(cell) == tile_->index ? tile_ : tile_->around[side_of(cell)];
  }

  /// `height` is as the heuristic takes it.
  void lower(Cell cell, double cost, double height = 0) {
    const TileState* const holder = holder_of(cell);
    if (holder == nullptr) return;
    float& held = holder->page.costs[index_in_tile(cell)];
    const auto offered = static_cast<float>(cost - holder->page.base);
    if (!(offered < held)) return;
    held = offered;
    const Changes changes{1U << row_in_tile(cell), 1U << col_in_tile(cell)};
    if (holder == tile_) {
      own_ |= changes;
    } else {
      tell(side_of(cell), changes, centre_of(cell), cost, height);
    }
  }
  void tell(int side, Changes changes, GridPoint point, double cost, double height = 0) {
    passed_on_[side] |= {changes, cost + (*heuristic_)(point, height), cost};
  }

  void note_own(Changes lowered) { own_ |= lowered; }
  /// The tile's own cells that were lowered since the last call.
  Changes take_own() { return std::exchange(own_, {}); }
  [[nodiscard]] const News& passed_on(int side) const { return passed_on_[side]; }

 private:
  TileState* tile_;
  const Heuristic* heuristic_;
  Changes own_;
  std::array<News, 9> passed_on_{};
};

}  // namespace switchback
