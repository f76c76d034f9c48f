#include "dem/mosaic.h"

namespace switchback {
namespace {

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();

/// Files often use these for nodata without saying so. With a scale, an offset or a small unit they
/// can be heights.
bool is_filler(float value) {
  return static_cast<bool>(static_cast<int>(value == -9999) | static_cast<int>(value <= -32767) |
                           static_cast<int>(value == 32767) | static_cast<int>(value == 65535));
}

void to_metres(std::span<float> values, double scale, double offset) {
  constexpr float absurd = 1e9;
  if (offset == 0 && (scale == 1 || std::abs(scale - 0.3048) < 1e-4)) {
    for (float& value : values) value = is_filler(value) ? no_height : value;
  } else {
    for (float& value : values) value = value == -32768 ? no_height : value;
  }
  for (float& value : values) value = std::abs(value) < absurd ? value : no_height;
  if (scale == 1 && offset == 0) return;
  for (float& value : values) value = static_cast<float>(value * scale + offset);
}

}  // namespace

void Mosaic::add(std::unique_ptr<RasterReader> reader, double metres_per_unit) {
  reader->set_decoding([scale = reader->file().scale * metres_per_unit,
                        offset = reader->file().offset * metres_per_unit](std::span<float> values) {
    to_metres(values, scale, offset);
  });
  parts_.push_back(std::move(reader));
}

GridSize Mosaic::natural_block() const {
  const RasterFile& file = parts_.front()->file();
  return file.driver == "VRT" ? HeightSource::natural_block() : file.block;
}

void Mosaic::read(Window window, float* heights, std::ptrdiff_t stride) const {
  if (parts_.size() == 1) return read_part(parts_.front(), window, heights, stride);
  for (int row = 0; row < window.rows; ++row)
    std::fill_n(heights + row * stride, window.cols, no_height);
  std::vector<float> values;
  for (const Part& part : parts_) {
    const Window shared = window.clipped_to(part->footprint());
    if (shared.empty()) continue;
    values.resize(shared.cells());
    read_part(part, shared, values.data(), shared.cols);
    for (int row = shared.row; row < shared.end_row(); ++row) {
      const float* from = &values[shared.index_of({shared.col, row})];
      float* to = heights + (row - window.row) * stride + (shared.col - window.col);
      for (int col = 0; col < shared.cols; ++col)
        to[col] = std::isnan(from[col]) ? to[col] : from[col];
    }
  }
}

void Mosaic::read_part(const Part& part, Window window, float* heights,
                       std::ptrdiff_t stride) const {
  constexpr std::size_t most_awake = 48;  // Keeps well under the usual limit of 1024 open files.
  part->read(window, heights, stride);
  const std::lock_guard lock(mutex_);
  std::erase(awake_, &part);
  awake_.push_back(&part);
  if (awake_.size() <= most_awake) return;
  awake_.front()->get()->rest();
  awake_.pop_front();
}

}  // namespace switchback
