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
//
#include "cost/tiles/patch-inl.h"
//
#include "cost/tiles/paces-inl.h"
//
#include "cost/tiles/band_pricer-inl.h"

HWY_NOINLINE HWY_FLATTEN void price_band(const TileGround& ground, const KernelMove& move,
                                         const CostModel& model, GradeRange allowed,
                                         const Patch& band, float* plane) {
  BandPricer(ground, move, band).price(model, allowed, plane);
}

/// A move of one piece, with no added parts. It needs no sum. Whole rows are priced in place, and
/// other patches packed together first.
template <bool has_friction, bool in_place>
HWY_NOINLINE HWY_FLATTEN void price_step(const TileGround& ground, const KernelMove& move,
                                         const CostModel& model, GradeRange allowed,
                                         const Patch& patch, float* HWY_RESTRICT plane) {
  constexpr int stride = in_place ? tile_side : lane_count;
  const KernelMove::Part part = move.parts.front();
  alignas(64) std::array<float, tile_cells> grades, packed;  // NOLINT(*-member-init)
  float* const costs = in_place ? plane + index_in_tile({0, patch.rows.first}) : packed.data();
  std::size_t count = 0;
  Steepest steepest;
  for_each_real(
      {patch.rows, in_place ? Patch::all_cols : patch.cols}, move,
      [&](Cell first, Real stretch) HWY_ATTR {
        const std::size_t at =
            in_place ? (first.row - patch.rows.first) * tile_side + first.col : count;
        const Around heights(ground.heights, first);
        const Real per_rise = 2 * part.grade_per_rise - stretch * part.grade_per_rise;
        store<stride>(steepest.note((heights[part.low] - heights[0]) * per_rise), &grades[at]);
        const Real run =
            has_friction ? Around(ground.friction, first).along(part, part.runs) : part.run;
        store<stride>(run * stretch, costs + at);
        count += real_cells;
      });
  apply_model<true>(model, {grades.data(), count}, costs);
  if (!steepest.is_within(allowed)) forbid_steep({grades.data(), count}, allowed, costs);
  if (in_place) return;
  const float* next = costs;
  for_each_real(patch, [&](Cell first) HWY_ATTR {
    store<tile_side>(load(next), plane + index_in_tile(first));
    next += real_cells;
  });
}

HWY_NOINLINE HWY_FLATTEN void price_bent_move(const TileGround& ground, const KernelMove& move,
                                              const ModelParameters& parameters, GradeRange allowed,
                                              const Patch& patch, float* HWY_RESTRICT plane) {
  const KernelMove::Part& last = move.parts.back();
  const Stretch stretches(move);
  for_each_real(patch, [&](Cell first) HWY_ATTR {
    const Around heights(ground.heights, first);
    const Real stretch = stretches[first];
    const Real start = heights[0];
    Bend bend(parameters, heights[last.low] - start, last.grade_per_rise > 0 ? 1 : -1);
    Real risen = 0.0;
    Real cost = 0.0;
    Condition legal = cost <= cost;
    for (const KernelMove::Part& part : move.parts) {
      const auto mean_of = [&](const auto& values)
                               HWY_ATTR { return Around(values, first).along(part, part.shares); };
      const Real low = heights[part.low];
      const Real climb = heights[part.high] - low;
      const Real at_cut = climb * part.weight + (low - start);
      legal =
          both(legal, is_within((at_cut - risen) * part.grade_per_rise * (2.0 - stretch), allowed));
      const Real piece = bend.next(part.bend, at_cut, climb, stretch);
      cost = cost +
             (ground.any_friction ? piece * mean_of(ground.friction) : piece) * move.friction_scale;
      if (ground.any_added[0])
        cost = cost + bend.walked() * mean_of(ground.added[0]) * move.off_trail;
      if (ground.any_added[2]) {
        Real slowing = bend.walked_grade();
        find_slowing(slowing, part, ground, first);
        cost = cost + bend.walked() * mean_of(ground.added[2]) * slowing * move.off_trail;
      }
      risen = at_cut;
    }
    store<tile_side>(select(legal, cost, infinity), plane + index_in_tile(first));
  });
}

/// Where the friction is the whole cost. `count` is that of the move's cells, or 0 for any.
template <std::size_t count>
HWY_NOINLINE HWY_FLATTEN void price_by_friction(const TileGround& ground, const KernelMove& move,
                                                const Patch& patch, float* HWY_RESTRICT plane) {
  const std::span<const KernelMove::Crossed> cells(move.crossed.data(),
                                                   count == 0 ? move.crossed.size() : count);
  const std::array ends{cells.front(), cells.back()};
  for_each_real(patch, move, [&](Cell first, Real stretch) HWY_ATTR {
    const Around friction(ground.friction, first);
    Real cost = friction[ends[0].offset] * ends[0].run + friction[ends[1].offset] * ends[1].run;
    for (const auto [offset, run] : cells.subspan(1, cells.size() - 2))
      cost = cost + friction[offset] * run;
    store<tile_side>(cost * stretch, plane + index_in_tile(first));
  });
}

HWY_FLATTEN void price_loose(const CostModel& model, GradeRange allowed,
                             std::span<const float> grades, float* costs) {
  static_assert(piece_batch % real_cells == 0);
  apply_model<true>(model, grades, costs);
  forbid_steep(grades, allowed, costs);
}

void price_some(const TileGround& ground, const KernelMove& move, const CostModel& model,
                GradeRange allowed, const Patch& patch, float* plane) {
  const bool adds = ground.has_added_parts();
  if (ground.ignores_heights && ground.any_friction && !adds) {
    (move.crossed.size() == 2 ? price_by_friction<2> : price_by_friction<0>)(ground, move, patch,
                                                                             plane);
  } else if (move.parts.size() == 1 && !adds) {
    static constexpr std::array routines{
        std::array{&price_step<false, false>, &price_step<false, true>},
        std::array{&price_step<true, false>, &price_step<true, true>}};
    routines.at(ground.any_friction ? 1 : 0)
        .at(patch.cols == Patch::all_cols ? 1 : 0)(ground, move, model, allowed, patch, plane);
  } else if (model.zigzags()) {
    price_bent_move(ground, move, model.parameters(), allowed, patch, plane);
  } else {
    for (int row = patch.rows.first; row < patch.rows.end; row += Rows::band)
      price_band(ground, move, model, allowed, {Rows::band_of(row), patch.cols}, plane);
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

void price_patch(const TileGround& ground, const KernelMove& move, const CostModel& model,
                 GradeRange allowed, const Patch& patch, float* plane) {
  HWY_DYNAMIC_DISPATCH(price_some)(ground, move, model, allowed, patch, plane);
}

}  // namespace switchback
#endif
