#pragma once

#include <queue>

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

/// A* over cells. Returns the cheapest path from a seed to a cell that the guide accepts.
template <class Guide>
CellPath a_star(const SearchSpace& space, const std::vector<Terminal>& seeds, Direction direction,
                Guide& guide, const Control& control) {
  Pricer pricer(space.terrain(), space.traveller());
  const std::vector<Move>& moves = space.moves().moves();
  NodeTable nodes;
  std::priority_queue<OpenCell> open;

  const auto reach = [&](Cell cell, double g, int move) {
    nodes[cell] = {.g = g, .move = static_cast<std::int16_t>(move)};
    open.emplace(cell, g + guide.estimate(cell), guide.rank(g));
    guide.opened(cell, g);
  };
  for (const Terminal& seed : seeds) {
    if (pricer.ground().blocked(seed.cell)) continue;
    if (seed.cost < nodes[seed.cell].g) reach(seed.cell, seed.cost, Node::no_move);
  }

  CellPath best;
  Cell end;
  while (!open.empty() && !open.top().reaches(best.cost)) {
    const Cell cell = open.top().cell;
    open.pop();
    Node& node = nodes[cell];
    if (node.closed) continue;  // A costlier entry for a cell that was reached again.
    node.closed = true;
    guide.closed(cell);
    if (++best.counters.cells_expanded % 4096 == 0) control.check();

    if (const double total = node.g + guide.exit_cost(cell); total < best.cost) {
      best.cost = total;
      end = cell;
    }
    for (int move = 0; move < std::ssize(moves); ++move) {
      const Cell next = cell + moves[move].step;
      if (!guide.may_step(cell, next) || nodes[next].closed) continue;
      const double g = node.g + pricer.move_cost(cell, moves[move], direction);
      if (g < nodes[next].g) reach(next, g, move);
    }
  }
  if (best.cost < infinity) best.cells = nodes.path_to(end, moves);
  return best;
}

}  // namespace switchback
