#pragma once

#include "design/attempt.h"

namespace switchback {

/// Says which limit stopped the best attempt, and where.
std::string why_no_design(const Terrain& terrain, const Standard& standard, const Task& task,
                          const Attempt& best, const Control& control);

}  // namespace switchback
