#pragma once

#include <vector>

#include "switchback/analysis/cell_values.h"
#include "switchback/base/control.h"

namespace switchback {

/// Closed rings: the outer one, then its holes.
using Polygon = std::vector<Polyline>;

/// For each of the rising levels, the ground whose values are no higher. An edge lies where
/// the values between two centres cross the level. No ring touches itself or another of its level.
std::vector<std::vector<Polygon>> ground_below(const CellValues& values,
                                               const std::vector<double>& levels,
                                               const Control& control = {});

}  // namespace switchback
