#pragma once

#include "trails/trail_pricer.h"

namespace switchback {

/// The line moved onto the trails wherever it keeps within `error_m` of a way along them.
Polyline snapped_to_trails(TrailPricer& pricer, const Polyline& line, double error_m);

}  // namespace switchback
