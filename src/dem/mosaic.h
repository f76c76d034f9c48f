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
  /// `metres_per_unit` is negative for depths. With `must_fit_earth`, reading a height that Earth
  /// does not have throws InputError.
  void add(std::unique_ptr<RasterReader> reader, double metres_per_unit, bool must_fit_earth);
  /// Throws InputError, naming both, if two parts give grossly different heights for the same
  /// ground.
  void require_agreement() const;

  [[nodiscard]] GridSize size() const override { return size_; }
  [[nodiscard]] GridSize natural_block() const override;
  void read(Window window, float* heights, std::ptrdiff_t stride) const override;

 private:
  using Part = std::unique_ptr<RasterReader>;
  void read_part(const Part& part, Window window, CellBuffer out) const;
  void require_agreement(const Part& first, const Part& second) const;

  GridSize size_;
  std::vector<Part> parts_;
  mutable std::mutex mutex_;
  /// The parts that may have files open, oldest first.
  mutable std::deque<const Part*> awake_;
};

}  // namespace switchback
