#pragma once

#include <cmath>
#include <string>

#include "switchback/terrain/coordinates.h"

namespace switchback {

/// Turns offsets in cells into metres on the ground near one place. Each member is the dot
/// product of two one-cell steps, in square metres.
struct Metric {
  double col_col = 1;
  double col_row = 0;
  double row_row = 1;

  [[nodiscard]] double dot(GridPoint a, GridPoint b) const {
    return col_col * a.col * b.col + col_row * (a.col * b.row + a.row * b.col) +
           row_row * a.row * b.row;
  }
  [[nodiscard]] double length(GridPoint offset) const { return std::sqrt(dot(offset, offset)); }
  /// The side of a square with a cell's area, in metres.
  [[nodiscard]] double cell_size() const { return std::sqrt(std::sqrt(determinant())); }
  [[nodiscard]] double determinant() const { return col_col * row_row - col_row * col_row; }
  /// The metric for gradients: its length() of a rise per cell is the rise per metre.
  [[nodiscard]] Metric inverse() const {
    return Metric{row_row, -col_row, col_col} * (1 / determinant());
  }
  /// Radians, from 0 to pi, between two offsets on the ground.
  [[nodiscard]] double angle(GridPoint a, GridPoint b) const {
    return std::acos(std::clamp(dot(a, b) / std::sqrt(dot(a, a) * dot(b, b)), -1.0, 1.0));
  }

  friend Metric operator+(const Metric& a, const Metric& b) {
    return {a.col_col + b.col_col, a.col_row + b.col_row, a.row_row + b.row_row};
  }
  friend Metric operator*(const Metric& a, double k) {
    return {a.col_col * k, a.col_row * k, a.row_row * k};
  }
  friend Metric operator-(const Metric& a, const Metric& b) { return a + b * -1; }
};

/// The offsets, in cells, of one metre along the map's x and y axes: grid east and grid north.
struct Compass {
  GridPoint east{1, 0};
  GridPoint north{0, -1};
};

/// What the planner needs to know about where a raster lies. Must be safe to call from several
/// threads.
class Geography {
 public:
  virtual ~Geography() = default;

  /// Defined everywhere, also off the raster.
  [[nodiscard]] virtual Metric metric_at(GridPoint point) const = 0;
  /// True if the metric is the same everywhere.
  [[nodiscard]] virtual bool is_flat() const = 0;
  /// True if heights of 0 m can be sea.
  [[nodiscard]] virtual bool is_earth() const = 0;
  /// A place as the user would type it, for messages.
  [[nodiscard]] virtual std::string describe(GridPoint point) const = 0;
};

/// A plane of equal rectangular cells, on no planet.
class FlatGeography final : public Geography {
 public:
  FlatGeography(double col_metres, double row_metres);

  [[nodiscard]] Metric metric_at(GridPoint /*point*/) const override { return metric_; }
  [[nodiscard]] bool is_flat() const override { return true; }
  [[nodiscard]] bool is_earth() const override { return false; }
  [[nodiscard]] std::string describe(GridPoint point) const override;

 private:
  Metric metric_;
};

}  // namespace switchback
