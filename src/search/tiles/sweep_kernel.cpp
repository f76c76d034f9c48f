// Settles one tile with vector sweeps. Highway compiles this file once for each vector target.

#include "search/tiles/sweep_kernel.h"

#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/tiles/sweep_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace switchback::HWY_NAMESPACE {
namespace {

#include "cost/vectors-inl.h"

constexpr int vectors_per_row = tile_side / lane_count;
static_assert(tile_side % lane_count == 0, "a row is whole vectors");
static_assert(2 * lane_count <= tile_side, "spills from two sides store to different vectors");
using Row = std::array<Vector, vectors_per_row>;

HWY_INLINE std::uint32_t bits_of(Lanes lanes) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(floats, lanes, bytes.data());
  return bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U;
}

/// Each round of dealing out even and odd lanes moves one bit of the index from column to row.
template <int rounds>
HWY_INLINE void deal(std::array<Vector, lane_count>& block) {
  if constexpr (rounds > 0) {
#if HWY_TARGET != HWY_SCALAR
    std::array<Vector, lane_count> dealt;
#pragma GCC unroll 8
    for (int i = 0; i < lane_count / 2; ++i) {
      dealt[i] = hn::ConcatEven(floats, block[2 * i + 1], block[2 * i]);
      dealt[i + lane_count / 2] = hn::ConcatOdd(floats, block[2 * i + 1], block[2 * i]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < lane_count; ++i) block[i] = dealt[i];
#endif
    deal<rounds - 1>(block);
  }
}

HWY_INLINE void transpose_block(std::array<Vector, lane_count>& block) {
#if HWY_TARGET == HWY_AVX2
  // Dealing takes two shuffles here, one of them across the halves. These take one each.
#pragma GCC unroll 2
  for (int round = 0; round < 2; ++round) {
    const std::array<Vector, lane_count> before = block;
#pragma GCC unroll 4
    for (const int i : {0, 1, 4, 5}) {
      block[i + i % 4] = hn::InterleaveLower(floats, before[i], before[i + 2]);
      block[i + i % 4 + 1] = hn::InterleaveUpper(floats, before[i], before[i + 2]);
    }
  }
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    const Vector lower = hn::ConcatLowerLower(floats, block[i + 4], block[i]);
    block[i + 4] = hn::ConcatUpperUpper(floats, block[i + 4], block[i]);
    block[i] = lower;
  }
#else
  deal<std::countr_zero(unsigned{lane_count})>(block);
#endif
}

template <int stride>
HWY_NOINLINE void transpose(const float* HWY_RESTRICT from, float* HWY_RESTRICT to) {
  for (int row = 0; row < tile_side; row += lane_count) {
    for (int col = 0; col < tile_side; col += lane_count) {
      std::array<Vector, lane_count> block;
#pragma GCC unroll 16
      for (int i = 0; i < lane_count; ++i)
        block[i] = hn::Load(floats, from + (row + i) * stride + col);
      transpose_block(block);
#pragma GCC unroll 16
      for (int i = 0; i < lane_count; ++i)
        hn::Store(block[i], floats, to + (col + i) * stride + row);
    }
  }
}

HWY_INLINE Row load_row(const float* first) {
  Row row;
#pragma GCC unroll 8
  for (int i = 0; i < vectors_per_row; ++i) row[i] = hn::Load(floats, first + i * lane_count);
  return row;
}

HWY_INLINE void store_row(const Row& row, float* first) {
#pragma GCC unroll 8
  for (int i = 0; i < vectors_per_row; ++i) hn::Store(row[i], floats, first + i * lane_count);
}

/// Lowers `best` by the steps from the row `previous` that go `side` columns to the right.
template <int side>
HWY_INLINE void relax_steps(const Row& previous, const float* costs, Row& best) {
  const hn::RebindToSigned<Floats> ints;
  const auto lanes = hn::Iota(ints, 0);
  const auto rotation = hn::IndicesFromVec(
      floats, hn::And(hn::Sub(lanes, hn::Set(ints, side)), hn::Set(ints, lane_count - 1)));
  const Lanes wrapped =
      hn::RebindMask(floats, hn::Eq(lanes, hn::Set(ints, side > 0 ? 0 : lane_count - 1)));
  Row moved;
#pragma GCC unroll 8
  for (int i = 0; i < vectors_per_row; ++i) {
    moved[i] = hn::Add(previous[i], hn::Load(floats, costs + i * lane_count));
    if constexpr (side != 0) moved[i] = hn::TableLookupLanes(moved[i], rotation);
  }
#pragma GCC unroll 8
  for (int i = 0; i < vectors_per_row; ++i) {
    const bool at_edge = i - side < 0 || i - side >= vectors_per_row;
    const Vector carried = at_edge ? all(infinity) : moved[i - side];
    best[i] = hn::Min(best[i], side == 0 ? moved[i] : hn::IfThenElse(wrapped, carried, moved[i]));
  }
}

HWY_INLINE Vector arriving(const Arrival& move, const float* padded, Cell cell) {
  return hn::Add(hn::LoadU(floats, padded + Padded::offset_of(cell) + move.source),
                 hn::LoadU(floats, move.costs + cell.row * tile_side + cell.col));
}

/// Relaxes each row from the rows before it. `way` is 1 for down and -1 for up. Only rows within
/// reach of a `pending` one can change, so the others are skipped.
template <int way>
HWY_NOINLINE Changes sweep(const Sweep& moves, int reach, std::uint32_t pending, float* padded) {
  const std::array<const float*, 3> steps = moves.steps;
  const std::uint64_t reach_bits = (std::uint64_t{1} << reach) - 1;
  const auto within_reach = [&](int row) {
    const std::uint64_t before =
        std::uint64_t{pending} << reach >> (way > 0 ? row : row + reach + 1);
    return (before & reach_bits) != 0;
  };
  const auto in_tile = [](int row) { return static_cast<unsigned>(row) < tile_side; };
  Changes changes;
  for (int row = way > 0 ? std::countr_zero(pending) + 1
                         : tile_side - 2 - std::countl_zero(pending);
       in_tile(row); row += way) {
    if (!within_reach(row)) continue;
    Row previous = load_row(padded + (row - way) * Padded::stride);
    do {
      const Row old = load_row(padded + row * Padded::stride);
      Row best = old;
      for (const Arrival& leap : moves.leaps) {
#pragma GCC unroll 8
        for (int i = 0; i < vectors_per_row; ++i) {
          best[i] = hn::Min(best[i], arriving(leap, padded, {i * lane_count, row}));
        }
      }
      relax_steps<0>(previous, steps[1] + (row - way) * tile_side, best);
      relax_steps<-1>(previous, steps[0] + (row - way) * tile_side, best);
      relax_steps<1>(previous, steps[2] + (row - way) * tile_side, best);
      store_row(best, padded + row * Padded::stride);
      std::uint32_t cols = 0;
#pragma GCC unroll 8
      for (int i = 0; i < vectors_per_row; ++i) {
        cols |= bits_of(hn::Lt(best[i], old[i])) << (i * lane_count);
      }
      changes |= {static_cast<std::uint32_t>(cols != 0) << row, cols};
      pending |= changes.rows;
      previous = best;
      row += way;
    } while (in_tile(row) && within_reach(row));
  }
  return changes;
}

/// Sweeps down and then up, where `pending` says that either has work. Each leaves work for the
/// other.
HWY_INLINE Settled sweep_both_ways(const std::array<Sweep, 2>& sweeps, int reach,
                                   std::array<std::uint32_t, 2>& pending, float* padded) {
  Settled done;
  if (pending[0] != 0) {
    done = {sweep<1>(sweeps[0], reach, std::exchange(pending[0], 0), padded), 1};
    pending[1] |= done.changes.rows;
  }
  if (pending[1] != 0) {
    const Changes changes = sweep<-1>(sweeps[1], reach, std::exchange(pending[1], 0), padded);
    pending[0] |= changes.rows;
    done.changes |= changes;
    ++done.sweeps;
  }
  return done;
}

Settled settle(SweepPlan& plan, float* costs, Changes news) {
  float* const upright = plan.upright.origin();
  float* const transposed = plan.transposed.origin();
  for (int row = 0; row < tile_side; ++row) {
    store_row(load_row(costs + row * tile_side), upright + row * Padded::stride);
  }
  for (const auto& [from, to] : plan.planes_to_transpose) transpose<tile_side>(from, to);

  Settled all{news, 0};
  std::array pending_rows{news.rows, news.rows};
  std::array pending_cols{news.cols, news.cols};
  for (bool stale = true; (pending_rows[0] | pending_rows[1] | pending_cols[0]) != 0;
       stale = false) {
    const Settled along = sweep_both_ways(plan.vertical, plan.reach, pending_rows, upright);
    if (stale || along.changes.rows != 0) transpose<Padded::stride>(upright, transposed);
    for (std::uint32_t& pending : pending_cols) pending |= along.changes.cols;

    const Settled across = sweep_both_ways(plan.horizontal, plan.reach, pending_cols, transposed);
    if (across.changes.rows != 0) transpose<Padded::stride>(transposed, upright);
    for (std::uint32_t& pending : pending_rows) pending |= across.changes.cols;

    all.changes |= along.changes;
    all.changes |= {across.changes.cols, across.changes.rows};
    all.sweeps += along.sweeps + across.sweeps;
  }
  for (int row = 0; row < tile_side; ++row) {
    store_row(load_row(upright + row * Padded::stride), costs + row * tile_side);
  }
  return all;
}

Changes spill(SweepPlan& plan, TileIndex step, float shift, float* costs, Tile::RowBits& lowered) {
  // Smaller gains are rounding. Passing them on would wake tiles for nothing, perhaps for ever.
  constexpr double least_gain = 1e-6;
  const int cols = (plan.reach + lane_count - 1) / lane_count * lane_count;
  const Window halo =
      Window{-cols, -plan.reach, tile_side + 2 * cols, tile_side + 2 * plan.reach}.clipped_to(
          step.window());
  const std::vector<Arrival>& exits = plan.exits[(step.row + 1) * 3 + step.col + 1];
  const float* const padded = plan.upright.origin();
  const Vector margin = all(std::abs(shift) * least_gain);
  Changes changes;
  for (int row = halo.row; row < halo.end_row(); ++row) {
    std::uint32_t bits = 0;
    for (int col = halo.col; col < halo.end_col(); col += lane_count) {
      Vector best = all(infinity);
      for (const Arrival& move : exits) best = hn::Min(best, arriving(move, padded, {col, row}));
      const Vector offered = hn::Add(best, all(shift));
      float* const held = costs + index_in_tile({col, row});
      const Vector old = hn::Load(floats, held);
      const Lanes lower =
          hn::Lt(hn::Add(offered, hn::MulAdd(hn::Abs(offered), all(least_gain), margin)), old);
      // A store would take the cache line away from another thread.
      if (hn::AllFalse(floats, lower)) continue;
      hn::Store(hn::IfThenElse(lower, offered, old), floats, held);
      bits |= bits_of(lower) << col_in_tile({col, row});
    }
    lowered[row_in_tile({0, row})] = bits;
    changes |= {static_cast<std::uint32_t>(bits != 0) << row_in_tile({0, row}), bits};
  }
  return changes;
}

}  // namespace
}  // namespace switchback::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback {

HWY_EXPORT(settle);
HWY_EXPORT(spill);

Settled settle_tile(SweepPlan& plan, float* costs, Changes news) {
  return HWY_DYNAMIC_DISPATCH(settle)(plan, costs, news);
}

Changes spill_into(SweepPlan& plan, TileIndex step, float shift, float* costs,
                   Tile::RowBits& lowered) {
  return HWY_DYNAMIC_DISPATCH(spill)(plan, step, shift, costs, lowered);
}

}  // namespace switchback
#endif
