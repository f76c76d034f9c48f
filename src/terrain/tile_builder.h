#pragma once

#include "switchback/terrain/terrain.h"

namespace switchback {

/// Adds what a layer says about `window` to the tile at `index`, which the window overlaps. The
/// tile may then point into the cover.
void apply_cover(const Cover& cover, Window window, TileIndex index, Tile& tile);

/// Blocks the holes, and the cells that the rules forbid. Comes after every apply_cover.
void apply_rules(const Elevation& elevation, const TerrainRules& rules, TileIndex index,
                 Tile& tile);

}  // namespace switchback
