#pragma once

#include <span>

#include "switchback/route/route.h"

namespace switchback {

/// The least rise or fall, in metres, that is not the noise of the DEM under a line. It is 0 on
/// smooth ground, and at most 10 m or a third of a cell.
double least_real_rise(Ground& ground, std::span<const RoutePoint> points);

struct Climb {
  double ascent_m = 0;
  double descent_m = 0;
};

/// Sums the rises and falls of `least_m` or more, so that they differ by `net_rise`.
Climb climb_of(std::span<const double> heights, double least_m, double net_rise);

}  // namespace switchback
