#pragma once

#include <deque>

#include "gis/raster/raster_reader.h"
#include "switchback/terrain/elevation.h"

namespace switchback {

/// Heights from one or more raster files on one grid.
class Mosaic final : public HeightSource {
 public:
  explicit Mosaic(GridSize size) : size_(size) {}

  /// Later parts lie over earlier ones.
  void add(std::unique_ptr<RasterReader> reader, double metres_per_unit);

  [[nodiscard]] GridSize size() const override { return size_; }
  [[nodiscard]] GridSize natural_block() const override;
  void read(Window window, float* heights, std::ptrdiff_t stride) const override;

 private:
  using Part = std::unique_ptr<RasterReader>;
  void read_part(const Part& part, Window window, float* heights, std::ptrdiff_t stride) const;

  GridSize size_;
  std::vector<Part> parts_;
  mutable std::mutex mutex_;
  /// The parts that may have files open, oldest first.
  mutable std::deque<const Part*> awake_;
};

}  // namespace switchback
