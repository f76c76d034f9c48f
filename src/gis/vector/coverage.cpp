// Each piece of an edge adds the area between itself and the right side of the window, signed by
// its direction. Summing along a row then leaves the area inside.

#include "gis/vector/coverage.h"

#include <ogr_geometry.h>
#include <bit>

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

/// Shares under `rounding` become 0.
void sum_rows(Coverage& coverage, double rounding) {
  double sum = 0;
  for_each_cell(coverage.window, [&](Cell cell) {
    double& share = coverage.shares[coverage.window.index_of(cell)];
    sum = share + (cell.col == coverage.window.col ? 0 : sum);
    share = std::abs(sum) < rounding ? 0 : std::min(std::abs(sum), 1.0);
  });
}

/// For the cells of `within` that the polygon's bounds meet.
Coverage covered_by(const OGRPolygon& polygon, Window within) {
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
  sum_rows(coverage, 1e-7);
  return coverage;
}

/// Where a polygon's rings cross each row of spots in a window.
class Scanlines {
 public:
  Scanlines(const OGRPolygon& polygon, Window window)
      : first_(window.row), crossings_(std::size_t{side} * window.rows) {
    const auto line_at = [&](double row) {
      return std::clamp<double>(std::ceil((row - first_ + 0.5) * side - 0.5), 0,
                                window.rows * side);
    };
    for (const OGRLinearRing* ring : polygon) {
      for (int i = 1; i < ring->getNumPoints(); ++i) {
        const GridPoint a{ring->getX(i - 1), ring->getY(i - 1)};
        const GridPoint b{ring->getX(i), ring->getY(i)};
        const int end = static_cast<int>(line_at(std::max(a.row, b.row)));
        for (int line = static_cast<int>(line_at(std::min(a.row, b.row))); line < end; ++line) {
          const double row = first_ - 0.5 + (line + 0.5) / side;
          crossings_[line].push_back(a.col + (b.col - a.col) * (row - a.row) / (b.row - a.row));
        }
      }
    }
    for (std::vector<double>& line : crossings_) std::ranges::sort(line);
  }

  [[nodiscard]] Patchwork::Spots inside(Cell cell) const {
    Patchwork::Spots spots{};
    for (int i = 0; i < side; ++i) {
      const std::vector<double>& line = crossings_[(cell.row - first_) * side + i];
      auto next = std::ranges::lower_bound(line, cell.col - 0.5);
      spots[i] = (next - line.begin()) % 2 == 0 ? 0 : ~0U;
      for (; next != line.end() && *next < cell.col + 0.5; ++next)
        spots[i] ^=
            static_cast<std::uint32_t>(~0ULL << std::lround((*next - cell.col + 0.5) * side));
    }
    return spots;
  }

 private:
  static constexpr int side = 32;
  int first_;
  std::vector<std::vector<double>> crossings_;
};

}  // namespace

Coverage coverage_of(std::span<const GridPoint> ring, Window within) {
  Window window;
  for (const GridPoint corner : ring) window = window.joined_with(window_of(cell_at(corner)));
  window = window.clipped_to(within);
  if (window.empty()) return {};
  Coverage coverage{window, std::vector<double>(window.cells())};
  const GridPoint origin{window.col - 0.5, window.row - 0.5};
  for (std::size_t i = 0; i < ring.size(); ++i)
    add_edge(coverage, ring[i] - origin, ring[(i + 1) % ring.size()] - origin, 1);
  sum_rows(coverage, 1e-13);
  return coverage;
}

Coverage Patchwork::lay(const OGRPolygon& polygon) {
  Coverage coverage = covered_by(polygon, window_);
  if (coverage.window.empty()) return coverage;
  const Scanlines scanlines(polygon, coverage.window);
  for_each_cell(coverage.window, [&](Cell cell) {
    double& share = coverage.shares[coverage.window.index_of(cell)];
    double& left = uncovered_[window_.index_of(cell)];
    if (share > 0 && share < 1 - 1e-7 && left > 0) {
      const Spots own = scanlines.inside(cell);
      Spots& taken = taken_[cell];
      int all = 0;
      int hidden = 0;
      for (std::size_t i = 0; i < own.size(); ++i) {
        all += std::popcount(own[i]);
        hidden += std::popcount(own[i] & taken[i]);
        taken[i] |= own[i];
      }
      share -= share * hidden / std::max(all, 1);
    }
    share = std::min(share, left);
    left -= share;
  });
  return coverage;
}

}  // namespace switchback
