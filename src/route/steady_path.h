#pragma once

#include "switchback/search/cost_field.h"
#include "switchback/search/space.h"

namespace switchback {

struct Steadiness {
  /// What turning right round counts as, in cells of travel. Gentler turns count as less.
  double reversal_cells = 1;
  /// How many ways are followed at once.
  std::size_t beam_width = 16;
};

/// Walks back through the field that gave `best`, trading a little cost for fewer turns. On a
/// hillside many paths cost nearly the same, and the cheapest is usually a saw-tooth. The result's
/// cost leaves the turn charges out; it is empty if the walk gets stuck.
CellPath steady_path(const SearchSpace& space, const CostField& field, const CellPath& best,
                     const std::vector<Terminal>& targets, Steadiness steadiness,
                     const Control& control);

}  // namespace switchback
