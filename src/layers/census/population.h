#pragma once

#include "base/block_cache.h"
#include "layers/layer_file.h"

namespace switchback {

/// A raster of people, on the DEM's grid. Safe to share between threads.
class Population {
 public:
  Population(const RasterFile& file, const std::shared_ptr<const Georeference>& dem);

  [[nodiscard]] GridSize own_size() const { return own_->size(); }
  /// In the whole file.
  [[nodiscard]] double total() const;
  /// Each of the file's cells gives each of the DEM's its people's share by area.
  [[nodiscard]] std::vector<double> in(Window window) const;

 private:
  /// Of the file's own cells; 0 where it has no value.
  [[nodiscard]] std::vector<float> stored(Window own) const;
  /// A whole block of them. The windows of in() overlap, so it is kept.
  struct Block {
    std::vector<float> people;
    MemoryCharge charge;
  };
  [[nodiscard]] std::vector<float> kept(Window block, Window part) const;
  [[nodiscard]] Window cells_over(Window window) const;
  /// Where the first corners of those cells lie on the DEM, and of one more row and column.
  [[nodiscard]] std::vector<GridPoint> corners_of(Window own) const;

  std::shared_ptr<const Georeference> own_;
  RasterReader reader_;
  Placement placement_;
  /// Corners are projected so many cells apart, and interpolated between.
  int lattice_;
  mutable std::mutex projecting_;
  mutable BlockCache<Cell, const Block, GridHash> blocks_;
};

}  // namespace switchback
