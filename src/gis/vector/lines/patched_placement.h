#pragma once

#include <unordered_map>

#include "gis/placement.h"

namespace switchback {

/// A Placement for millions of points. Within each square of a few kilometres it follows a cubic
/// surface through 16 projected points, if that is right to a ten-millionth of a cell at 5 more;
/// else it projects every point. No answer depends on the points before. Use one per thread.
class PatchedPlacement {
 public:
  explicit PatchedPlacement(const Placement& exact);

  /// As Placement::to_grid().
  [[nodiscard]] Polyline to_grid(const std::vector<double>& x, const std::vector<double>& y);

 private:
  struct Patch {
    /// `across` and `up` run from 0 to 1.
    [[nodiscard]] GridPoint at(double across, double up) const;

    GridPoint origin;
    /// Relative to `origin`, row by row, at thirds of the square.
    std::array<GridPoint, 16> nodes;
  };

  [[nodiscard]] std::optional<Patch> fit(Cell square) const;

  Placement exact_;
  double side_;  ///< In the file's units.
  std::unordered_map<Cell, std::optional<Patch>, GridHash> patches_;
};

}  // namespace switchback
