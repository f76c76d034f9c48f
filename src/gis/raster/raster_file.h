#pragma once

#include <optional>
#include <string>

#include "gis/gdal_support.h"
#include "gis/placement.h"
#include "gis/raster/declared_systems.h"

namespace switchback {

/// Marks the rasters that we write, so that one left in a folder of tiles is not read as heights.
inline constexpr const char* result_tag = "SWITCHBACK_RESULT";

/// What a raster file says about itself and one of its bands.
struct RasterFile {
  std::string path;
  std::string driver;
  GridSize size;
  GridSize block;
  std::optional<GeoTransform> transform;
  Crs crs;
  int band = 1;
  int bands = 0;
  int data_bands = 0;  ///< Without any alpha band.
  bool is_color = false;
  GDALDataType type = GDT_Unknown;
  /// GDAL before 3.7 reads these as unsigned.
  bool has_signed_bytes = false;
  bool has_palette = false;
  bool is_result = false;
  std::string unit;
  double scale = 1;
  double offset = 0;
  /// The values grow downward, by a netCDF attribute.
  bool is_depth = false;
  /// The ASCII grids that it is, or is made of.
  std::vector<std::string> text_grids;
  /// As for open_dataset().
  std::vector<std::string> siblings;

  /// Throws InputError if the dataset has no band, listing its variables if it has those. `band` is
  /// a number or a description; by default the first. `known` are for a file with none beside it.
  RasterFile(std::string path, GDALDataset& dataset, const std::string& band = {},
             DeclaredSystems* known = nullptr);

  /// Throws InputError if one of `text_grids` is cut short, on which GDAL would never return.
  void require_whole_text() const;
  /// In its own coordinates. Needs a transform.
  [[nodiscard]] Bounds extent() const;
  /// The cell of `grid` on which its first cell lies, if all its cells lie on that grid's.
  [[nodiscard]] std::optional<Cell> offset_on(const GeoTransform& grid) const;
};

bool is_ascii_grid(const std::string& path);

}  // namespace switchback
