#pragma once

#include "map/canvas.h"

namespace switchback {

/// The smallest usual scale, as the N of 1:N, at which so many metres fit in so many points.
double scale_for(double metres, double points);
/// A round number of the current length unit, in metres, that gives about `count` steps.
double round_length(double span_m, double count);

}  // namespace switchback
