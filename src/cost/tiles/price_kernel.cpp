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

/// The parts of a piece's pace that do not go with the model's. `grade()` is asked for only where
/// someone cycles.
HWY_INLINE Real added_pace_of(const KernelMove::Part& part, const TileGround& ground, int offset,
                              const auto& grade) {
  const Real level = ground.any_added[0] ? friction_of(part, &ground.added[0][offset]) : 0.0;
  if (!ground.any_added[2]) return level;
  const Real seconds = friction_of(part, &ground.added[2][offset]);
  if (hn::AllFalse(floats,
                   hn::Gt(hn::Max(hn::Max(seconds[0], seconds[1]), hn::Max(seconds[2], seconds[3])),
                          all(0))))
    return level;
  if (ground.cycling_speed > 0)
    return level + seconds * Bicycle::slowing(grade(), ground.cycling_speed, 1.0);
  return level +
         seconds * Bicycle::slowing(grade(), friction_of(part, &ground.added[1][offset]), seconds);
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

template <class Chosen, bool has_friction, bool one_piece>
HWY_NOINLINE HWY_FLATTEN void price_move(const TileGround& ground, const KernelMove& move,
                                         const ModelParameters& parameters, GradeRange grades,
                                         Rows rows, float* HWY_RESTRICT plane) {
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
            if constexpr (has_friction) run = run * friction_of(part, &ground.friction[offset]);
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
          const auto walked_grade = [&]() HWY_ATTR { return bend.walked_grade(); };
          cost = cost +
                 bend.walked() * added_pace_of(part, ground, offset, walked_grade) * move.off_trail;
        }
        risen = at_cut;
      }
      cost = select(legal, cost, infinity);
      for (int i = 0; i < chains; ++i)
        hn::Store(cost[i], floats, plane + row * tile_side + col + i * lane_count);
    }
  }
}

/// Adds the parts that do not go with the model's pace; or sets the whole cost, if that is the
/// friction's alone.
template <bool is_whole>
HWY_NOINLINE HWY_FLATTEN void price_level_parts(const TileGround& ground, const KernelMove& move,
                                                Rows rows, float* HWY_RESTRICT plane) {
  const Real first_stretch = first_stretch_of(move);
  for (int col = 0; col < tile_side; col += stride.col) {
    for (int row = rows.first; row < rows.end; row += stride.row) {
      const int offset = Padded::origin + Padded::offset_of({col, row});
      const float* heights = &ground.heights[offset];
      const Real stretch =
          first_stretch + (1 + move.stretch_by_col * col + move.stretch_by_row * row);
      const auto risen_at = [&](const KernelMove::Part& part) HWY_ATTR {
        const Real low = load(heights + part.low);
        return (load(heights + part.high) - low) * part.weight + (low - load(heights));
      };
      Real cost = 0.0;
      for (const KernelMove::Part& part : move.parts) {
        const auto grade = [&]() HWY_ATTR {
          const Real rise =
              &part == move.parts.data() ? risen_at(part) : risen_at(part) - risen_at(*(&part - 1));
          return select(rise <= rise, rise, 0.0) * part.grade_per_rise *
                 (2.0 - stretch);  // Not NaN.
        };
        cost = cost + (is_whole ? friction_of(part, &ground.friction[offset]) * part.run
                                : added_pace_of(part, ground, offset, grade) * part.added_run);
      }
      cost = cost * stretch;
      for (int i = 0; i < chains; ++i) {
        float* held = plane + row * tile_side + col + i * lane_count;
        hn::Store(is_whole ? cost[i] : hn::Add(cost[i], hn::Load(floats, held)), floats, held);
      }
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
  const bool is_bent = model.zigzags() && (adds || !is_one_piece);
  if (ground.ignores_heights && ground.any_friction) {
    price_level_parts<true>(ground, move, rows, plane);
  } else if (is_bent) {
    price_bent_move(ground, move, model.parameters(), grades, rows, plane);
  } else {
    visit_formula(model.formula(), [&]<class Chosen>(Chosen /*formula*/) {
      const auto price = ground.any_friction ? price_move<Chosen, true, false>
                         : is_one_piece      ? price_move<Chosen, false, true>
                                             : price_move<Chosen, false, false>;
      price(ground, move, model.parameters(), grades, rows, plane);
    });
  }
  if (adds && !is_bent) price_level_parts<false>(ground, move, rows, plane);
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
