#pragma once

#include <vector>

#include "switchback/route/planner.h"

namespace switchback {

/// `best`, then up to `count - 1` other routes through its stops, by rising cost, each with its
/// Comparison. No route runs along an earlier one for over 60% of its length, or costs over twice
/// the best. "Along" is within 2% of the best route's length, and at least 2 cells.
std::vector<Plan> find_alternatives(const Planner& planner, Route best, int count,
                                    const Control& control = {});

}  // namespace switchback
