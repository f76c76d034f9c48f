#pragma once

#include <functional>
#include <limits>
#include <span>

#include "gis/raster/raster_file.h"

class GDALRasterBand;

namespace switchback {

inline constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

/// What a raster's numbers stand for.
struct Decoding {
  /// Changes each run of stored values, in which NaN is missing.
  std::function<void(std::span<float>)> apply{};
  /// Files often use -9999, 32767, 65535 or anything from -32767 down for nodata without saying so.
  /// Those are missing too, unless this says that the value means something.
  std::function<bool(float)> is_meant{};
};

/// Reads one band of a file in its own cells. Every raster is read through here, so that each
/// way to mark missing data has the same effect. Use it from one thread at a time.
class StoredCells {
 public:
  StoredCells(const RasterFile& file, Dataset dataset);

  /// The window lies inside the file. Throws InputError if any of it cannot be decoded.
  void read(Window window, const Decoding& decoding, float* values, std::ptrdiff_t stride);

 private:
  void blank_by_value(std::span<float> values, const Decoding& decoding) const;
  void blank_by_mask(GDALRasterBand& mask, Window window, float* values, std::ptrdiff_t stride);

  const RasterFile* file_;
  Dataset dataset_;
  float nodata_;
  /// A mask and any alpha bands. GDAL itself would use only one of them, or the nodata value.
  std::vector<GDALRasterBand*> masks_;
};

}  // namespace switchback
