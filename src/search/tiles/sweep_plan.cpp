#include "search/tiles/sweep_kernel.h"

namespace switchback {
namespace {

Arrival arrival(Cell step, const float* plane) {
  return {-Padded::offset_of(step), plane - (step.row * tile_side + step.col)};
}

void add_to(std::array<Sweep, 2>& sweeps, Cell step, const float* plane) {
  Sweep& sweep = sweeps[step.row > 0 ? 0 : 1];
  if (std::abs(step.row) == 1) {
    sweep.steps[step.col + 1] = plane;
  } else {
    sweep.leaps.push_back(arrival(step, plane));
  }
}

}  // namespace

SweepPlan::SweepPlan(const MoveSet& moves, const TileCosts& costs) : reach(moves.reach()) {
  const auto is_horizontal = [](const Move& move) {
    return std::abs(move.step.col) >= std::abs(move.step.row);
  };
  const std::ptrdiff_t floats = std::ranges::count_if(moves.moves(), is_horizontal) * tile_cells;
  transposed_planes = FloatBuffer(floats + 2 * tile_cells);
  // The planes at either end stay infinite. One stands in for the diagonals that 4 neighbours lack.
  float* const no_move = transposed_planes.data();
  float* next_plane = no_move + tile_cells;
  std::fill_n(no_move, tile_cells, std::numeric_limits<float>::infinity());
  std::copy_n(no_move, tile_cells, next_plane + floats);
  for (int way = 0; way < 2; ++way) {
    vertical[way].steps.fill(no_move);
    horizontal[way].steps.fill(no_move);
  }

  for (int i = 0; i < moves.size(); ++i) {
    const Cell step = moves.moves()[i].step;
    if (std::abs(step.row) >= std::abs(step.col)) add_to(vertical, step, costs.plane(i));
    if (is_horizontal(moves.moves()[i])) {
      planes_to_transpose.emplace_back(costs.plane(i), next_plane);
      add_to(horizontal, {step.row, step.col}, next_plane);
      next_plane += tile_cells;
    }
    for_each_cell({-1, -1, 3, 3}, [&](Cell side) {
      if ((side.col == 0 || side.col * step.col > 0) &&
          (side.row == 0 || side.row * step.row > 0)) {
        exits[(side.row + 1) * 3 + side.col + 1].push_back(arrival(step, costs.plane(i)));
      }
    });
  }
}

}  // namespace switchback
