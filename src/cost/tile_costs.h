#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cost/bend_piece.h"
#include "switchback/cost/pricer.h"

namespace switchback {

/// A tile with a halo on every side, as one array. Offsets are relative to the tile's first cell.
struct Padded {
  static constexpr int halo = MoveSet::max_reach;
  static constexpr int stride = tile_side + 2 * halo;
  static constexpr int cells = stride * stride;
  static constexpr int origin = halo * stride + halo;

  static int offset_of(Cell cell) { return cell.row * stride + cell.col; }
};

static_assert(Padded::stride <= 64, "a padded row of bits is one word");
static_assert(Padded::halo <= tile_side, "a halo lies in the 3 x 3 tiles around");

/// The ground under a tile and its halo.
struct TileGround {
  alignas(64) std::array<float, Padded::cells> heights;
  alignas(64) std::array<float, Padded::cells> friction;
  /// As in a Cover.
  alignas(64) std::array<std::array<float, Padded::cells>, 3> added;
  /// Bit `halo + col` of word `halo + row`.
  using Bits = std::array<std::uint64_t, Padded::stride>;
  alignas(64) Bits blocked;
  bool any_blocked = false;
  bool any_friction = false;
  std::array<bool, 3> any_added{};
  /// As for a Tile. Where it is set, `added[1]` is not.
  float cycling_speed = 0;
  /// No price or limit depends on `heights`, which are left at 0.
  bool ignores_heights = false;
};

/// A move in the form that the vector kernel reads.
struct KernelMove {
  struct Part {
    int low = 0;  ///< Offsets of the two sides of the cut at its end.
    int high = 0;
    float weight = 0;
    std::array<int, 3> friction_cells{};
    std::array<float, 3> friction_shares{};
    GridPoint middle;
    double share_of_move = 1;
    float run = 1;        ///< Metres, from the tile's centre, times its scale and `friction_scale`.
    float added_run = 1;  ///< The same metres, times `off_trail`.
    float grade_per_rise = 1;
    BendPiece bend;  ///< For a model with zigzags.
  };

  const Move* move = nullptr;
  /// What multiplies the friction, and the added parts, of each cell.
  float friction_scale = 1;
  float off_trail = 1;
  std::vector<Part> parts;
  /// How much longer the move is, as a share, for each column and row past the tile's centre.
  float stretch_by_col = 0;
  float stretch_by_row = 0;
};

/// Prices every move out of every cell of a tile at once, in floats. Use one per thread.
class TileCosts {
 public:
  /// `moves` must outlive it.
  TileCosts(const Terrain& terrain, const Traveller& traveller, const MoveSet& moves,
            Direction direction);

  void price(TileIndex index) {
    gather(index);
    price_gathered(index);
  }
  /// The two halves of price(): the first waits for memory, the second for arithmetic.
  void gather(TileIndex index);
  void price_gathered(TileIndex index);

  /// The cost of a move from each cell of the tile, row by row; infinity where it is forbidden.
  /// Costs from a blocked cell mean nothing. No float within `margin` of a plane is NaN.
  [[nodiscard]] const float* plane(int move) const {
    return planes_.data() + margin + std::ptrdiff_t{move} * tile_cells;
  }
  /// All of them, one after another.
  [[nodiscard]] std::span<float> planes() {
    return {writable_plane(0), static_cast<std::size_t>(moves_->size()) * tile_cells};
  }
  static constexpr int margin = 2 * tile_cells;

  /// The height of a cell of the tile or its halo, relative to the tile's first cell.
  [[nodiscard]] float height(Cell cell) const {
    return ground_->heights[Padded::origin + Padded::offset_of(cell)];
  }

 private:
  float* writable_plane(int move) {
    return planes_.data() + margin + std::ptrdiff_t{move} * tile_cells;
  }
  void gather_from(const Tile& tile, Window part);
  bool fit_runs(TileIndex index);
  void price_cell_by_cell(TileIndex index);

  Pricer pricer_;
  const MoveSet* moves_;
  Direction direction_;
  GradeRange grades_;
  std::vector<KernelMove> kernel_moves_;
  bool runs_are_final_ = false;
  std::unique_ptr<TileGround> ground_;
  FloatBuffer planes_;
};

/// The vector kernel: fills one plane for each move.
void price_moves(const TileGround& ground, const std::vector<KernelMove>& moves,
                 const CostModel& model, GradeRange grades, float* planes);

}  // namespace switchback
