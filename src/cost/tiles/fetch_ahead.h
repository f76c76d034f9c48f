#pragma once

#include "switchback/terrain/terrain.h"

namespace switchback {

/// Brings rows of floats from memory a few at a time, so that arithmetic goes on meanwhile.
class FetchAhead {
 public:
  /// The cache line at the start of each row. Planes past the first few are passed over.
  void add(TilePlane plane) {
    if (!plane.empty() && count_ < planes_.size()) planes_[count_++] = plane;
  }
  /// All of each row.
  void add_whole(TilePlane plane) {
    if (plane.empty()) return;
    add(plane);
    add({plane.first + tile_side / 2, plane.stride});
  }
  void fetch_rows(int rows) {
    for (const int end = std::min(row_ + rows, tile_side); row_ < end; ++row_) {
      for (std::size_t i = 0; i < count_; ++i) __builtin_prefetch(planes_[i].at({0, row_}), 0, 2);
    }
  }

 private:
  std::array<TilePlane, 20> planes_;
  std::size_t count_ = 0;
  int row_ = 0;
};

}  // namespace switchback
