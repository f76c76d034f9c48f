#pragma once

#include "switchback/search/space.h"
#include "trails/trail_pricer.h"

namespace switchback {

/// A way between a stop and a place of the graph. Both lines lead away from the stop.
struct Approach {
  Terminal terminal;
  Polyline on_ground;
  /// Goes on from there. Empty if the ground leads all the way.
  Polyline on_trail{};
  /// Where it meets a link between two nodes, and the cost of getting there.
  std::optional<Foothold> foothold{};
  double ground_cost = 0;
};

/// For a space with trails. `direction` is from_seeds for travel from the stop. Unless `is_exact`,
/// a stop on an open cell stands at its centre. One that must stay on the trails goes to the
/// nearest.
std::vector<Approach> approaches(const SearchSpace& space, GridPoint stop, Direction direction,
                                 bool is_exact);

std::vector<Terminal> terminals_of(const std::vector<Approach>& approaches);

/// The centres of the cells; and their nodes, where the centre cannot be used.
std::vector<Terminal> terminals_in(const SearchSpace& space, const std::vector<Cell>& cells);

}  // namespace switchback
