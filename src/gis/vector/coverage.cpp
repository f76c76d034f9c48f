// Each piece of an edge adds the area between itself and the right side of the window, signed by
// its direction. Summing along a row then leaves the area inside.

#include "gis/vector/coverage.h"

#include <ogr_geometry.h>

namespace switchback {
namespace {

/// Adds a piece that lies in one row and is `height` tall. `x` counts from the row's left border.
void add_piece(double* row, int cols, double from_x, double to_x, double height) {
  const auto [left, right] = std::minmax(from_x, to_x);
  const double width = right - left;
  if (right <= 0) {
    row[0] += height;
    return;
  }
  if (left < 0) row[0] += height * -left / width;
  for (int col = static_cast<int>(std::clamp<double>(left, 0, cols)); col < cols && col <= right;
       ++col) {
    const double low = std::max<double>(left, col);
    const double high = std::min<double>(right, col + 1);
    const double part = width > 0 ? height * (high - low) / width : height;
    const double beyond = (low + high) / 2 - col;
    row[col] += part * (1 - beyond);
    if (col + 1 < cols) row[col + 1] += part * beyond;
  }
}

void add_edge(Coverage& coverage, GridPoint from, GridPoint to, double sign) {
  const Window window = coverage.window;
  if (from.row == to.row) return;
  if (from.row > to.row) return add_edge(coverage, to, from, -sign);
  const auto x_at = [&](double y) {
    return std::lerp(from.col, to.col, (y - from.row) / (to.row - from.row));
  };
  for (int row = static_cast<int>(std::clamp<double>(from.row, 0, window.rows));
       row < window.rows && row < to.row; ++row) {
    const double top = std::max<double>(from.row, row);
    const double bottom = std::min<double>(to.row, row + 1);
    add_piece(&coverage.shares[static_cast<std::size_t>(row) * window.cols], window.cols, x_at(top),
              x_at(bottom), sign * (bottom - top));
  }
}

}  // namespace

Coverage coverage_of(const OGRPolygon& polygon, Window within) {
  OGREnvelope box;
  polygon.getEnvelope(&box);
  const Window window = window_of(cell_at({box.MinX, box.MinY}))
                            .joined_with(window_of(cell_at({box.MaxX, box.MaxY})))
                            .clipped_to(within);
  if (window.empty()) return {};
  Coverage coverage{window, std::vector<double>(window.cells())};
  for (const OGRLinearRing* ring : polygon) {
    const double sign = (ring->isClockwise() != 0) == (ring == polygon.getExteriorRing()) ? 1 : -1;
    const auto corner = [&](int i) {
      return GridPoint{ring->getX(i) - window.col + 0.5, ring->getY(i) - window.row + 0.5};
    };
    for (int i = 1; i < ring->getNumPoints(); ++i)
      add_edge(coverage, corner(i - 1), corner(i), sign);
  }
  double sum = 0;
  for_each_cell(window, [&](Cell cell) {
    double& share = coverage.shares[window.index_of(cell)];
    sum = share + (cell.col == window.col ? 0 : sum);
    share = std::abs(sum) < 1e-7 ? 0 : std::min(std::abs(sum), 1.0);
  });
  return coverage;
}

}  // namespace switchback
