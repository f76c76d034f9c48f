#include "gis/raster/stored_cells.h"

#include <gdal_priv.h>

namespace switchback {
namespace {

/// With no branch, so that a loop over it vectorises.
int is_filler(float value) {
  return static_cast<int>(value == -9999) | static_cast<int>(value <= -32767) |
         static_cast<int>(value == 32767) | static_cast<int>(value == 65535) |
         static_cast<int>(value >= 1e30F);
}

}  // namespace

StoredCells::StoredCells(const RasterFile& file, Dataset dataset)
    : file_(&file), dataset_(std::move(dataset)), nodata_(no_value) {
  const GdalErrors ignored;
  GDALRasterBand& band = *dataset_->GetRasterBand(file_->band);
  int has_nodata = FALSE;
  const double declared = band.GetNoDataValue(&has_nodata);
  constexpr double largest = std::numeric_limits<float>::max();
  if (has_nodata != FALSE) nodata_ = static_cast<float>(std::clamp(declared, -largest, largest));
  if (file.has_signed_bytes && nodata_ > 127) nodata_ -= 256;
  const int flags = band.GetMaskFlags();
  if (flags != GMF_NODATA && (flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0)
    masks_.push_back(band.GetMaskBand());
  for (GDALRasterBand* other : dataset_->GetBands()) {
    if (other != &band && other->GetColorInterpretation() == GCI_AlphaBand) masks_.push_back(other);
  }
}

void StoredCells::read(Window window, const Decoding& decoding, float* values,
                       std::ptrdiff_t stride) {
  const GdalErrors errors;
  const GridSize block = file_->block;
  GDALRasterBand& band = *dataset_->GetRasterBand(file_->band);
  const bool is_one_block = window.col % block.cols == 0 && window.row % block.rows == 0 &&
                            window.cols == block.cols && window.rows == block.rows;
  if (is_one_block && stride == window.cols && file_->driver == "GTiff" &&
      file_->type == GDT_Float32) {
    errors.check_read(file_->path,
                      band.ReadBlock(window.col / block.cols, window.row / block.rows, values));
  } else {
    errors.check_read(file_->path,
                      band.RasterIO(GF_Read, window.col, window.row, window.cols, window.rows,
                                    values, window.cols, window.rows, GDT_Float32, 0,
                                    stride * GSpacing{sizeof(float)}, nullptr));
  }
  for (GDALRasterBand* mask : masks_) blank_by_mask(*mask, window, values, stride);
  for (int row = 0; row < window.rows; ++row) {
    const std::span line(values + row * stride, static_cast<std::size_t>(window.cols));
    blank_by_value(line, decoding);
    if (decoding.apply) decoding.apply(line);
  }
  // The caller keeps what it read, so GDAL need not keep blocks that were read whole.
  if (window.cols >= block.cols && window.rows >= 4 * block.rows) band.FlushCache(false);
}

void StoredCells::blank_by_value(std::span<float> values, const Decoding& decoding) const {
  if (file_->has_signed_bytes) {
    for (float& value : values) value = value > 127 ? value - 256 : value;
  }
  int fillers = 0;
  for (float& value : values) {
    value = value == nodata_ ? no_value : value;
    fillers += is_filler(value);
  }
  if (fillers == 0) return;
  float asked = 0;
  bool is_meant = false;
  for (float& value : values) {
    if (is_filler(value) == 0) continue;
    if (value != asked) is_meant = decoding.is_meant && decoding.is_meant(asked = value);
    if (!is_meant) value = no_value;
  }
}

void StoredCells::blank_by_mask(GDALRasterBand& mask, Window window, float* values,
                                std::ptrdiff_t stride) {
  const GdalErrors errors;
  std::vector<std::uint8_t> shown(window.cells());
  errors.check_read(file_->path,
                    mask.RasterIO(GF_Read, window.col, window.row, window.cols, window.rows,
                                  shown.data(), window.cols, window.rows, GDT_Byte, 0, 0, nullptr));
  for_each_cell(window, [&](Cell cell) {
    if (shown[window.index_of(cell)] == 0)
      values[(cell.row - window.row) * stride + (cell.col - window.col)] = no_value;
  });
}

}  // namespace switchback
