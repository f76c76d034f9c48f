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

void SweepPlan::price_steps(FetchAhead& ahead) {
  const int rows = tile_side / (2 * static_cast<int>(steps.size()));
  for (const auto& [first, turned] : steps) {
    ahead.fetch_rows(rows);
    costs->price(*first, {});
    ahead.fetch_rows(rows);
    if (turned == nullptr) continue;
    transpose_plane(first->plane, turned->plane);
    turned->priced = first->priced;
  }
}

}  // namespace switchback
