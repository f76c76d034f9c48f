#pragma once

#include <map>
#include <string>

#include "gis/gdal_support.h"

class GDALRasterBand;

namespace switchback {

/// What a raster declares of its coordinates and its values.
struct DeclaredSystem {
  DeclaredSystem(GDALDataset& dataset, GDALRasterBand& band);

  Crs crs;
  std::string unit;
};

/// GDAL takes longer to make out a GeoTIFF's system than to read a small tile, so files with the
/// same keys share one answer. Use it, and the systems that it gives, from one thread at a time.
class DeclaredSystems {
 public:
  /// For a dataset with no file beside it that could say otherwise.
  DeclaredSystem of(GDALDataset& dataset, GDALRasterBand& band);

 private:
  std::map<std::string, DeclaredSystem> by_keys_;
};

}  // namespace switchback
