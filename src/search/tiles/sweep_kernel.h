#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "cost/tiles/tile_costs.h"
#include "switchback/search/cost_field.h"

namespace switchback {

/// The rows and the columns of a tile that hold a changed cell, a bit each.
struct Changes {
  std::uint32_t rows = 0;
  std::uint32_t cols = 0;

  static constexpr Changes whole() { return {~0U, ~0U}; }

  [[nodiscard]] Changes laid_out(Layout layout) const {
    return layout == upright ? *this : Changes{cols, rows};
  }
  [[nodiscard]] Changes in_blocks() const { return {in_whole_blocks(rows), in_whole_blocks(cols)}; }
  [[nodiscard]] Window bounds() const {
    const Cell first{std::countr_zero(cols), std::countr_zero(rows)};
    return {first.col, first.row, std::bit_width(cols) - first.col,
            std::bit_width(rows) - first.row};
  }
  [[nodiscard]] Changes others() const { return {~rows, ~cols}; }
  [[nodiscard]] bool holds(Changes other) const {
    return ((other.rows & ~rows) | (other.cols & ~cols)) == 0;
  }
  Changes& operator|=(Changes other) {
    rows |= other.rows;
    cols |= other.cols;
    return *this;
  }
};

/// A move in one layout.
struct LaidMove {
  Cell step;
  Prices* prices = nullptr;
};

/// The moves that one sweep relaxes: those that go mainly its way.
struct Sweep {
  /// Planes of the three steps to the next row, by the column they go to: left, same, right.
  std::array<const float*, 3> steps{};
  /// Longer moves, the shortest first. Each spans two rows or more, and is priced on demand.
  std::vector<LaidMove> leaps;
};

/// Costs so far, with infinity all round, as far as any move can reach from the halo.
struct alignas(64) PaddedCosts {
  static constexpr int above = 2 * Padded::halo + 1;

  PaddedCosts() { floats.fill(std::numeric_limits<float>::infinity()); }
  float* origin() { return floats.data() + std::ptrdiff_t{above} * Padded::stride + Padded::halo; }

  std::array<float, std::size_t{tile_side + 2 * above} * Padded::stride> floats;
};

/// One thread's scratch space for settling tiles. Right and left sweeps are transposed.
struct SweepPlan {
  SweepPlan(const MoveSet& moves, TileCosts& costs);

  /// Prices the steps from these rows and columns too, in whole blocks. Nearly every changed cell
  /// needs all its steps, but a later visit to a tile changes a fifth to a third of it.
  void price_steps(Changes wanted, FetchAhead* ahead = nullptr);

  TileCosts* costs;
  int reach;
  /// For each layout: down, then up.
  std::array<std::array<Sweep, 2>, 2> sweeps;
  /// The moves that can leave the tile for each of the 3 x 3 tiles around it, the shortest first.
  /// Those to the left and the right are transposed.
  std::array<std::vector<LaidMove>, 9> exits;
  /// Upright, and transposed unless no sweep needs that.
  std::vector<std::array<Prices*, 2>> steps;
  /// Of the open tile.
  Changes with_steps;
  std::array<PaddedCosts, 2> padded;
};

struct Settled {
  Changes changes;
  int sweeps = 0;
};

/// Relaxes moves within a tile until none lowers a cost. `news` is what changed since the last
/// time. The plan has a copy of all costs but the `unseen`, from its last call.
Settled settle_tile(SweepPlan& plan, float* costs, Changes news, Changes unseen);

struct Spilled {
  Changes changes;
  /// The least of the floats that were lowered.
  float least = std::numeric_limits<float>::infinity();
};

/// Relaxes the moves from the tile just settled into the one at `step` from it, whose floats are
/// `shift` higher for the same cost. Sets a bit in `lowered`, which starts clear, for each cell
/// that it lowers.
Spilled spill_into(SweepPlan& plan, Changes settled, TileIndex step, float shift, float* costs,
                   Tile::RowBits& lowered);

}  // namespace switchback
