#pragma once

#include "switchback/map/map.h"

namespace switchback {

/// One HTML file, of under 12 MB, that shows what a map would in 3D and needs no network.
void write_page(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                const MapContent& content, const Control& control = {});

}  // namespace switchback
