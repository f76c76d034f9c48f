#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace switchback {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A raster cell, or the offset between two.
struct Cell {
  int col = 0;
  int row = 0;

  friend bool operator==(Cell, Cell) = default;
  friend Cell operator+(Cell a, Cell b) { return {a.col + b.col, a.row + b.row}; }
  friend Cell operator-(Cell a, Cell b) { return {a.col - b.col, a.row - b.row}; }
};

/// A position or offset on the raster, in cells. Cell centres are at whole numbers.
struct GridPoint {
  double col = 0;
  double row = 0;

  friend bool operator==(GridPoint, GridPoint) = default;
  friend GridPoint operator+(GridPoint a, GridPoint b) { return {a.col + b.col, a.row + b.row}; }
  friend GridPoint operator-(GridPoint a, GridPoint b) { return {a.col - b.col, a.row - b.row}; }
  friend GridPoint operator*(GridPoint a, double k) { return {a.col * k, a.row * k}; }
};

/// Straight legs between points.
using Polyline = std::vector<GridPoint>;

/// A position in the DEM's own coordinate system, easting first.
struct MapPoint {
  double x = 0;
  double y = 0;
};

/// WGS 84 degrees.
struct LonLat {
  double lon = 0;
  double lat = 0;
};

inline int floor_to_int(double value) {
  const int truncated = static_cast<int>(value);
  return truncated - static_cast<int>(value < truncated);
}

inline GridPoint centre_of(Cell cell) {
  return {static_cast<double>(cell.col), static_cast<double>(cell.row)};
}

inline Cell cell_at(GridPoint point) {
  return {floor_to_int(point.col + 0.5), floor_to_int(point.row + 0.5)};
}

/// Length in cells, not on the ground.
inline double grid_length(GridPoint offset) {
  return std::sqrt(offset.col * offset.col + offset.row * offset.row);
}

/// A rectangle of cells. Arrays that cover one are stored row by row.
struct Window {
  int col = 0;
  int row = 0;
  int cols = 0;
  int rows = 0;

  [[nodiscard]] int end_col() const { return col + cols; }
  [[nodiscard]] int end_row() const { return row + rows; }
  [[nodiscard]] bool empty() const { return cols <= 0 || rows <= 0; }
  [[nodiscard]] std::size_t cells() const {
    return empty() ? 0 : static_cast<std::size_t>(cols) * static_cast<std::size_t>(rows);
  }
  [[nodiscard]] bool contains(Cell cell) const {
    return cell.col >= col && cell.col < end_col() && cell.row >= row && cell.row < end_row();
  }
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.row - row) * static_cast<std::size_t>(cols) +
           static_cast<std::size_t>(cell.col - col);
  }
  [[nodiscard]] Window grown(int margin) const {
    return {col - margin, row - margin, cols + 2 * margin, rows + 2 * margin};
  }
  [[nodiscard]] Window clipped_to(Window other) const {
    const int left = std::max(col, other.col);
    const int top = std::max(row, other.row);
    return {left, top, std::min(end_col(), other.end_col()) - left,
            std::min(end_row(), other.end_row()) - top};
  }
  /// The smallest window that holds both.
  [[nodiscard]] Window joined_with(Window other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    const int left = std::min(col, other.col);
    const int top = std::min(row, other.row);
    return {left, top, std::max(end_col(), other.end_col()) - left,
            std::max(end_row(), other.end_row()) - top};
  }
  friend bool operator==(Window, Window) = default;
};

inline Window window_of(Cell cell) { return {cell.col, cell.row, 1, 1}; }

template <class Visit>
void for_each_cell(Window window, Visit&& visit) {
  for (int row = window.row; row < window.end_row(); ++row) {
    for (int col = window.col; col < window.end_col(); ++col) visit(Cell{col, row});
  }
}

struct GridSize {
  int cols = 0;
  int rows = 0;

  [[nodiscard]] Window window() const { return {0, 0, cols, rows}; }
  [[nodiscard]] std::int64_t cells() const { return std::int64_t{cols} * rows; }
  [[nodiscard]] GridPoint centre() const { return {(cols - 1) / 2.0, (rows - 1) / 2.0}; }
  [[nodiscard]] bool contains(Cell cell) const { return window().contains(cell); }
  [[nodiscard]] bool contains(GridPoint point) const {
    return point.col >= -0.5 && point.col < cols - 0.5 && point.row >= -0.5 &&
           point.row < rows - 0.5;
  }
};

/// Terrain and search state are held in square tiles of this many cells a side.
inline constexpr int tile_bits = 5;
inline constexpr int tile_side = 1 << tile_bits;
inline constexpr int tile_cells = tile_side * tile_side;

struct TileIndex {
  int col = 0;
  int row = 0;

  [[nodiscard]] Cell origin() const { return {col * tile_side, row * tile_side}; }
  [[nodiscard]] Window window() const {
    return {col * tile_side, row * tile_side, tile_side, tile_side};
  }
  friend bool operator==(TileIndex, TileIndex) = default;
};

inline TileIndex tile_of(Cell cell) { return {cell.col >> tile_bits, cell.row >> tile_bits}; }
inline int col_in_tile(Cell cell) { return cell.col & (tile_side - 1); }
inline int row_in_tile(Cell cell) { return cell.row & (tile_side - 1); }
inline int index_in_tile(Cell cell) { return row_in_tile(cell) * tile_side + col_in_tile(cell); }

/// Visits the tiles that overlap a window.
template <class Visit>
void for_each_tile(Window window, Visit&& visit) {
  if (window.empty()) return;
  const TileIndex first = tile_of({window.col, window.row});
  const TileIndex last = tile_of({window.end_col() - 1, window.end_row() - 1});
  for (int row = first.row; row <= last.row; ++row) {
    for (int col = first.col; col <= last.col; ++col) visit(TileIndex{col, row});
  }
}

/// The block of `shape` that holds `cell`. Both sides of `shape` are powers of two.
inline Window block_around(Cell cell, GridSize shape) {
  return {cell.col & -shape.cols, cell.row & -shape.rows, shape.cols, shape.rows};
}

/// Visits the blocks of `shape` that overlap a window.
template <class Visit>
void for_each_block(Window window, GridSize shape, Visit&& visit) {
  if (window.empty()) return;
  const Window first = block_around({window.col, window.row}, shape);
  for (int row = first.row; row < window.end_row(); row += shape.rows) {
    for (int col = first.col; col < window.end_col(); col += shape.cols) {
      visit(Window{col, row, shape.cols, shape.rows});
    }
  }
}

/// Hashes a Cell or a TileIndex.
struct GridHash {
  template <class Index>
  std::size_t operator()(Index index) const noexcept {
    return static_cast<std::size_t>(index.row) * 0x9E3779B1U + static_cast<std::size_t>(index.col);
  }
};

}  // namespace switchback
