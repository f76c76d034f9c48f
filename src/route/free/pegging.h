#pragma once

#include "route/free/refine.h"

namespace switchback {

/// Lays out a line between the ends of `rough` as a surveyor pegs one: from cut to cut at the best
/// grade that is allowed, turning as seldom as it pays to. Grid moves cannot hold a grade on real
/// ground, so their best path is a saw-tooth; pegs can stand anywhere between two centres.
///
/// `reversal_cost` is what turning right round counts as. The result stays near `rough`, and its
/// cost leaves the turn charges out. It is empty if no line is found.
PricedLine peg_line(const Terrain& terrain, const Traveller& traveller, const Polyline& rough,
                    double reversal_cost, const Control& control);

/// The share of a reversal that a turn of this many radians counts as.
double turn_weight(double radians);

}  // namespace switchback
