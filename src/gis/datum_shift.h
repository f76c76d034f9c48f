#pragma once

#include <string>
#include <vector>

#include "gis/gdal_support.h"
#include "switchback/gis/georeference.h"

namespace switchback {

/// Adds a note if PROJ knows the shift between the DEM's datum and WGS 84 only roughly.
void note_datum_shift(const Georeference& dem, std::vector<std::string>& notes);
/// The same for the shift from another system, which `owner` is in. Null is the DEM's own.
void note_datum_shift(const Crs& crs, const Georeference& dem, const std::string& owner,
                      std::vector<std::string>& notes);

}  // namespace switchback
