#pragma once

#include "switchback/route/route.h"

namespace switchback {

/// The legal line with its loops cut out. A line that meets itself does so at about one height, so
/// a short way leads from before the loop to after it.
Polyline without_loops(const Terrain& terrain, const Traveller& traveller, Polyline line,
                       const Control& control);

}  // namespace switchback
