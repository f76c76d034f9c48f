#pragma once

#include <cstdint>

#include "gis/raster/stored_cells.h"

namespace switchback {

/// How the cells of a raster on another grid make one cell of the DEM.
enum class Resampling : std::uint8_t {
  /// The value under its centre.
  nearest,
  /// Of the cells that have a value: their mean by area where the file is finer, else bilinear.
  heights,
  /// Of all that it overlaps: the least if that is 0 or below; else infinity, or else NaN, if any
  /// is; else their mean by area, or the nearest where the file is no finer than the DEM.
  factors,
};

/// Where a read puts a window, with rows `stride` floats apart.
struct CellBuffer {
  float* values = nullptr;
  std::ptrdiff_t stride = 0;
  /// Null, or laid out alike. For heights: the share of each cell's ground that is not missing.
  float* known = nullptr;

  [[nodiscard]] CellBuffer from(Cell offset) const {
    const std::ptrdiff_t skipped = offset.row * stride + offset.col;
    return {values + skipped, stride, known == nullptr ? nullptr : known + skipped};
  }
};

/// Carries a file's cells onto the DEM's grid. GDAL's warper has no way to let one blocked or
/// missing cell decide, and its versions differ over masks. Use it from one thread at a time.
class Resampler {
 public:
  using Read = std::function<void(Window, float* values, std::ptrdiff_t stride)>;

  /// `crs` is null if the file is in the DEM's coordinates.
  Resampler(GridSize size, const GeoTransform& transform, const Crs& crs,
            std::shared_ptr<const Georeference> dem, Resampling resampling);

  void fill(Window window, const Read& read, CellBuffer out);

 private:
  struct Quad;

  /// The file's cells under some points of the DEM's grid.
  void to_file(std::span<GridPoint> points) const;
  void fill_quad(Window window, const Quad& quad, const Read& read, CellBuffer out);

  std::shared_ptr<const Georeference> dem_;
  std::unique_ptr<const Georeference> own_;
  Transformation to_own_;
  Resampling resampling_;
  std::vector<float> cells_;
};

}  // namespace switchback
