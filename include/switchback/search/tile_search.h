#pragma once

#include "switchback/search/cost_field.h"
#include "switchback/search/space.h"

namespace switchback {

/// A* over tiles. The open set holds tiles, and vector sweeps settle the cells within one. It runs
/// on the threads of the current Resources, and its result does not depend on their number.
CostField search_tiles(const SearchSpace& space, const SearchRequest& request);

/// The cheapest path, by tile searches from the seeds and from the targets that meet between them.
/// They cover less ground than one does. Of the stop condition it uses `max_cost` and `gives_up`.
CellPath search_from_both_ends(const SearchSpace& space, const SearchRequest& request);

/// Walks back through a field from the cheapest of `targets` to a seed.
CellPath trace_path(const SearchSpace& space, const CostField& field,
                    const std::vector<Terminal>& targets, const Control& control = {});

}  // namespace switchback
