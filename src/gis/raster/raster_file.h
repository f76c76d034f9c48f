#pragma once

#include <optional>
#include <string>

#include "gis/gdal_support.h"
#include "gis/placement.h"

namespace switchback {

/// Marks the rasters that we write, so that one left in a folder of tiles is not read as heights.
inline constexpr const char* result_tag = "SWITCHBACK_RESULT";

/// What a raster file says about itself and its first band.
struct RasterFile {
  std::string path;
  std::string driver;
  GridSize size;
  GridSize block;
  std::optional<GeoTransform> transform;
  Crs crs;
  int bands = 0;
  GDALDataType type = GDT_Unknown;
  bool has_palette = false;
  bool is_result = false;
  std::string unit;
  double scale = 1;
  double offset = 0;

  /// Throws InputError if the dataset has no band, listing its variables if it has those.
  RasterFile(std::string path, GDALDataset& dataset);

  /// In its own coordinates. Needs a transform.
  [[nodiscard]] Bounds extent() const;
  /// The cell of `grid` on which its first cell lies, if all its cells lie on that grid's.
  [[nodiscard]] std::optional<Cell> offset_on(const GeoTransform& grid) const;
};

}  // namespace switchback
