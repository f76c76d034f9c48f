#pragma once

#include "map/frame.h"

namespace switchback {

/// Lines of the DEM's own coordinates where those measure the ground, and else of longitude and
/// latitude.
class CoordinateGrid {
 public:
  CoordinateGrid(const Frame& frame, const Georeference& dem);

  /// "Grid: WGS 84 / UTM zone 11N".
  [[nodiscard]] const std::string& caption() const { return caption_; }
  /// In the frame's pixels.
  void draw_lines(Canvas& canvas) const;
  /// Round the map, which lies in `area`.
  void draw_numbers(Canvas& canvas, const Area& area) const;

 private:
  struct Line {
    bool is_of_x;
    std::string number;
    std::vector<Pixel> points{};
  };
  std::vector<Line> lines_;
  std::string caption_;
};

}  // namespace switchback
