#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "switchback/base/error.h"
#include "switchback/gis/georeference.h"
#include "switchback/terrain/terrain.h"

namespace switchback {

struct HeightUnit {
  std::string name = "metres";
  double metres = 1;  ///< Negative for depths.
  /// True if neither the file nor the user named a unit.
  bool is_assumed = false;

  /// Reads "m", "ft", "us-ft" and the names that files use. Unset if it is none of them.
  static std::optional<HeightUnit> named(std::string_view text);
};

/// Supplies or corrects what the files declare.
struct DemOptions {
  /// An EPSG code, WKT or PROJ string; "local" for plain metres; empty for the file's own.
  std::string crs{};
  std::optional<HeightUnit> height_unit{};
  /// Keeps the terraces of heights that were stored in coarse steps.
  bool raw_heights = false;
  /// Metres on the ground, for a grid finer or coarser than the files'.
  std::optional<double> cell_size{};
};

/// An opened elevation model. No heights are read until a search needs them.
struct Dem {
  /// With the default rules.
  Terrain terrain;
  std::shared_ptr<const Georeference> georeference;
  HeightUnit height_unit{};
  /// True for a Moving AI .map.
  bool is_board = false;
  /// What the user should know about how the files were read.
  std::vector<std::string> notes{};
};

/// Opens rasters, folders or zip files of them, or URLs as one mosaic; or one Moving AI .map. Where
/// files overlap, the last one that has a height wins. "file.tif:2" names a band. Throws
/// InputError, naming the file.
Dem open_dem(const std::vector<std::string>& paths, const DemOptions& options = {});

/// The grid of any raster, with no heights, for one that holds the whole cost.
Dem open_level_dem(const std::string& raster, const DemOptions& options = {});

/// Every file on disk that these paths stand for, sidecars and VRT sources included.
std::vector<std::string> files_behind(const std::vector<std::string>& paths);

}  // namespace switchback
