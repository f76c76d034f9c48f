#pragma once

#include "analysis/sites/spread.h"

namespace switchback {

/// For each site, those that its links of the cheapest spanning forest lead to. `outward` are the
/// sites as destinations of searches from_seeds.
std::vector<std::vector<std::size_t>> spanning_tree(const std::vector<Source>& sites,
                                                    const Destinations& outward, double max_cost,
                                                    const Control& control);

}  // namespace switchback
