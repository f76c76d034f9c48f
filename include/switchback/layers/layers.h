#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "switchback/gis/georeference.h"
#include "switchback/terrain/layer.h"

namespace switchback {

/// A file of cost multipliers or of classes.
struct FrictionFile {
  std::string path;
  /// A class table, for the raster's values or the attribute's.
  std::string classes{};
  /// For a vector file: one factor, or the name of an attribute; with classes, by default "class".
  std::string factor{};
  /// Set for a raster of costs: what turns its numbers into costs for a metre. Zero is a cost, and
  /// anything below blocks.
  std::optional<double> cost_scale{};
  /// That holds for cells the size of the DEM's, and the raster's numbers are for its own.
  bool is_per_cell = false;
};

/// Paths are rasters or vector files in any CRS. "file.gpkg:name" picks a layer, and
/// "file.gpkg|subset=SQL" some features.
struct LayerFiles {
  /// Shapes, or a raster's non-zero cells, that are blocked.
  std::vector<std::string> avoid{};
  double clearance_m = 0;
  /// Ground outside any of these is blocked.
  std::vector<std::string> within{};
  /// Multipliers multiply; speeds replace those before them; costs are added.
  std::vector<FrictionFile> friction{};
  /// Lines to follow, with any factors or speeds. Other ground costs `off_trail` times as much.
  std::vector<FrictionFile> trails{};
  double off_trail = 5.0 / 3;
  /// Those of the paths above whose closed areas a trail may pass through.
  std::vector<std::string> opened_by_trails{};
  /// The system of those files that are tables, as for a PlaceReader.
  std::string table_crs{};
  bool stay_on_trails = false;
  /// A raster of costs takes the place of the model's, which must be CostModel::level().
  bool cost_is_whole = false;
  /// The friction only steers.
  bool is_penalty = false;
  /// Then it is 1 where the ground's classes have speeds.
  bool off_trail_is_default = false;

  [[nodiscard]] bool covers_ground() const {
    return !avoid.empty() || !within.empty() || !friction.empty();
  }
  [[nodiscard]] bool has_trails() const { return !trails.empty(); }
  [[nodiscard]] bool empty() const { return !covers_ground() && !has_trails(); }
};

/// Opens the files as one layer, which reads them block by block. Throws InputError if a file
/// cannot be placed or misses the DEM; a bad value is an error when a search reaches it. Adds to
/// `notes` what the user should know.
std::shared_ptr<const Layer> open_layers(const LayerFiles& files,
                                         const std::shared_ptr<const Georeference>& dem,
                                         std::vector<std::string>& notes);

}  // namespace switchback
