#pragma once

#include "switchback/layers/layers.h"

namespace switchback {

/// The lines of all the `trails` on the DEM, joined. Throws InputError if a file has none there.
Trails read_trails(const LayerFiles& files, const std::shared_ptr<const Georeference>& dem,
                   std::vector<std::string>& notes);

}  // namespace switchback
