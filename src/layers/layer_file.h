#pragma once

#include "gis/raster/raster_reader.h"
#include "gis/vector/rasterize.h"
#include "gis/vector/vector_file.h"

namespace switchback {

/// A layer's file, which is either a raster or vectors.
struct LayerFile {
  /// Throws InputError if it is neither, or has nothing inside the DEM.
  LayerFile(const std::string& path, const std::shared_ptr<const Georeference>& dem,
            const std::string& table_crs, std::vector<std::string>& notes,
            const std::string& attribute = {});

  /// Makes a raster block its cells that are not 0; or else those that are 0 or missing.
  void block_where(bool is_nonzero);
  /// The cells that overlap any such cell of the raster.
  [[nodiscard]] Mask blocked_cells(Window window) const;
  /// The cells that come within `clearance_m` of those, or of a shape.
  [[nodiscard]] Mask barrier_cells(Window window, const Metric& metric, double clearance_m) const;

  std::string path;
  std::unique_ptr<RasterReader> raster;
  std::unique_ptr<VectorFile> vectors;
  bool blocks_missing = false;
};

/// The grid that has `fineness` cells along each of the DEM's, and a point on it.
std::shared_ptr<const Georeference> finer_grid(const std::shared_ptr<const Georeference>& dem,
                                               int fineness);
inline GridPoint on_finer_grid(GridPoint point, double fineness) {
  return (point + GridPoint{0.5, 0.5}) * fineness - GridPoint{0.5, 0.5};
}
/// The nearest to `wanted` that is worth reading, and that a grid can have.
int finest_useful(const Georeference& dem, double wanted);

/// Values that tell regions apart. Throws InputError for one so large that a float may not.
std::vector<float> read_codes(const RasterReader& raster, Window window);

bool is_raster(const std::string& path);

/// Their points (dimension 0), lines (1) or polygons (2), whichever are listed.
Shapes parts_of(const Features& features, std::initializer_list<int> dimensions);

}  // namespace switchback
