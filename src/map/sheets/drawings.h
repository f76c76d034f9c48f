#pragma once

// The drawings on a design's sheets. Each shows some of its stations within an area.

#include "map/scales.h"
#include "switchback/design/design.h"
#include "switchback/terrain/ground.h"

namespace switchback {

using Stations = std::span<const Station>;

/// With contours, the footprint, stations, curves, a grid, north and a scale.
void draw_plan(Canvas& pages, const Area& area, const Design& design, Stations shown,
               Ground& ground, bool numbers_curves);
/// Over the ground's, with grades, and bands of heights and curvature.
void draw_profile(Canvas& pages, const Area& area, const Design& design, Stations shown);
void draw_mass_haul(Canvas& pages, const Area& area, Stations shown);
/// Looking along the line. `half_m` is how far the drawing reaches to each side.
void draw_section(Canvas& pages, const Area& area, const Design& design, const Station& station,
                  Ground& ground, double half_m);

}  // namespace switchback
