#pragma once

// Rasters that are only shown. Both throw InputError if the file cannot be placed over the DEM.

#include <functional>
#include <memory>
#include <string>

#include "switchback/gis/georeference.h"
#include "switchback/render/relief.h"

namespace switchback {

/// Fills a picture, leaving it transparent where there is nothing. Safe to call from any thread.
using Imagery = std::function<void(Picture&)>;

/// Any georeferenced picture: grey, colour or with a palette.
Imagery open_imagery(const std::string& path, const std::shared_ptr<const Georeference>& dem);

struct CostRaster {
  std::shared_ptr<const CellValues> values;
  std::string unit;
};

/// A raster that `surface` or `corridor` wrote, or any other of numbers.
CostRaster open_cost_raster(const std::string& path,
                            const std::shared_ptr<const Georeference>& dem);

}  // namespace switchback
