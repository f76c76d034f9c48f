#pragma once

#include "switchback/search/tile_search.h"

namespace switchback {

/// As trace_path() from one target, but it may end early, at any place that `is_known`.
CellPath trace_until(const SearchSpace& space, const CostField& field, Terminal target,
                     const std::function<bool(Place)>& is_known, const Control& control = {});

}  // namespace switchback
