#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "switchback/base/control.h"
#include "switchback/cost/pricer.h"

namespace switchback {

class CostField;

/// The centre of a cell, or a node of the trails that lies in it.
struct Place {
  static constexpr int centre = -1;

  Cell cell;
  int node = centre;

  [[nodiscard]] bool is_node() const { return node != centre; }
  friend bool operator==(Place, Place) = default;
};

/// A place where a search starts or may end, and the extra cost of doing so.
struct Terminal {
  Cell cell;
  double cost = 0;
  int node = Place::centre;

  [[nodiscard]] Place place() const { return {cell, node}; }
};

/// When a search has done enough. By default it covers all the ground that it can reach.
struct StopCondition {
  std::vector<Terminal> targets;
  /// Settle every target, not only the cheapest.
  bool all_targets = false;
  /// Go on until every way to the cheapest target that costs this share more is known too.
  double overshoot = 0;
  double max_cost = infinity;
  /// Asked now and then with the number of tiles reached. If it says so, the tile search ends with
  /// costs that may be too high.
  std::function<bool(std::int64_t)> gives_up{};
  /// Asked after each visit of the tile search to a tile: the cost past which nothing is needed.
  std::function<double(TileIndex, const CostField&)> needed_up_to{};
};

using TileSet = std::unordered_set<TileIndex, GridHash>;

struct SearchRequest {
  /// Seeds on the centres of blocked cells are ignored.
  std::vector<Terminal> seeds;
  Direction direction = Direction::from_seeds;
  StopCondition until;
  /// If not empty, moves may end only in these tiles and in those of the seeds.
  TileSet region;
  Control control;
};

struct SearchCounters {
  std::int64_t cells_expanded = 0;
  std::int64_t tiles_reached = 0;
  std::int64_t tile_visits = 0;
  std::int64_t sweeps = 0;

  SearchCounters& operator+=(const SearchCounters& other) {
    cells_expanded += other.cells_expanded;
    tiles_reached += other.tiles_reached;
    tile_visits += other.tile_visits;
    sweeps += other.sweeps;
    return *this;
  }
};

/// Cells joined by moves or trails, from a seed to a target. Empty if there is no way.
struct CellPath {
  std::vector<Cell> cells;
  /// Summed in double precision, with the extra costs of the seed and the target.
  double cost = infinity;
  SearchCounters counters;
  /// For each cell, as Place::node.
  std::vector<int> nodes{};

  [[nodiscard]] Place place(std::size_t index) const { return {cells[index], nodes[index]}; }
  [[nodiscard]] bool found() const { return !cells.empty(); }
};

}  // namespace switchback
