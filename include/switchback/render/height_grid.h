#pragma once

#include <utility>
#include <vector>

#include "switchback/base/control.h"
#include "switchback/terrain/elevation.h"

namespace switchback {

struct HeightRange {
  double lowest = infinity;
  double highest = -infinity;

  void add(float height) {
    if (height < lowest) lowest = height;
    if (height > highest) highest = height;
  }
  [[nodiscard]] bool empty() const { return lowest > highest; }
};

/// The samples of `step` x `step` cells that cover a window of cells. `step` is a power of two.
Window samples_covering(Window cells, int step);

/// Heights for display, each the mean of `step` x `step` cells; NaN where most have none.
struct HeightGrid {
  Window samples;
  int step = 1;
  std::vector<float> heights;

  /// Reads the samples that cover `cells`, in parallel. `step` is a power of two.
  static HeightGrid read(const Elevation& elevation, Window cells, int step,
                         const Control& control = {});
  /// The same ground with twice the step.
  [[nodiscard]] HeightGrid halved() const;
  /// The samples that cover `cells`.
  [[nodiscard]] HeightGrid cut(Window cells) const;

  [[nodiscard]] float sample(Cell index) const {
    return samples.contains(index) ? heights[samples.index_of(index)]
                                   : std::numeric_limits<float>::quiet_NaN();
  }
  /// A position in samples, with their centres at whole numbers.
  [[nodiscard]] GridPoint to_samples(GridPoint point) const {
    return (point + GridPoint{0.5, 0.5}) * (1.0 / step) - GridPoint{0.5, 0.5};
  }
  /// Bilinear over the samples that have a height; NaN if none of the four has.
  [[nodiscard]] float at(GridPoint point) const;
  [[nodiscard]] HeightRange range() const;
};

}  // namespace switchback
