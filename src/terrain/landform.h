#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "switchback/terrain/elevation.h"

namespace switchback {

/// Metres of rise per cell.
struct Gradient {
  float by_col = 0;
  float by_row = 0;
};

/// Horn's weighting of three parallel differences, each a rise per cell.
inline float horn_mean(float before, float middle, float after) {
  return (before + 2 * middle + after) * 0.25F;
}

/// Horn's gradient at `*height`, whose rows are `stride` floats apart. NaN if a neighbour is.
inline Gradient full_gradient(const float* height, std::ptrdiff_t stride) {
  const auto along = [height](std::ptrdiff_t step, std::ptrdiff_t side) {
    return 0.5F * horn_mean(height[step - side] - height[-step - side],
                            height[step] - height[-step],
                            height[step + side] - height[-step + side]);
  };
  return {along(1, stride), along(stride, 1)};
}

/// As full_gradient, but one-sided where a neighbour has no height.
Gradient gradient_at(const float* height, std::ptrdiff_t stride);

/// Non-zero for each cell of the window that lies in a 5 x 5 block of one height.
std::vector<std::uint8_t> find_level_cells(const Elevation& elevation, Window window);

/// The same for blocks that are all at or below 0 m.
std::vector<std::uint8_t> find_low_cells(const Elevation& elevation, Window window);

}  // namespace switchback
