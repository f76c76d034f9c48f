#pragma once

#include "search/trace_path.h"
#include "switchback/analysis/surface.h"

namespace switchback {

class TileCosts;

/// Hands a number from the seeds of a field along its cheapest ways. A search keeps no parents, so
/// this finds the move that explains each cell's cost.
class CheapestWays {
 public:
  /// With `adding`, the number grows by what each step costs there; it must have the same moves.
  /// `starts` are the seeds, each with its number; of equally cheap ones, the first counts. Places
  /// that cost over `limit` get none.
  CheapestWays(const SearchSpace& space, const CostField& field, double limit,
               const SearchSpace* adding, const std::vector<std::pair<Terminal, double>>& starts,
               const Control& control);

  /// Infinity where there is none.
  [[nodiscard]] CostField take() { return std::move(numbers_); }

 private:
  static constexpr std::uint8_t unexplained = 255;
  /// For each cell, the move back. Until a cell is resolved, its number is what that move adds.
  using Parents = std::array<std::uint8_t, tile_cells>;
  static constexpr std::uint8_t resolved = 254;
  struct Recent {
    TileIndex tile;
    Parents* parents = nullptr;
    const CostPage* numbers = nullptr;
  };

  void find_parents(TileIndex tile, TileCosts& costs, TileCosts* added);
  [[nodiscard]] bool is_resolved(Place place);
  Recent& tile_at(Cell cell);
  std::uint8_t parent(Cell cell) { return (*tile_at(cell).parents)[index_in_tile(cell)]; }
  void set(Place place, double number);
  void resolve(Place place);

  const SearchSpace* space_;
  const SearchSpace* adding_;
  const CostField* field_;
  double limit_;
  CostField numbers_;
  FieldReader read_{numbers_};
  MemoryCharge charge_;
  std::unordered_map<TileIndex, Parents, GridHash> parents_;
  std::array<Recent, 16> recent_;
  /// The move and the number of each cell on the way back to one that is resolved.
  std::vector<std::pair<std::uint8_t*, float*>> chain_;
};

/// What each step of a path through a field costs in `adding`, which has the same moves. Where fans
/// made the way cheaper than its moves, it shrinks in proportion.
std::vector<double> added_along(const SearchSpace& space, const CostField& field,
                                const SearchSpace& adding, const CellPath& path);
}  // namespace switchback
