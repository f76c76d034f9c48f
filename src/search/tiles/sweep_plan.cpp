#include <bit>
#include <numeric>

#include "search/tiles/sweep_kernel.h"

namespace switchback {
namespace {

/// Stands in for the diagonals that 4 neighbours lack.
alignas(64) constexpr std::array<float, tile_cells> no_move = [] {
  std::array<float, tile_cells> plane{};
  plane.fill(std::numeric_limits<float>::infinity());
  return plane;
}();

void add_to(std::array<Sweep, 2>& sweeps, LaidMove move) {
  if (std::abs(move.step.row) < std::abs(move.step.col)) return;
  Sweep& sweep = sweeps[move.step.row > 0 ? 0 : 1];
  if (std::abs(move.step.row) == 1) {
    sweep.steps[move.step.col + 1] = move.prices->plane;
  } else {
    sweep.leaps.push_back(move);
  }
}

/// Calls `visit` with each unbroken run of rows.
void for_each_run(std::uint32_t rows, auto visit) {
  while (rows != 0) {
    const int first = std::countr_zero(rows);
    visit(Rows{first, first + std::countr_one(rows >> first)});
    rows &= rows + (1U << first);
  }
}

}  // namespace

SweepPlan::SweepPlan(const MoveSet& moves, TileCosts& costs) : costs(&costs), reach(moves.reach()) {
  for (auto& both_ways : sweeps) {
    for (Sweep& sweep : both_ways) sweep.steps.fill(no_move.data());
  }
  std::vector<int> order(moves.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {},
                           [&](int i) { return grid_length(centre_of(moves.moves()[i].step)); });
  for (const int i : order) {
    const Cell step = moves.moves()[i].step;
    const auto laid = [&](Layout layout) {
      return LaidMove{laid_out(step, layout), &costs.prices(i, layout)};
    };
    for (const Layout layout : {upright, transposed}) add_to(sweeps[layout], laid(layout));
    if (std::abs(step.col) <= 1 && std::abs(step.row) <= 1)
      steps.push_back({laid(upright).prices, step.col == 0 ? nullptr : laid(transposed).prices});
    for_each_cell({-1, -1, 3, 3}, [&](Cell side) {
      if ((side.col == 0 || side.col * step.col > 0) && (side.row == 0 || side.row * step.row > 0))
        exits[(side.row + 1) * 3 + side.col + 1].push_back(
            laid(side.row == 0 ? transposed : upright));
    });
  }
}

void SweepPlan::price_steps(Changes wanted, FetchAhead* ahead) {
  const Changes before = with_steps;
  with_steps |= wanted.in_blocks();
  costs->extend_to(with_steps.bounds());
  for (const Changes added : {Changes{before.rows, with_steps.cols & ~before.cols},
                              Changes{with_steps.rows & ~before.rows, with_steps.cols}}) {
    if (added.rows == 0 || added.cols == 0) continue;
    for (int shares = 2 * static_cast<int>(steps.size()); const auto& [first, turned] : steps) {
      if (ahead != nullptr) ahead->fetch_share(shares--);
      for_each_run(added.rows, [&](Rows rows) { costs->price(*first, {rows, added.cols}); });
      if (ahead != nullptr) ahead->fetch_share(shares--);
      if (turned == nullptr) continue;
      for_each_run(added.cols, [&](Rows rows) { turned->claim({rows, added.rows}); });
      transpose_plane(first->plane, turned->plane, added.rows, added.cols);
    }
  }
}

}  // namespace switchback
