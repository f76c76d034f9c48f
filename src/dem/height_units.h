#pragma once

#include "gis/raster/raster_file.h"
#include "switchback/dem/dem.h"

namespace switchback {

/// What a file's numbers are in, by the user's word or else its own; negative for depths. `file`
/// has its own CRS, and `crs` is the one that it will be read in. Throws InputError if that is in
/// doubt.
HeightUnit height_unit_of(const RasterFile& file, const Crs& crs,
                          const std::optional<HeightUnit>& given);

/// Smooths heights that were stored in steps of over a tenth of a cell, with a note.
std::shared_ptr<const Elevation> smoothed_if_terraced(std::shared_ptr<const Elevation> elevation,
                                                      const RasterFile& file,
                                                      double metres_per_unit,
                                                      std::vector<std::string>& notes);

}  // namespace switchback
