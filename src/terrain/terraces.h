#pragma once

#include "switchback/terrain/elevation.h"

namespace switchback {

/// The heights behind Elevation's constructor of the same arguments.
std::shared_ptr<const HeightSource> without_terraces(std::shared_ptr<const Elevation> terraced,
                                                     double step);

}  // namespace switchback
