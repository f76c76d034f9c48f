#include "io/mosaic.h"

namespace switchback {
namespace {

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();

/// Files often use these for nodata without saying so. With a scale, an offset or a small unit they
/// can be heights.
bool is_filler(float value) {
  return static_cast<bool>(static_cast<int>(value == -9999) | static_cast<int>(value <= -32767) |
                           static_cast<int>(value == 32767) | static_cast<int>(value == 65535));
}

void convert_row(float* values, int count, const RasterFile& file, double metres_per_unit) {
  constexpr float absurd = 1e9;
  if (file.scale == 1 && file.offset == 0 && metres_per_unit > 0.3) {
    for (int i = 0; i < count; ++i) values[i] = is_filler(values[i]) ? no_height : values[i];
  } else {
    for (int i = 0; i < count; ++i) values[i] = values[i] == -32768 ? no_height : values[i];
  }
  for (int i = 0; i < count; ++i) values[i] = std::abs(values[i]) < absurd ? values[i] : no_height;
  if (file.scale == 1 && file.offset == 0 && metres_per_unit == 1) return;
  for (int i = 0; i < count; ++i) {
    values[i] = static_cast<float>((values[i] * file.scale + file.offset) * metres_per_unit);
  }
}

}  // namespace

void Mosaic::add(std::unique_ptr<RasterReader> reader, double metres_per_unit) {
  parts_.push_back({std::move(reader), metres_per_unit});
}

GridSize Mosaic::natural_block() const {
  const RasterFile& file = parts_.front().reader->file();
  return file.driver == "VRT" ? HeightSource::natural_block() : file.block;
}

void Mosaic::read(Window window, float* heights, std::ptrdiff_t stride) const {
  if (parts_.size() == 1) return read_part(parts_.front(), window, heights, stride);
  for (int row = 0; row < window.rows; ++row)
    std::fill_n(heights + row * stride, window.cols, no_height);
  std::vector<float> values;
  for (const Part& part : parts_) {
    const Window shared = window.clipped_to(part.reader->footprint());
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
  part.reader->read(window, heights, stride);
  for (int row = 0; row < window.rows; ++row) {
    convert_row(heights + row * stride, window.cols, part.reader->file(), part.metres_per_unit);
  }
  const std::lock_guard lock(mutex_);
  std::erase(awake_, &part);
  awake_.push_back(&part);
  if (awake_.size() <= most_awake) return;
  awake_.front()->reader->rest();
  awake_.pop_front();
}

}  // namespace switchback
