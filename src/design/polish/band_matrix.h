#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace switchback {

/// A symmetric positive definite matrix with nothing `width` or more places from its diagonal.
template <int width>
class BandMatrix {
 public:
  explicit BandMatrix(int size) : rows_(size) {}

  /// `col` is not below `row`.
  double& at(int row, int col) { return rows_[row][col - row]; }

  /// Replaces `values` by the solution, by Gaussian elimination, which uses the matrix up.
  void solve(std::vector<double>& values) {
    const int size = static_cast<int>(rows_.size());
    for (int row = 0; row < size; ++row) {
      const std::array<double, width> pivot = rows_[row];
      for (int k = 1; k < std::min(width, size - row); ++k) {
        const double share = pivot[k] / pivot[0];
        for (int j = k; j < width; ++j) rows_[row + k][j - k] -= share * pivot[j];
        values[row + k] -= share * values[row];
      }
    }
    for (int row = size; row-- > 0;) {
      for (int k = 1; k < std::min(width, size - row); ++k)
        values[row] -= rows_[row][k] * values[row + k];
      values[row] /= rows_[row][0];
    }
  }

 private:
  std::vector<std::array<double, width>> rows_;
};

}  // namespace switchback
