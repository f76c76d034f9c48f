#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cost/tile_costs.h"
#include "switchback/search/cost_field.h"

namespace switchback {

static_assert(tile_side == std::numeric_limits<std::uint32_t>::digits, "a row of bits is one word");

/// The rows and the columns of a tile that hold a changed cell, a bit each.
struct Changes {
  std::uint32_t rows = 0;
  std::uint32_t cols = 0;

  Changes& operator|=(Changes other) {
    rows |= other.rows;
    cols |= other.cols;
    return *this;
  }
};

/// A move as seen from the cell where it ends.
struct Arrival {
  int source = 0;                ///< Offset of its first cell in the padded costs.
  const float* costs = nullptr;  ///< Its plane, shifted so that it is indexed by the last cell.
};

/// The moves that one sweep relaxes: those that go mainly its way.
struct Sweep {
  /// Planes of the three steps to the next row, by the column they go to: left, same, right.
  std::array<const float*, 3> steps{};
  /// Longer moves. Each spans two rows or more.
  std::vector<Arrival> leaps;
};

/// Costs so far, with infinity all round, as far as any move can reach from the halo.
struct alignas(64) PaddedCosts {
  static constexpr int above = 2 * Padded::halo + 1;

  PaddedCosts() { floats.fill(std::numeric_limits<float>::infinity()); }
  float* origin() { return floats.data() + std::ptrdiff_t{above} * Padded::stride + Padded::halo; }

  std::array<float, std::size_t{tile_side + 2 * above} * Padded::stride> floats;
};

/// One thread's scratch space for settling tiles. Right and left sweeps work on a transposed copy.
struct SweepPlan {
  SweepPlan(const MoveSet& moves, const TileCosts& costs);

  int reach;
  std::array<Sweep, 2> vertical;    ///< Down, then up.
  std::array<Sweep, 2> horizontal;  ///< Right, then left.
  /// The moves that can leave the tile for each of the 3 x 3 tiles around it.
  std::array<std::vector<Arrival>, 9> exits;
  std::vector<std::pair<const float*, float*>> planes_to_transpose;
  FloatBuffer transposed_planes;
  PaddedCosts upright;
  PaddedCosts transposed;
};

struct Settled {
  Changes changes;
  int sweeps = 0;
};

/// Relaxes moves within a tile until none lowers a cost. `news` is what changed since the last
/// time.
Settled settle_tile(SweepPlan& plan, float* costs, Changes news);

/// Relaxes the moves from the tile just settled into the one at `step` from it, whose floats are
/// `shift` higher for the same cost. Sets a bit in `lowered` for each cell that it lowers.
Changes spill_into(SweepPlan& plan, TileIndex step, float shift, float* costs,
                   Tile::RowBits& lowered);

}  // namespace switchback
