#pragma once

#include "map/scene.h"

namespace switchback {

/// Ramps and keys, flowing in rows.
class Legend {
 public:
  static constexpr double row_height = 22;

  /// The letters shrink if that keeps it to `most_rows`.
  Legend(std::vector<RampKey> ramps, std::vector<Key> keys, double width, int most_rows);

  [[nodiscard]] double height() const {
    return places_.empty() ? 0 : places_.back().y + row_height;
  }
  void draw(Canvas& canvas, Pixel corner) const;

 private:
  void flow(double width);

  std::vector<RampKey> ramps_;
  std::vector<Key> keys_;
  Lettering style_{13};
  std::vector<Pixel> places_;  ///< Of the ramps, and then the keys.
};

/// In four parts, from `start` to the right. Returns where its text ends.
double draw_scale_bar(Canvas& canvas, Pixel start, double metres_per_pixel);

}  // namespace switchback
