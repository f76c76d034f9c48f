#pragma once

#include "switchback/terrain/terrain.h"

namespace switchback {

/// Brings floats from memory a few at a time, so that arithmetic goes on meanwhile.
class FetchAhead {
 public:
  /// `cells` are relative to the plane's first. Windows past the first few are passed over.
  void add(TilePlane plane, Window cells) {
    constexpr int per_line = 16;
    const float* const first = plane.first + cells.row * plane.stride;
    for (int col = cells.col & -per_line; col < cells.end_col() && count_ < columns_.size();
         col += per_line) {
      columns_[count_++] = {first + std::max(col, cells.col), plane.stride, cells.rows};
      rows_left_ += cells.rows;
    }
  }
  /// Fetches one of so many equal shares of what is left.
  void fetch_share(int shares) {
    for (int rows = (rows_left_ + shares - 1) / shares; rows > 0;) {
      Column& column = columns_[done_];
      const int taken = std::min(rows, column.rows);
      for (int i = 0; i < taken; ++i) __builtin_prefetch(column.first + i * column.stride, 0, 2);
      rows -= taken;
      rows_left_ -= taken;
      column.rows -= taken;
      if (column.rows == 0) {
        ++done_;
      } else {
        column.first += taken * column.stride;
      }
    }
  }

 private:
  /// A cache line in each row.
  struct Column {
    const float* first;
    std::ptrdiff_t stride;
    int rows;
  };

  std::array<Column, 20> columns_;
  std::size_t count_ = 0;
  std::size_t done_ = 0;
  int rows_left_ = 0;
};

}  // namespace switchback
