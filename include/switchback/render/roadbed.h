#pragma once

// A design as shapes to draw.

#include <vector>

#include "switchback/design/design.h"
#include "switchback/render/relief.h"
#include "switchback/terrain/ground.h"

namespace switchback {

/// One kind of ground that is built on, as short closed rings that overlap.
struct RoadbedPart {
  Key key;
  std::vector<Polyline> rings{};
};
/// Cut, fill, formation and walls, each to be drawn over those before.
std::vector<RoadbedPart> roadbed_of(const Design& design);
void paint_roadbed(Picture& picture, const std::vector<RoadbedPart>& roadbed);

struct SectionPoint {
  double left_m = 0;  ///< Of the centre line.
  double ground_m = 0;
  double built_m = 0;
};
/// So many points across a station, from the right to the left, where the ground has a height.
std::vector<SectionPoint> section_at(const Design& design, const Station& station, Ground& ground,
                                     double half_m, int count);

}  // namespace switchback
