#pragma once

#include "switchback/dem/dem.h"
#include "switchback/export/writers.h"
#include "switchback/map/map.h"

namespace switchback {

/// In any format that holds routes. A .svg is their profile, and a .png a map of `terrain`.
void write_routes(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                  std::span<const Plan> plans, const Control& control = {});
/// Writes one route and commits the file.
void save_route(const std::string& path, const Dem& dem, const Plan& plan);

/// `content.costs` as a raster, as the areas within `content.isolines`, or as a map.
void write_costs(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                 const MapContent& content, const Control& control = {});

}  // namespace switchback
