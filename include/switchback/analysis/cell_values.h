#pragma once

#include <span>
#include <vector>

#include "switchback/terrain/coordinates.h"

namespace switchback {

/// A result with a number for each cell, read a window at a time. Safe to read from several
/// threads.
class CellValues {
 public:
  virtual ~CellValues() = default;

  /// No cell outside it has a value.
  [[nodiscard]] virtual Window extent() const = 0;
  /// The same in parts that do not touch, which may be far smaller.
  [[nodiscard]] virtual std::vector<Window> islands() const { return {extent()}; }
  /// Fills `values` row by row, with NaN where there is none. The window may lie anywhere.
  virtual void read(Window window, std::span<float> values) const = 0;
  /// True if a cell outside the extent is 0, and no cell is NaN.
  [[nodiscard]] virtual bool is_count() const { return false; }

  [[nodiscard]] float at(Cell cell) const {
    float value = 0;
    read(window_of(cell), {&value, 1});
    return value;
  }
};

/// As CellValues::read(), on all threads.
void read_in_parallel(const CellValues& values, Window window, std::span<float> cells);

}  // namespace switchback
