#pragma once

#include <array>
#include <cstdint>

#include "cost/cycling.h"
#include "switchback/cost/moves.h"
#include "switchback/terrain/ground.h"

namespace switchback {

static_assert(tile_side == std::numeric_limits<std::uint32_t>::digits, "a row of bits is one word");

/// Vectors run along rows, so whatever goes column by column works on a transposed copy.
enum Layout : std::uint8_t { upright, transposed };

inline Cell laid_out(Cell cell, Layout layout) {
  return layout == upright ? cell : Cell{cell.row, cell.col};
}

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

/// What the ground under a tile and its halo has, beside heights.
struct GroundFeatures {
  [[nodiscard]] bool has_added_parts() const { return any_added[0] || any_added[2]; }

  bool any_blocked = false;
  bool any_friction = false;
  std::array<bool, 3> any_added{};
  /// As for a Tile. Where it is set, `added[1]` is not.
  float cycling_speed = 0;
  /// At that speed.
  PowerBalance cycling;
  /// Upright. All other cells hold what an earlier tile left.
  Window gathered;
  /// No price or limit depends on `heights`, which are left at 0.
  bool ignores_heights = false;
};

/// That ground, in the form that the vector kernels read.
struct TileGround : GroundFeatures {
  /// Copies these cells, which are relative to the tile and as `cells_in_reach` gives them.
  void gather(Ground& ground, TileIndex index, Window cells);
  /// Becomes the transpose of what was gathered.
  void transpose(const TileGround& from);

  /// A bit for each cell of a row from which the move would touch a blocked cell.
  [[nodiscard]] std::uint32_t blocked_starts(const Move& move, Layout layout, int row) const {
    const auto blocked_at = [&](Cell upright_cell) {
      const Cell cell = laid_out(upright_cell, layout);
      return static_cast<std::uint32_t>(blocked[Padded::halo + cell.row + row] >>
                                        (Padded::halo + cell.col));
    };
    std::uint32_t bits =
        move.either.empty() ? 0 : blocked_at(move.either[0]) & blocked_at(move.either[1]);
    for (const Cell cell : move.touched) bits |= blocked_at(cell);
    return bits;
  }

  alignas(64) std::array<float, Padded::cells> heights;
  alignas(64) std::array<float, Padded::cells> friction;
  /// As in a Cover.
  alignas(64) std::array<std::array<float, Padded::cells>, 3> added;
  /// Bit `halo + col` of word `halo + row`.
  using Bits = std::array<std::uint64_t, Padded::stride>;
  alignas(64) Bits blocked;

 private:
  void gather_from(const Tile& tile, Window part);
};

/// What the moves from a part of a tile may touch, in runs of four along each row.
inline Window cells_in_reach(Window part, int reach) {
  const int cols = (reach + 3) & -4;
  return {part.col - cols, part.row - reach, part.cols + 2 * cols, part.rows + 2 * reach};
}

}  // namespace switchback
