#include "switchback/cost/moves.h"

#include <fmt/format.h>

#include <array>
#include <cassert>
#include <numeric>

#include "switchback/base/error.h"
#include "switchback/terrain/geography.h"

namespace switchback {
namespace {

int reach_of(Cell step) { return std::max(std::abs(step.col), std::abs(step.row)); }
double direction_of(Cell step) { return std::atan2(step.row, step.col); }

std::vector<Cell> steps_for(int neighbors, CornerRule corners) {
  if (corners != CornerRule::never && neighbors != 8) {
    throw OptionError("`cut_corners` one and always need `neighbors` 8");
  }
  if (neighbors == 4) return {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  constexpr std::array counts{8, 16, 32, 48, 80};
  const auto* const count = std::ranges::find(counts, neighbors);
  if (count == counts.end()) {
    throw OptionError(fmt::format("`neighbors` is {}; use 4, 8, 16, 32, 48 or 80", neighbors));
  }
  std::vector<Cell> steps;
  for_each_cell(window_of({}).grown(static_cast<int>(count - counts.begin()) + 1), [&](Cell step) {
    if (std::gcd(step.col, step.row) == 1) steps.push_back(step);
  });
  return steps;
}

/// Between two neighbouring directions, their sum is the shortest step.
void fill_gap(Cell a, Cell b, std::vector<Cell>& steps) {
  const double widest = std::atan(1.0 / MoveSet::max_reach) + 1e-6;
  const Cell between = a + b;
  if (Metric{}.angle(centre_of(a), centre_of(b)) <= widest) return;
  if (reach_of(between) > MoveSet::max_reach) return;
  steps.push_back(between);
  fill_gap(a, between, steps);
  fill_gap(between, b, steps);
}

Move make_move(Cell step, CornerRule corners) {
  Move move;
  move.step = step;
  for_each_piece({}, centre_of(step), [&](const Piece& piece) {
    Move::Part part{piece, sides_of(piece.to), {}};
    for_each_share(piece, [&](Cell cell, double share) { part.shares.push_back({cell, share}); });
    move.parts.push_back(std::move(part));
    for_each_cell(piece.corners(), [&](Cell cell) {
      const bool listed = cell == Cell{} || std::ranges::contains(move.touched, cell);
      if (!listed && touches(piece, cell)) move.touched.push_back(cell);
    });
    return true;
  });
  if (corners != CornerRule::never) {
    std::erase(move.touched, step);
    if (corners == CornerRule::one) move.either = move.touched;
    move.touched = {step};
  }
  return move;
}

}  // namespace

MoveSet::MoveSet(int neighbors, CornerRule corners)
    : MoveSet(steps_for(neighbors, corners), corners) {}

MoveSet::MoveSet(std::vector<Cell> steps, CornerRule corners) : corners_(corners) {
  std::ranges::sort(steps, {}, direction_of);
  for (const Cell step : steps) {
    moves_.push_back(make_move(step, corners));
    reach_ = std::max(reach_, reach_of(step));
    // A search toward the seeds takes each move backward.
    assert(std::ranges::count(steps, Cell{} - step) == 1);
  }
  assert(reach_ <= max_reach);
}

MoveSet MoveSet::longest() {
  const MoveSet wide(80);
  std::vector<Cell> steps;
  Cell previous = wide.moves().back().step;
  for (const Move& move : wide.moves()) {
    steps.push_back(move.step);
    fill_gap(previous, move.step, steps);
    previous = move.step;
  }
  return {std::move(steps), CornerRule::never};
}

}  // namespace switchback
