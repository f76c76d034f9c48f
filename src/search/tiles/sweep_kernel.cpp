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

#include "cost/tiles/vectors-inl.h"
//
#include "cost/tiles/transpose-inl.h"

constexpr int vectors_per_row = tile_side / lane_count;
static_assert(tile_side % lane_count == 0, "a row is whole vectors");

using Row = std::array<Vector, vectors_per_row>;

HWY_INLINE std::uint32_t bits_of(Lanes lanes) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(floats, lanes, bytes.data());
  return bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U;
}

/// A bit for each column in which `now` is below `old`.
HWY_INLINE std::uint32_t lowered_cols(const Row& now, const Row& old) {
  std::uint32_t cols = 0;
#pragma GCC unroll 8
  for (int i = 0; i < vectors_per_row; ++i)
    cols |= bits_of(hn::Lt(now[i], old[i])) << (i * lane_count);
  return cols;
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

template <std::ptrdiff_t from_stride, std::ptrdiff_t to_stride>
HWY_INLINE void copy_rows(std::uint32_t rows, const float* from, float* to) {
  for (; rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    store_row(load_row(from + row * from_stride), to + row * to_stride);
  }
}

/// The lanes of `own`, one to the right or left, with one from the vector `behind` it.
template <int side>
HWY_INLINE Vector shifted(Vector own, Vector behind) {
#if HWY_TARGET == HWY_AVX2
  // Two quick shuffles. One that crosses the halves freely takes longer on AMD's processors.
  if constexpr (side > 0)
    return hn::CombineShiftRightBytes<12>(floats, own, hn::ConcatLowerUpper(floats, own, behind));
  return hn::CombineShiftRightBytes<4>(floats, hn::ConcatLowerUpper(floats, behind, own), own);
#else
  const hn::RebindToSigned<Floats> ints;
  const auto lanes = hn::Iota(ints, 0);
  const auto rotation = hn::IndicesFromVec(
      floats, hn::And(hn::Sub(lanes, hn::Set(ints, side)), hn::Set(ints, lane_count - 1)));
  const Lanes wrapped =
      hn::RebindMask(floats, hn::Eq(lanes, hn::Set(ints, side > 0 ? 0 : lane_count - 1)));
  return hn::IfThenElse(wrapped, hn::TableLookupLanes(behind, rotation),
                        hn::TableLookupLanes(own, rotation));
#endif
}

/// Lowers `best` by the steps from the row `previous` that go `side` columns to the right.
template <int side>
HWY_INLINE void relax_steps(const Row& previous, const float* costs, Row& best) {
  Row moved;
#pragma GCC unroll 8
  for (int i = 0; i < vectors_per_row; ++i)
    moved[i] = hn::Add(previous[i], hn::Load(floats, costs + i * lane_count));
#pragma GCC unroll 8
  for (int i = 0; i < vectors_per_row; ++i) {
    const bool at_edge = i - side < 0 || i - side >= vectors_per_row;
    best[i] = hn::Min(
        best[i],
        side == 0 ? moved[i] : shifted<side>(moved[i], at_edge ? all(infinity) : moved[i - side]));
  }
}

/// Lowers `best`, which starts at `cell`, by one move. It has the move priced only if it could,
/// and only from the `changed` columns, since it has been tried from the others.
template <std::size_t count>
HWY_INLINE void relax_move(TileCosts& costs, const LaidMove& move, const float* padded, Cell cell,
                           std::uint32_t changed, std::array<Vector, count>& best) {
  const Cell from = cell - move.step;
  const float* const so_far = padded + Padded::offset_of(from);
  Prices& prices = *move.prices;
  if (const std::uint32_t missing = changed & ~prices.priced_in(from.row); missing != 0) {
    std::array<Lanes, count> may_lower;
    Lanes any = hn::FirstN(floats, 0);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
      const Vector least =
          hn::Add(hn::LoadU(floats, so_far + i * lane_count), hn::Set(floats, prices.least));
      may_lower[i] = hn::Lt(least, best[i]);
      any = hn::Or(any, may_lower[i]);
    }
    if (hn::AllFalse(floats, any)) return;
    std::uint32_t ends = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) ends |= bits_of(may_lower[i]) << (i * lane_count);
    const std::uint32_t starts = from.col < 0 ? ends >> -from.col : ends << from.col;
    if ((starts & missing) != 0) costs.price_if_open(prices, from.row, missing, starts & missing);
    if (prices.priced_in(from.row) == 0) return;
  }
  const float* const price = prices.plane + from.row * tile_side + from.col;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    best[i] = hn::Min(best[i], hn::Add(hn::LoadU(floats, so_far + i * lane_count),
                                       hn::LoadU(floats, price + i * lane_count)));
  }
}

/// False for a row outside the tile.
HWY_INLINE bool has_row(std::uint32_t rows, int row) {
  return static_cast<unsigned>(row) < tile_side && (rows >> row & 1U) != 0;
}

/// Relaxes each row from the rows before it. `way` is 1 for down and -1 for up. Only rows within
/// reach of a `pending` one can change, so the others are skipped.
template <int way, bool has_leaps>
HWY_NOINLINE Changes sweep(SweepPlan& plan, Layout layout, std::uint32_t pending,
                           std::uint32_t changed_cols) {
  const Sweep& moves = plan.sweeps[layout][way > 0 ? 0 : 1];
  float* const padded = plan.padded[layout].origin();
  const std::array<const float*, 3> steps = moves.steps;
  const auto on = [](std::uint32_t rows, int count) {
    return way > 0 ? rows << count : rows >> count;
  };
  const int reach = has_leaps ? plan.reach : 1;
  std::uint32_t due = 0;
  for (int count = 1; count <= reach; ++count) due |= on(pending, count);
  Changes changes;
  while (due != 0) {
    const Changes unpriced = plan.with_steps.laid_out(layout).others();
    std::ptrdiff_t row = way > 0 ? std::countr_zero(due) : std::bit_width(due) - 1;
    std::uint32_t own = 1U << row;
    Row previous = load_row(padded + (row - way) * Padded::stride);
    bool needs_steps = false;
    for (; (due & own) != 0; row += way, own = on(own, 1)) {
      const Row old = load_row(padded + row * Padded::stride);
      Row best = old;
      if (!has_leaps || (on(pending, 1) & own) != 0) {
        relax_steps<0>(previous, steps[1] + (row - way) * tile_side, best);
        relax_steps<-1>(previous, steps[0] + (row - way) * tile_side, best);
        relax_steps<1>(previous, steps[2] + (row - way) * tile_side, best);
      }
      if constexpr (has_leaps) {
        for (const LaidMove& leap : moves.leaps) {
          if (has_row(pending, static_cast<int>(row) - leap.step.row))
            relax_move(*plan.costs, leap, padded, {0, static_cast<int>(row)},
                       changed_cols | changes.cols, best);
        }
      }
      store_row(best, padded + row * Padded::stride);
      previous = best;
      const std::uint32_t cols = lowered_cols(best, old);
      // With no branch, which could not be predicted.
      const std::uint32_t lowered = own & static_cast<std::uint32_t>(-std::int64_t{cols} >> 32);
      changes |= {lowered, cols};
      pending |= lowered;
      // The rows within reach of this one, if it was lowered.
      const std::uint64_t wide = std::uint64_t{lowered} << (way > 0 ? 1 : tile_side - reach);
      const std::uint64_t reached = (wide << reach) - wide;
      due = (due ^ own) |
            (has_leaps ? static_cast<std::uint32_t>(way > 0 ? reached : reached >> tile_side)
                       : on(lowered, 1));
      needs_steps = ((lowered & unpriced.rows) | (cols & unpriced.cols)) != 0;
      if (needs_steps) break;
    }
    if (needs_steps) plan.price_steps(changes.laid_out(layout));
  }
  return changes;
}

/// Sweeps down and then up, where `pending` says that either has work. Each leaves work for the
/// other.
HWY_INLINE Settled sweep_both_ways(SweepPlan& plan, Layout layout,
                                   std::array<std::uint32_t, 2>& pending,
                                   std::uint32_t changed_cols) {
  Settled done;
#pragma GCC unroll 2
  for (std::size_t up = 0; up < 2; ++up) {
    if (pending[up] == 0) continue;
    constexpr std::array<std::array<decltype(&sweep<1, true>), 2>, 2> routines{
        {{sweep<1, false>, sweep<-1, false>}, {sweep<1, true>, sweep<-1, true>}}};
    const Changes changes = routines[plan.reach > 1 ? 1 : 0][up](
        plan, layout, std::exchange(pending[up], 0), changed_cols | done.changes.cols);
    pending[1 - up] |= changes.rows;
    done.changes |= changes;
    ++done.sweeps;
  }
  return done;
}

Settled settle(SweepPlan& plan, float* costs, Changes news, Changes unseen) {
  if (!plan.with_steps.holds(news)) plan.price_steps(news);
  const std::array padded{plan.padded[upright].origin(), plan.padded[transposed].origin()};
  copy_rows<tile_side, Padded::stride>(unseen.rows, costs, padded[upright]);

  // The layouts take turns. The one whose rows lie along the news goes first, since long moves
  // that go across the way of travel would be priced for nothing.
  Layout layout =
      plan.reach > 1 && std::popcount(news.cols) < std::popcount(news.rows) ? transposed : upright;
  if (layout == transposed)
    transpose<Padded::stride>(padded[upright], padded[transposed], unseen.rows, unseen.cols);
  bool other_is_stale = layout == upright;
  std::array pending{std::array{news.rows, news.rows}, std::array{news.cols, news.cols}};
  Settled all{news, 0};
  while ((pending[layout][0] | pending[layout][1] | pending[1 - layout][0]) != 0) {
    const auto other = static_cast<Layout>(1 - layout);
    const auto [changes, sweeps] =
        sweep_both_ways(plan, layout, pending[layout], all.changes.laid_out(layout).cols);
    Changes stale = changes;
    if (std::exchange(other_is_stale, false)) stale |= unseen;
    transpose<Padded::stride>(padded[layout], padded[other], stale.rows, stale.cols);
    for (std::uint32_t& rows : pending[other]) rows |= changes.cols;
    all.changes |= changes.laid_out(layout);
    all.sweeps += sweeps;
    layout = other;
  }
  copy_rows<Padded::stride, tile_side>(all.changes.rows, padded[upright], costs);
  return all;
}

/// Relaxes the moves into a tile around, which is at `side` in this layout. It takes so many
/// columns of each row in reach.
template <Layout layout, int cols>
HWY_NOINLINE Spilled spill_rows(SweepPlan& plan, const std::vector<LaidMove>& exits,
                                Changes settled, Cell side, float shift, float* costs,
                                Tile::RowBits& lowered) {
  // Smaller gains are rounding. Passing them on would wake tiles for nothing, perhaps for ever.
  constexpr double least_gain = 1e-6;
  const Vector margin = all(std::abs(shift) * least_gain);
  const int first_col = side.col < 0 ? -cols : side.col * tile_side;
  const int first_row = side.row < 0 ? -plan.reach : tile_side;
  Spilled spilled;
  for (int row = first_row; row < first_row + plan.reach; ++row) {
    const auto cell_at = [&](int col) { return laid_out({first_col + col, row}, layout); };
    float* const held = costs + index_in_tile(cell_at(0));
    constexpr int spacing = layout == upright ? 1 : tile_side;
    alignas(64) std::array<float, cols> line;  // NOLINT(*-member-init)
    for (int col = 0; col < cols; ++col) line[col] = held[col * spacing];
    std::array<Vector, cols / lane_count> best;
    for (std::size_t i = 0; i < best.size(); ++i)
      best[i] = hn::Sub(hn::Load(floats, &line[i * lane_count]), all(shift));
    for (const LaidMove& move : exits) {
      if (has_row(settled.rows, row - move.step.row))
        relax_move(*plan.costs, move, plan.padded[layout].origin(), {first_col, row}, settled.cols,
                   best);
    }
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < best.size(); ++i) {
      const Vector offered = hn::Add(best[i], all(shift));
      const Vector padded = hn::Add(offered, hn::MulAdd(hn::Abs(offered), all(least_gain), margin));
      bits |= bits_of(hn::Lt(padded, hn::Load(floats, &line[i * lane_count]))) << (i * lane_count);
      hn::Store(offered, floats, &line[i * lane_count]);
    }
    for (; bits != 0; bits &= bits - 1) {
      const int col = std::countr_zero(bits);
      held[col * spacing] = line[col];
      const Changes cell{1U << row_in_tile(cell_at(col)), 1U << col_in_tile(cell_at(col))};
      lowered[row_in_tile(cell_at(col))] |= cell.cols;
      spilled.changes |= cell;
      spilled.least = std::min(spilled.least, line[col]);
    }
  }
  return spilled;
}

Spilled spill(SweepPlan& plan, Changes settled, TileIndex step, float shift, float* costs,
              Tile::RowBits& lowered) {
  const std::vector<LaidMove>& exits = plan.exits[(step.row + 1) * 3 + step.col + 1];
  const Cell side{step.col, step.row};
  if (step.row == 0)
    return spill_rows<transposed, tile_side>(plan, exits, settled.laid_out(transposed),
                                             laid_out(side, transposed), shift, costs, lowered);
  if (step.col == 0)
    return spill_rows<upright, tile_side>(plan, exits, settled, side, shift, costs, lowered);
  return spill_rows<upright, Padded::halo>(plan, exits, settled, side, shift, costs, lowered);
}

}  // namespace
}  // namespace switchback::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback {

HWY_EXPORT(settle);
HWY_EXPORT(spill);

Settled settle_tile(SweepPlan& plan, float* costs, Changes news, Changes unseen) {
  return HWY_DYNAMIC_DISPATCH(settle)(plan, costs, news, unseen);
}

Spilled spill_into(SweepPlan& plan, Changes settled, TileIndex step, float shift, float* costs,
                   Tile::RowBits& lowered) {
  return HWY_DYNAMIC_DISPATCH(spill)(plan, settled, step, shift, costs, lowered);
}

}  // namespace switchback
#endif
