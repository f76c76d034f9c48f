#pragma once

#include <memory>
#include <string>
#include <vector>

#include "switchback/analysis/coverage.h"
#include "switchback/gis/georeference.h"

namespace switchback {

/// Any may be empty.
struct CensusFiles {
  /// A raster of the people in each of its cells. On another grid, they are shared out by area.
  std::string population;
  /// Polygons, or a raster of numbers. A cell is in the last zone that holds its centre.
  std::string zones{};
  /// The attribute that names a zone. By default `name`, or the only text that there is.
  std::string zone_name{};
  /// As for layers.
  std::string table_crs{};
};

/// Throws InputError for a file that cannot be used, or for a negative number of people.
Census open_census(const CensusFiles& files, const std::shared_ptr<const Georeference>& dem,
                   std::vector<std::string>& notes);

}  // namespace switchback
