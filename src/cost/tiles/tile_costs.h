#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cost/tiles/fetch_ahead.h"
#include "cost/tiles/kernels.h"
#include "switchback/cost/least_cost.h"

namespace switchback {

/// What is known of one move's price from each cell of a tile. Infinity forbids it, and prices
/// from a blocked cell mean nothing.
struct Prices {
  /// Row by row. No float in it, or within Padded::halo of it, is NaN.
  float* plane = nullptr;
  /// No price is lower.
  float least = 0;
  /// For each band of rows, a bit for each column that is priced. In a band with any, the others
  /// hold their price or infinity.
  std::array<std::uint32_t, tile_side / Rows::band> priced{};

  [[nodiscard]] std::uint32_t priced_in(int row) const {
    return priced[static_cast<unsigned>(row) / Rows::band];
  }
  /// Counts a patch as priced, before its prices are written. All or none of its bands are new.
  void claim(const Patch& patch) {
    if (patch.cols != Patch::all_cols && priced_in(patch.rows.first) == 0)
      forbid_rows(patch.rows, plane);
    for (unsigned row = patch.rows.first; std::cmp_less(row, patch.rows.end); row += Rows::band)
      priced[row / Rows::band] |= patch.cols;
  }
};

/// Prices the moves out of a tile's cells with vectors of floats, a patch at a time: in most
/// places, most long moves could not lower a cost even at their least price. Use one per thread.
class TileCosts {
 public:
  /// `moves` must outlive it.
  TileCosts(const Terrain& terrain, const Traveller& traveller, const MoveSet& moves,
            const LeastCost& least_cost, Direction direction);

  /// Turns to a tile, of whose prices only `least` is then known. Moves may be priced from a `part`
  /// of it, in whole blocks.
  void open(TileIndex index, Window part = TileIndex{}.window());
  /// Lets moves be priced from these cells of the tile too.
  void extend_to(Window part) {
    if (part_.joined_with(part) != part_) gather(TileIndex{}.window());
  }
  /// Starts to bring from memory what says where the ground around a tile is.
  void expect(TileIndex index, Window part);
  /// Lists the ground that opening a tile will read.
  void list_ground(TileIndex index, Window part, FetchAhead& ahead);
  /// Stays valid from tile to tile.
  [[nodiscard]] Prices& prices(int move, Layout layout) { return prices_[2 * move + layout]; }

  void price(Prices& prices, const Patch& patch);
  /// Prices these columns in the band of a row, unless the move is blocked from all of the `wanted`
  /// cells of that row.
  void price_if_open(Prices& prices, int row, std::uint32_t cols, std::uint32_t wanted);
  /// From one cell, by its index in the tile.
  [[nodiscard]] float price_from(int move, int index) {
    Prices& own = prices(move, upright);
    if (own.priced_in(index / tile_side) != Patch::all_cols)
      price(own, {Rows::band_of(index / tile_side)});
    return own.plane[index];
  }

  /// The height of a cell of the tile or its halo, relative to the tile's first cell.
  [[nodiscard]] float height(Cell cell) const {
    return grounds_[upright]->heights[Padded::origin + Padded::offset_of(cell)];
  }

 private:
  void gather(Window part);
  void find_least_prices();
  /// Both are made when first asked for.
  const KernelMove& move_of(const Prices& prices);
  const TileGround& ground_of(const KernelMove& move);
  void price_cell_by_cell(const KernelMove& move, const Patch& patch, float* plane);

  Pricer pricer_;
  const MoveSet* moves_;
  double least_pace_;
  Direction direction_;
  GradeRange grades_;
  FloatBuffer planes_;
  std::vector<Prices> prices_;
  struct Fitted {
    std::optional<KernelMove> move;
    bool is_current = false;
  };
  std::vector<Fitted> fitted_;

  // Of the open tile.
  TileIndex index_;
  Window part_;
  std::array<std::unique_ptr<TileGround>, 2> grounds_;
  bool is_transposed_ = false;
  TileMetric metric_;
  bool is_linear_ = false;
  bool metric_is_final_ = false;
};

}  // namespace switchback
