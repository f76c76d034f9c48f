#pragma once

#include "switchback/analysis/surface.h"

namespace switchback {

/// Which of the features a route has come to, and the point of it to end on: where the route first
/// meets it, or else the nearest to the route's end.
std::pair<const Source*, GridPoint> nearest_feature(const std::vector<Source>& features,
                                                    const Route& route, MetricReader& metric);

}  // namespace switchback
