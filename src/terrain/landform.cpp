#include "terrain/landform.h"

#include <array>

namespace switchback {
namespace {

/// The rise per cell along one line of three cells, from whichever of them have a height.
float line_rise(const float* middle, std::ptrdiff_t step) {
  const float across = 0.5F * (middle[step] - middle[-step]);
  if (!std::isnan(across)) return across;
  const float ahead = middle[step] - middle[0];
  return std::isnan(ahead) ? middle[0] - middle[-step] : ahead;
}

float one_sided_rise(const float* height, std::ptrdiff_t step, std::ptrdiff_t side) {
  std::array<float, 3> rises{line_rise(height - side, step), line_rise(height, step),
                             line_rise(height + side, step)};
  std::array<float, 3> known{};
  for (std::size_t i = 0; i < rises.size(); ++i) {
    known[i] = std::isnan(rises[i]) ? 0 : 1;
    if (known[i] == 0) rises[i] = 0;
  }
  const float weight = horn_mean(known[0], known[1], known[2]);
  return weight > 0 ? horn_mean(rises[0], rises[1], rises[2]) / weight : 0;
}

/// Five cells of the file.
int block_side_of(const Elevation& elevation) {
  return std::max(1, static_cast<int>(5 / elevation.source().coarseness()));
}

/// `heights` reach a block's width beyond the window.
std::vector<std::uint8_t> find_even_blocks(const std::vector<float>& heights, Window window,
                                           int block_side) {
  const Window wide = window.grown(block_side - 1);
  std::vector<std::uint8_t> level(window.cells());
  // Per column, the number of rows up to this one that end in `block_side` cells of the same
  // height.
  std::vector<int> level_rows(wide.cols);
  for (int row = wide.row; row < wide.end_row(); ++row) {
    const float* line = &heights[wide.index_of({wide.col, row})];
    int marked_to = wide.col;
    for (int x = 1, run = 1; x < wide.cols; ++x) {
      run = line[x] == line[x - 1] ? run + 1 : 1;
      const bool continues = level_rows[x] > 0 && line[x] == line[x - wide.cols];
      level_rows[x] = run < block_side ? 0 : (continues ? level_rows[x] : 0) + 1;
      if (level_rows[x] < block_side) continue;
      const int end = wide.col + x + 1;
      const int first = std::max(end - block_side, marked_to);
      for_each_cell(Window{first, row - block_side + 1, end - first, block_side}.clipped_to(window),
                    [&](Cell cell) { level[window.index_of(cell)] = 1; });
      marked_to = end;
    }
  }
  return level;
}

}  // namespace

Gradient gradient_at(const float* height, std::ptrdiff_t stride) {
  const Gradient full = full_gradient(height, stride);
  if (!std::isnan(full.by_col + full.by_row)) return full;
  return {one_sided_rise(height, 1, stride), one_sided_rise(height, stride, 1)};
}

std::vector<std::uint8_t> find_level_cells(const Elevation& elevation, Window window) {
  const int block_side = std::max(2, block_side_of(elevation));
  return find_even_blocks(elevation.read(window.grown(block_side - 1)), window, block_side);
}

std::vector<std::uint8_t> find_low_cells(const Elevation& elevation, Window window) {
  const int block_side = block_side_of(elevation);
  std::vector<float> heights = elevation.read(window.grown(block_side - 1));
  for (float& height : heights) height = height <= 0 ? 0 : std::numeric_limits<float>::quiet_NaN();
  if (block_side > 1) return find_even_blocks(heights, window, block_side);
  std::vector<std::uint8_t> low(heights.size());
  std::ranges::transform(heights, low.begin(), [](float height) { return height == 0; });
  return low;
}

}  // namespace switchback
