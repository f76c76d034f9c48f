#pragma once

#include <concepts>
#include <cstdint>
#include <queue>

#include "switchback/base/control.h"
#include "switchback/terrain/coordinates.h"

namespace switchback {

/// What best_first searches. It also has
///   start(reach):         calls reach(state, g) for each first state;
///   expand(state, reach): the same for each successor that it found a better way to.
template <class P>
concept SearchProblem = requires(P problem, typename P::State state, double cost) {
  { problem.estimate(state) } -> std::same_as<double>;    // h.
  { problem.close(state) } -> std::same_as<bool>;         // False if it was expanded before.
  { problem.final_cost(state) } -> std::same_as<double>;  // Of ending there, or infinity.
  { problem.priority(cost, cost) < problem.priority(cost, cost) };  // From f and g; first is least.
  { problem.priority(cost, cost).reaches(cost) } -> std::same_as<bool>;
};

template <class State>
struct Cheapest {
  State end{};
  double cost = infinity;
  std::int64_t expanded = 0;
};

/// A*: expands states by rising f = g + h until none that is left can beat the best end.
template <SearchProblem Problem>
auto best_first(Problem& problem, const Control& control) {
  using State = typename Problem::State;
  struct Open {
    decltype(problem.priority(0, 0)) priority;
    State state;
    bool operator<(const Open& other) const { return other.priority < priority; }
  };
  std::priority_queue<Open> open;
  const auto reach = [&](State state, double g) {
    open.push({problem.priority(g + problem.estimate(state), g), state});
  };

  Cheapest<State> best;
  problem.start(reach);
  while (!open.empty() && !open.top().priority.reaches(best.cost)) {
    const State state = open.top().state;
    open.pop();
    if (!problem.close(state)) continue;  // A costlier entry for a state that was reached again.
    if (++best.expanded % 1024 == 0) control.check();
    if (const double cost = problem.final_cost(state); cost < best.cost) {
      best.end = state;
      best.cost = cost;
    }
    problem.expand(state, reach);
  }
  return best;
}

}  // namespace switchback
