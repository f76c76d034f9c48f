#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "switchback/gis/georeference.h"

namespace switchback {

/// Cells in the caller's memory, and what a raster file would say about them.
struct RasterView {
  const void* first = nullptr;
  /// As GDAL names it: "Float32", "Int16", "Byte".
  std::string type = "Float32";
  GridSize size;
  /// In bytes. They may be negative, but not 0.
  std::ptrdiff_t col_stride = 0;
  std::ptrdiff_t row_stride = 0;
  /// Null, or a byte for each cell, row by row, which is 0 where it has no value.
  const std::uint8_t* known = nullptr;
  std::optional<double> nodata{};
  std::optional<GeoTransform> transform{};
  /// An EPSG code, WKT or PROJ string; or empty.
  std::string crs{};
  std::string unit{};
  double scale = 1;
  double offset = 0;
};

/// Data in memory under a path, which stands wherever the library reads a file. It must outlive
/// every Study that is given the path.
class MemoryFile {
 public:
  /// The start of every such path.
  static constexpr std::string_view folder = "/vsimem/switchback/";

  /// Copies the bytes. The extension of `name` tells their format.
  MemoryFile(std::string_view name, std::string_view bytes);
  /// Copies nothing, so the cells must stay as they are. Throws InputError if it is no raster.
  MemoryFile(std::string_view name, const RasterView& raster);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace switchback
