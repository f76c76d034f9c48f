// The leg rule for a whole tile at once. Highway compiles this file once for each vector target.

#include <numbers>
#include <tuple>

#include "cost/tile_costs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cost/price_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace switchback::HWY_NAMESPACE {
namespace {

#include "cost/lanes-inl.h"

#include "cost/formulas-inl.h"

HWY_INLINE Real load(const float* first) { return hn::LoadU(floats, first); }

/// For each row, a bit for each cell from which the move would touch a blocked cell.
HWY_INLINE void find_blocked(const TileGround& ground, const Move& move,
                             std::array<std::uint64_t, tile_side>& rows) {
  const auto blocked_at = [&ground](Cell cell, int row) {
    return ground.blocked[Padded::halo + cell.row + row] >> (Padded::halo + cell.col);
  };
  rows.fill(0);
  for (const Cell cell : move.touched) {
    for (int row = 0; row < tile_side; ++row) rows[row] |= blocked_at(cell, row);
  }
  if (move.either.empty()) return;
  for (int row = 0; row < tile_side; ++row) {
    rows[row] |= blocked_at(move.either[0], row) & blocked_at(move.either[1], row);
  }
}

HWY_INLINE void forbid_blocked(const std::array<std::uint64_t, tile_side>& rows, float* plane) {
  const hn::RebindToUnsigned<Floats> words;
  const auto lane_bits = hn::Shl(hn::Set(words, 1U), hn::Iota(words, 0));
  for (int row = 0; row < tile_side; ++row) {
    const auto bits = static_cast<std::uint32_t>(rows[row]);
    for (int col = 0; col < tile_side; col += lane_count) {
      float* costs = plane + row * tile_side + col;
      const Lanes blocked =
          hn::RebindMask(floats, hn::TestBit(hn::Set(words, bits >> col), lane_bits));
      hn::Store(select(blocked, infinity, load(costs)).lanes, floats, costs);
    }
  }
}

template <class Chosen, bool has_friction, bool one_piece>
HWY_NOINLINE void price_move(const TileGround& ground, const KernelMove& move,
                             const ModelParameters& parameters, GradeRange grades,
                             float* HWY_RESTRICT plane) {
  constexpr float to_centre = (tile_side - 1) / 2.0F;
  const Real lowest = grades.lowest;
  const Real highest = grades.highest;
  const KernelMove::Part last = move.parts.back();
  const KernelMove::Part* const first = move.parts.data();
  const std::size_t cuts = one_piece ? 0 : move.parts.size() - 1;
  const Real by_row = move.stretch_by_row;

  for (int col = 0; col < tile_side; col += lane_count) {
    const Real cols_past_centre = hn::Iota(floats, static_cast<float>(col) - to_centre);
    Real stretch = cols_past_centre * move.stretch_by_col - by_row * to_centre;
    for (int row = 0; row < tile_side; ++row, stretch = stretch + by_row) {
      const int offset = Padded::origin + Padded::offset_of({col, row});
      const float* heights = &ground.heights[offset];
      const Real start = load(heights);
      // Heights are taken relative to the start: a float at 4000 m is too coarse for a grade.
      Real risen = 0.0;
      Real cost = 0.0;
      Lanes legal = hn::FirstN(floats, lane_count);
      const auto add_piece = [&](const KernelMove::Part& part, Real rise) HWY_ATTR {
        const Real unstretched = rise * part.grade_per_rise;
        const Real grade = unstretched - unstretched * stretch;
        legal = hn::And(hn::And(legal, hn::Ge(grade.lanes, lowest.lanes)),
                        hn::Le(grade.lanes, highest.lanes));
        Real run = part.run;
        if constexpr (has_friction) {
          const float* friction = &ground.friction[offset];
          run = run * (load(friction + part.friction_cells[0]) * part.friction_shares[0] +
                       load(friction + part.friction_cells[1]) * part.friction_shares[1] +
                       load(friction + part.friction_cells[2]) * part.friction_shares[2]);
        }
        const Real piece_cost = Chosen::pace(grade, parameters) * run;
        cost = one_piece ? piece_cost : cost + piece_cost;
      };
      for (const KernelMove::Part* part = first; part != first + cuts; ++part) {
        const Real low = load(heights + part->low);
        const Real at_cut = (load(heights + part->high) - low) * part->weight + (low - start);
        add_piece(*part, at_cut - risen);
        risen = at_cut;
      }
      add_piece(last, load(heights + last.low) - start - risen);
      hn::Store(select(legal, cost * stretch + cost, infinity).lanes, floats,
                plane + row * tile_side + col);
    }
  }
}

void price_all(const TileGround& ground, const std::vector<KernelMove>& moves,
               const CostModel& model, GradeRange grades, float* planes) {
  std::array<std::uint64_t, tile_side> blocked{};
  for (const KernelMove& move : moves) {
    visit_formula(model.formula(), [&]<class Chosen>(Chosen /*formula*/) {
      const bool one_piece = move.parts.size() == 1;
      const auto price = ground.any_friction ? price_move<Chosen, true, false>
                         : one_piece         ? price_move<Chosen, false, true>
                                             : price_move<Chosen, false, false>;
      price(ground, move, model.parameters(), grades, planes);
    });
    if (ground.any_blocked) {
      find_blocked(ground, *move.move, blocked);
      forbid_blocked(blocked, planes);
    }
    planes += tile_cells;
  }
}

}  // namespace
}  // namespace switchback::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback {

HWY_EXPORT(price_all);

void price_moves(const TileGround& ground, const std::vector<KernelMove>& moves,
                 const CostModel& model, GradeRange grades, float* planes) {
  HWY_DYNAMIC_DISPATCH(price_all)(ground, moves, model, grades, planes);
}

}  // namespace switchback
#endif
