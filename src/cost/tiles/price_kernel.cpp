// The leg rule for rows of a tile. Highway compiles this file once for each vector target.

#include <numbers>
#include <tuple>

#include "cost/tiles/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cost/tiles/price_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace switchback::HWY_NAMESPACE {
namespace {

#include "cost/tiles/vectors-inl.h"
// Each of these builds on the one before.
#include "cost/tiles/real-inl.h"
//
#include "cost/formulas-inl.h"
//
#include "cost/bend-inl.h"

/// A Real covers this many cells, running on into the next row where they are more than one holds.
constexpr int real_cells = chains * lane_count;

/// The cell at which a chain starts, from the first cell of its Real.
constexpr Cell start_of(int chain) {
  return {chain * lane_count % tile_side, chain * lane_count / tile_side};
}

HWY_INLINE Real load(const float* padded) {
  return SWITCHBACK_EACH(hn::LoadU(floats, padded + Padded::offset_of(start_of(i))));
}

HWY_INLINE Real friction_of(const KernelMove::Part& part, const float* friction) {
  return load(friction + part.friction_cells[0]) * part.friction_shares[0] +
         load(friction + part.friction_cells[1]) * part.friction_shares[1] +
         load(friction + part.friction_cells[2]) * part.friction_shares[2];
}

HWY_INLINE bool is_any_above_zero(Real x) {
  return !hn::AllFalse(floats, hn::Gt(hn::Max(hn::Max(x[0], x[1]), hn::Max(x[2], x[3])), all(0)));
}

/// Bicycle::slowing() for one speed. In units of the root of `air`, what the air adds is the same
/// function at any speed; this is a minimax fit to it, within 5e-6 of the pace before rounding.
HWY_INLINE Real slowing_at(Real grade, const PowerBalance& power) {
  const Real rolling = min(grade, Bicycle::grades.highest) * power.per_grade + power.on_level;
  const Real u = min(max(rolling * power.per_root_of_air, -3.5), 64.0);
  const Real by_air = polynomial(u, 1.0000027, -0.540503569, 0.277162711, -0.0470568879,
                                 0.00856244338, -0.000265650284, 2.03718041e-05) /
                      polynomial(u, 1.0, 0.126172653, 0.250209575, 0.0810128926, 0.0315532385,
                                 0.00833875783, 0.00157194964, 0.000181523421, 9.52716011e-06);
  return max(by_air * power.root_of_air + rolling, 0.5);
}

HWY_NOINLINE HWY_FLATTEN void slow_at_mixed_speeds(Real& grade, const Real& metres,
                                                   const Real& seconds) {
  grade = Bicycle::slowing(grade, metres, seconds);
}

/// The parts of a piece's pace that do not go with the model's.
HWY_INLINE Real added_pace_of(const KernelMove::Part& part, const TileGround& ground, int offset,
                              Real grade) {
  const Real level = ground.any_added[0] ? friction_of(part, &ground.added[0][offset]) : 0.0;
  if (!ground.any_added[2]) return level;
  const Real seconds = friction_of(part, &ground.added[2][offset]);
  if (!is_any_above_zero(seconds)) return level;
  if (ground.cycling_speed > 0) return level + seconds * slowing_at(grade, ground.cycling);
  Real slowing = grade;
  slow_at_mixed_speeds(slowing, friction_of(part, &ground.added[1][offset]), Real(seconds.vectors));
  return level + seconds * slowing;
}

/// How much longer the move is, as a share, from the cells of the tile's first Real.
HWY_INLINE Real first_stretch_of(const KernelMove& move) {
  constexpr float to_centre = (tile_side - 1) / 2.0F;
  return SWITCHBACK_EACH(hn::MulAdd(hn::Iota(floats, start_of(i).col - to_centre),
                                    all(move.stretch_by_col),
                                    all((start_of(i).row - to_centre) * move.stretch_by_row)));
}

/// From one Real of a tile to the next.
constexpr Cell stride{std::min(real_cells, tile_side), std::max(real_cells / tile_side, 1)};

/// From the least work to the most. Each can price what those before it do.
enum class Kind : std::uint8_t { one_piece, bare, with_friction, with_added_parts };

template <class Chosen, Kind kind>
HWY_NOINLINE HWY_FLATTEN void price_move(const TileGround& ground, const KernelMove& move,
                                         const ModelParameters& parameters, GradeRange grades,
                                         Rows rows, float* HWY_RESTRICT plane) {
  constexpr bool one_piece = kind == Kind::one_piece;
  const Real lowest = grades.lowest;
  const Real highest = grades.highest;
  const KernelMove::Part last = move.parts.back();
  const KernelMove::Part* const first = move.parts.data();
  const std::size_t cuts = one_piece ? 0 : move.parts.size() - 1;
  const Real first_stretch = first_stretch_of(move);
  // A move of one piece has its factors folded into the stretch, which saves two multiplications.
  const float per_rise = one_piece ? last.grade_per_rise : 1;
  const float per_pace = one_piece ? last.run : 1;
  const float stretch_step = move.stretch_by_row * stride.row;
  const Real shrink_step = -stretch_step * per_rise;
  const Real growth_step = stretch_step * per_pace;

  for (int col = 0; col < tile_side; col += stride.col) {
    const Real stretch = first_stretch + (move.stretch_by_col * static_cast<float>(col) +
                                          move.stretch_by_row * static_cast<float>(rows.first));
    Real shrink = Real(per_rise) - stretch * per_rise;
    Real growth = stretch * per_pace + per_pace;
    for (int row = rows.first; row < rows.end;
         row += stride.row, shrink = shrink + shrink_step, growth = growth + growth_step) {
      const int offset = Padded::origin + Padded::offset_of({col, row});
      const float* heights = &ground.heights[offset];
      const Real start = load(heights);
      // Heights are taken relative to the start: a float at 4000 m is too coarse for a grade.
      Real risen = 0.0;
      Real cost = 0.0;
      Condition legal = cost <= cost;
      const auto add_piece = [&](const KernelMove::Part& part, Real rise) HWY_ATTR
          __attribute__((always_inline)) {
            const Real grade = (one_piece ? rise : rise * part.grade_per_rise) * shrink;
            legal = both(legal, both(lowest <= grade, grade <= highest));
            Real run = one_piece ? 1 : part.run;
            if constexpr (kind == Kind::with_added_parts) {
              cost = cost + added_pace_of(part, ground, offset, grade) * part.added_run;
              if (ground.any_friction) run = run * friction_of(part, &ground.friction[offset]);
              if (!is_any_above_zero(run)) return;
            } else if constexpr (kind == Kind::with_friction) {
              run = run * friction_of(part, &ground.friction[offset]);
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
      cost = select(legal, cost * growth, infinity);
#pragma GCC unroll 4
      for (int i = 0; i < chains; ++i)
        hn::Store(cost[i], floats, plane + row * tile_side + col + i * lane_count);
    }
  }
}

HWY_NOINLINE HWY_FLATTEN void price_bent_move(const TileGround& ground, const KernelMove& move,
                                              const ModelParameters& parameters, GradeRange grades,
                                              Rows rows, float* HWY_RESTRICT plane) {
  const KernelMove::Part& last = move.parts.back();
  const Real first_stretch = first_stretch_of(move);
  for (int col = 0; col < tile_side; col += stride.col) {
    for (int row = rows.first; row < rows.end; row += stride.row) {
      const int offset = Padded::origin + Padded::offset_of({col, row});
      const float* heights = &ground.heights[offset];
      const Real stretch =
          first_stretch + (1 + move.stretch_by_col * col + move.stretch_by_row * row);
      const Real start = load(heights);
      Bend bend(parameters, load(heights + last.low) - start, last.grade_per_rise > 0 ? 1 : -1);
      Real risen = 0.0;
      Real cost = 0.0;
      Condition legal = cost <= cost;
      for (const KernelMove::Part& part : move.parts) {
        const Real low = load(heights + part.low);
        const Real climb = load(heights + part.high) - low;
        const Real at_cut = climb * part.weight + (low - start);
        const Real grade = (at_cut - risen) * part.grade_per_rise * (2.0 - stretch);
        legal = both(legal, both(grades.lowest <= grade, grade <= grades.highest));
        const Real piece = bend.next(part.bend, at_cut, climb, stretch);
        cost = cost +
               (ground.any_friction ? piece * friction_of(part, &ground.friction[offset]) : piece) *
                   move.friction_scale;
        if (ground.any_added[0] || ground.any_added[2]) {
          cost = cost + bend.walked() * added_pace_of(part, ground, offset, bend.walked_grade()) *
                            move.off_trail;
        }
        risen = at_cut;
      }
      cost = select(legal, cost, infinity);
      for (int i = 0; i < chains; ++i)
        hn::Store(cost[i], floats, plane + row * tile_side + col + i * lane_count);
    }
  }
}

/// Where the friction is the whole cost. `count` is that of the move's cells, or 0 for any.
template <std::size_t count>
HWY_NOINLINE HWY_FLATTEN void price_by_friction(const TileGround& ground, const KernelMove& move,
                                                Rows rows, float* HWY_RESTRICT plane) {
  const std::span<const KernelMove::Crossed> cells(move.crossed.data(),
                                                   count == 0 ? move.crossed.size() : count);
  const std::array ends{cells.front(), cells.back()};
  const Real growth_step = move.stretch_by_row * stride.row;
  for (int col = 0; col < tile_side; col += stride.col) {
    Real growth =
        first_stretch_of(move) + (1 + move.stretch_by_col * col + move.stretch_by_row * rows.first);
    for (int row = rows.first; row < rows.end; row += stride.row, growth = growth + growth_step) {
      const float* friction = &ground.friction[Padded::origin + Padded::offset_of({col, row})];
      Real cost = load(friction + ends[0].offset) * ends[0].run +
                  load(friction + ends[1].offset) * ends[1].run;
      for (const auto [offset, run] : cells.subspan(1, cells.size() - 2))
        cost = cost + load(friction + offset) * run;
      cost = cost * growth;
#pragma GCC unroll 4
      for (int i = 0; i < chains; ++i)
        hn::Store(cost[i], floats, plane + row * tile_side + col + i * lane_count);
    }
  }
}

template <class Chosen>
HWY_NOINLINE HWY_FLATTEN void price_loose_pieces(const ModelParameters& parameters,
                                                 GradeRange allowed, std::span<const float> grades,
                                                 float* HWY_RESTRICT costs) {
  static_assert(piece_batch % real_cells == 0);
  for (std::size_t first = 0; first < grades.size(); first += real_cells) {
    const Real grade = SWITCHBACK_EACH(hn::LoadU(floats, &grades[first] + i * lane_count));
    const Real run = SWITCHBACK_EACH(hn::LoadU(floats, costs + first + i * lane_count));
    const Real cost = select(both(allowed.lowest <= grade, grade <= allowed.highest),
                             Chosen::pace(grade, parameters) * run, infinity);
    for (int i = 0; i < chains; ++i) hn::StoreU(cost[i], floats, costs + first + i * lane_count);
  }
}

void price_loose(const CostModel& model, GradeRange allowed, std::span<const float> grades,
                 float* costs) {
  visit_formula(model.formula(), [&]<class Chosen>(Chosen /*formula*/) {
    price_loose_pieces<Chosen>(model.parameters(), allowed, grades, costs);
  });
}

void price_some(const TileGround& ground, const KernelMove& move, const CostModel& model,
                GradeRange grades, Rows rows, float* plane) {
  static_assert(Rows::band % stride.row == 0);
  const bool adds = ground.any_added[0] || ground.any_added[2];
  const bool is_one_piece = move.parts.size() == 1;
  if (ground.ignores_heights && ground.any_friction && !adds) {
    (move.crossed.size() == 2 ? price_by_friction<2> : price_by_friction<0>)(ground, move, rows,
                                                                             plane);
  } else if (model.zigzags() && (adds || !is_one_piece)) {
    price_bent_move(ground, move, model.parameters(), grades, rows, plane);
  } else {
    visit_formula(model.formula(), [&]<class Chosen>(Chosen /*formula*/) {
      const auto price = adds                  ? price_move<Chosen, Kind::with_added_parts>
                         : ground.any_friction ? price_move<Chosen, Kind::with_friction>
                         : is_one_piece        ? price_move<Chosen, Kind::one_piece>
                                               : price_move<Chosen, Kind::bare>;
      price(ground, move, model.parameters(), grades, rows, plane);
    });
  }
}

}  // namespace
}  // namespace switchback::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback {

HWY_EXPORT(price_some);
HWY_EXPORT(price_loose);

void price_pieces(const CostModel& model, GradeRange allowed, std::span<const float> grades,
                  float* costs) {
  HWY_DYNAMIC_DISPATCH(price_loose)(model, allowed, grades, costs);
}

void price_rows(const TileGround& ground, const KernelMove& move, const CostModel& model,
                GradeRange grades, Rows rows, float* plane) {
  HWY_DYNAMIC_DISPATCH(price_some)(ground, move, model, grades, rows, plane);
}

}  // namespace switchback
#endif
