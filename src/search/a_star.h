#pragma once

#include <utility>

#include "search/best_first.h"
#include "search/node_table.h"
#include "switchback/search/request.h"
#include "switchback/search/space.h"

namespace switchback {

/// What a guide does unless it says otherwise. A guide must also give
///   estimate(cell):  h;
///   exit_cost(cell): the extra cost of ending there, or infinity if it is no target.
struct PlainGuide {
  /// Among equal f, the lowest rank goes first: by default the higher g.
  static double rank(double g) { return -g; }
  static bool may_step(Cell /*from*/, Cell /*to*/) { return true; }
  static void opened(Cell /*cell*/, double /*g*/) {}
  static void closed(Cell /*cell*/) {}
};

/// Cells joined by moves, as a SearchProblem.
template <class Guide>
struct CellProblem {
  using State = Cell;

  const std::vector<Terminal>& seeds;
  const std::vector<Move>& moves;
  Direction direction;
  Guide& guide;
  Pricer pricer;
  NodeTable nodes{};

  double estimate(Cell cell) { return guide.estimate(cell); }
  CellPriority priority(double f, double g) { return {f, guide.rank(g)}; }
  double final_cost(Cell cell) { return nodes[cell].g + guide.exit_cost(cell); }

  bool close(Cell cell) {
    if (std::exchange(nodes[cell].closed, true)) return false;
    guide.closed(cell);
    return true;
  }

  void relax(Cell cell, double g, int move, const auto& reach) {
    if (!(g < nodes[cell].g)) return;
    nodes[cell] = {.g = g, .move = static_cast<std::int16_t>(move)};
    reach(cell, g);
    guide.opened(cell, g);
  }

  void start(const auto& reach) {
    for (const Terminal& seed : seeds) {
      if (!pricer.ground().blocked(seed.cell)) relax(seed.cell, seed.cost, Node::no_move, reach);
    }
  }

  void expand(Cell cell, const auto& reach) {
    const double g = nodes[cell].g;
    for (int move = 0; move < std::ssize(moves); ++move) {
      const Cell next = cell + moves[move].step;
      if (!guide.may_step(cell, next) || nodes[next].closed) continue;
      relax(next, g + pricer.move_cost(cell, moves[move], direction), move, reach);
    }
  }
};

/// A* over cells. Returns the cheapest path from a seed to a cell that the guide accepts.
template <class Guide>
CellPath a_star(const SearchSpace& space, const std::vector<Terminal>& seeds, Direction direction,
                Guide& guide, const Control& control) {
  CellProblem<Guide> problem{seeds, space.moves().moves(), direction, guide,
                             Pricer(space.terrain(), space.traveller())};
  const Cheapest<Cell> best = best_first(problem, control);
  return {
      best.cost < infinity ? problem.nodes.path_to(best.end, problem.moves) : std::vector<Cell>{},
      best.cost,
      {.cells_expanded = best.expanded}};
}

}  // namespace switchback
