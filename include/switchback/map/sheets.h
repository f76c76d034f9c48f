#pragma once

#include "switchback/export/design_writers.h"

namespace switchback {

/// A PDF of A3 sheets for each design: the whole plan with the quantities, the profile with the
/// mass haul, plans with profiles and sections at a larger scale, and the curves and walls.
std::string to_sheets(const DesignSet& set, const Terrain& terrain, const Control& control = {},
                      const Recipe& recipe = {});

}  // namespace switchback
