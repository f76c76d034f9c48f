#pragma once

#include <utility>

#include "search/best_first.h"
#include "search/node_table.h"
#include "search/trail_steps.h"

namespace switchback {

/// What a guide does unless it says otherwise. A guide must also give
///   estimate(place):  h;
///   exit_cost(place): the extra cost of ending there, or infinity if it is no target.
struct PlainGuide {
  /// Among equal f, the lowest rank goes first: by default the higher g.
  static double rank(double g) { return -g; }
  static bool may_step(Place /*from*/, Place /*to*/) { return true; }
  static void opened(Place /*place*/, double /*g*/) {}
  static void closed(Place /*place*/) {}
};

/// Cells joined by moves, and the trails between them, as a SearchProblem.
template <class Guide>
struct CellProblem {
  using State = Place;

  const std::vector<Terminal>& seeds;
  const std::vector<Move>& moves;
  Direction direction;
  Guide& guide;
  Pricer pricer;
  TrailSteps trails;
  NodeTable nodes{};

  double estimate(Place place) { return guide.estimate(place); }
  CellPriority priority(double f, double g) { return {f, guide.rank(g)}; }
  double final_cost(Place place) { return nodes[place].g + guide.exit_cost(place); }

  bool close(Place place) {
    if (std::exchange(nodes[place].closed, true)) return false;
    guide.closed(place);
    return true;
  }

  bool relax(Place place, double g, int move, const auto& reach) {
    if (!(g < nodes[place].g)) return false;
    nodes[place] = {.g = g, .move = static_cast<std::int16_t>(move)};
    reach(place, g);
    guide.opened(place, g);
    return true;
  }

  void start(const auto& reach) {
    for (const Terminal& seed : seeds) {
      if (seed.place().is_node() || !pricer.ground().blocked(seed.cell))
        relax(seed.place(), seed.cost, Node::no_move, reach);
    }
  }

  void expand(Place place, const auto& reach) {
    const double g = nodes[place].g;
    const auto is_open = [&](Place next) {
      return guide.may_step(place, next) && !nodes[next].closed;
    };
    for (int move = 0; move < std::ssize(moves) && !place.is_node(); ++move) {
      const Place next{place.cell + moves[move].step};
      if (is_open(next))
        relax(next, g + pricer.move_cost(place.cell, moves[move], direction), move, reach);
    }
    trails.from(place, direction, [&](Place next, double cost) {
      if (is_open(next) && relax(next, g + cost, Node::by_trail, reach))
        nodes.set_parent(next, place);
    });
  }
};

/// A* over cells. Returns the cheapest path from a seed to a place that the guide accepts.
template <class Guide>
CellPath a_star(const SearchSpace& space, const std::vector<Terminal>& seeds, Direction direction,
                Guide& guide, const Control& control) {
  CellProblem<Guide> problem{seeds,
                             space.moves().moves(),
                             direction,
                             guide,
                             Pricer(space.terrain(), space.traveller()),
                             TrailSteps(space)};
  const Cheapest<Place> best = best_first(problem, control);
  CellPath path =
      best.cost < infinity ? problem.nodes.path_to(best.end, problem.moves) : CellPath{};
  path.cost = best.cost;
  path.counters.cells_expanded = best.expanded;
  return path;
}

}  // namespace switchback
