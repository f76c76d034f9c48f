#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "switchback/terrain/coordinates.h"

class OGRPolygon;

namespace switchback {

/// The share of each cell that a polygon covers, row by row.
struct Coverage {
  Window window;
  std::vector<double> shares;
};

/// For the cells of `within` that the bounds of a ring meet. It need not repeat its first corner.
Coverage coverage_of(std::span<const GridPoint> ring, Window within);

/// Polygons laid on a window, each under those before it. Their x and y are column and row.
class Patchwork {
 public:
  explicit Patchwork(Window window) : window_(window), uncovered_(window.cells(), 1) {}

  /// Returns what shows of the polygon. Areas are exact; an overlap is found to 1/32 of a cell.
  Coverage lay(const OGRPolygon& polygon);
  [[nodiscard]] double uncovered(Cell cell) const { return uncovered_[window_.index_of(cell)]; }

  /// A bit for each of 32 x 32 spots in a cell.
  using Spots = std::array<std::uint32_t, 32>;

 private:
  Window window_;
  std::vector<double> uncovered_;
  /// In the cells that are partly covered.
  std::unordered_map<Cell, Spots, GridHash> taken_;
};

}  // namespace switchback
