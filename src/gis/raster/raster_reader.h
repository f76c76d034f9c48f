#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "gis/raster/resampler.h"

namespace switchback {

/// Reads a raster on the DEM's grid, resampling it if it is on another. Safe to share between
/// threads: each read has a GDAL handle to itself.
class RasterReader {
 public:
  /// `file.crs` is null if the file is in the DEM's coordinates. `opened` is a handle to reuse.
  RasterReader(RasterFile file, std::shared_ptr<const Georeference> dem, Resampling resampling,
               Dataset opened = nullptr);
  ~RasterReader();

  /// Opens a layer over the DEM. Throws InputError if it cannot be placed, or misses the DEM.
  static std::unique_ptr<RasterReader> for_layer(const std::string& path, Dataset opened,
                                                 const std::shared_ptr<const Georeference>& dem,
                                                 Resampling resampling,
                                                 const std::string& band = {});

  /// It applies before any resampling. Call this before any read.
  void set_decoding(Decoding decoding) { decoding_ = std::move(decoding); }

  [[nodiscard]] const RasterFile& file() const { return file_; }
  /// The cells of the DEM that it may have values for.
  [[nodiscard]] Window footprint() const { return readable_.clipped_to(dem_->size().window()); }
  [[nodiscard]] bool is_resampled() const { return !offset_; }
  /// How many of its cells span one of the DEM's.
  [[nodiscard]] double fineness() const { return fineness_; }

  /// Values as stored or decoded; NaN where the file has none. Throws InputError if
  /// any part cannot be decoded.
  void read(Window window, CellBuffer out) const;
  [[nodiscard]] std::vector<float> read(Window window) const;

  /// Closes the handles that are not in use.
  void rest() const;

 private:
  struct Handle;

  [[nodiscard]] std::unique_ptr<Handle> take_handle() const;
  void give_back(std::unique_ptr<Handle> handle) const;

  RasterFile file_;
  std::shared_ptr<const Georeference> dem_;
  Resampling resampling_;
  Decoding decoding_;
  std::optional<Cell> offset_;
  /// It runs on past the DEM, since a barrier there still has its clearance.
  Window readable_;
  double fineness_ = 1;
  /// Held through each read, for formats that must be read from the start to reach a cell.
  mutable std::mutex one_at_a_time_;
  mutable std::mutex checking_;
  mutable bool is_checked_ = false;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Handle>> idle_;
};

/// The cells of the DEM's grid, inside it or not, that a file's extent covers.
Window footprint_of(const RasterFile& file, const Georeference& dem);

}  // namespace switchback
