#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "switchback/analysis/cell_values.h"
#include "switchback/render/color.h"
#include "switchback/render/height_grid.h"
#include "switchback/terrain/terrain.h"

namespace switchback {

/// Pixels laid over the raster, row by row.
struct Picture {
  int width = 0;
  int height = 0;
  GridPoint first;  ///< The centre of pixel 0, 0.
  GridPoint per_x;  ///< Cells from one pixel to the next.
  GridPoint per_y;
  std::vector<Color> pixels{};
  /// Lines are so many times as wide, in a picture that is finer than the screen.
  double density = 1;
  /// What has been painted on it that a legend should explain.
  std::vector<Key> keys{};

  [[nodiscard]] GridPoint place_of(double x, double y) const {
    return first + per_x * x + per_y * y;
  }
  /// The cells under it.
  [[nodiscard]] Window cells() const;
  /// The largest power of two of cells that fits in a pixel, and at least 1.
  [[nodiscard]] int step() const;

  /// Calls `paint(color, place)` for each pixel, on all threads.
  template <class Paint>
  void for_each_pixel(const Paint& paint) {
    for_each_row([&](Color* pixel, int y) {
      for (int x = 0; x < width; ++x) paint(pixel[x], place_of(x, y));
    });
  }
  void for_each_row(const std::function<void(Color* first, int y)>& paint);
};

enum class Tint : std::uint8_t {
  elevation,
  slope,
  plain,
  /// The colours that the picture holds already, such as an aerial photograph.
  kept,
};

struct ReliefStyle {
  Tint tint = Tint::elevation;
  HeightRange range;
  Compass compass;
  /// Multiplies slopes before shading, so that gentle country shows its form.
  double shading = 1;
  double contour_interval_m = 0;  ///< 0 for none.
  bool has_sea = false;
  const Ramp* heights_ramp = &elevation_ramp;

  /// How much of the ramp the range spans. Low hills get no snow on top.
  [[nodiscard]] double top_of_ramp() const {
    return std::clamp(0.55 + (range.highest - range.lowest) / 5000, 0.0, 1.0);
  }

  /// A style that suits these heights.
  static ReliefStyle fitted(const HeightGrid& heights, const Compass& compass,
                            const Geography& geography);
};

/// A round height interval that gives about `lines` contours, or any other round step.
double round_step(double span, int lines);

/// A round length near this one, and its words: "2 km".
std::pair<double, std::string> round_scale(double metres);
/// A round height that gives about so many contours, in the current length unit.
double contour_interval(HeightRange range, int lines);

/// "Contours every 20 m"; empty for an interval of 0.
std::string contour_caption(double interval_m);

/// Paints tinted, shaded relief, lit from the north-west. Holes are transparent. `heights` should
/// reach two samples beyond the picture.
void paint_relief(Picture& picture, const HeightGrid& heights, const ReliefStyle& style);

/// True if the terrain has layers or rules that a map should show, beyond cliffs and the sea.
bool has_cover(const Terrain& terrain);
/// Washes over friction and over the blocked cells that have no outline; with `every_cell`, over
/// all that are blocked, cliffs too. Then paint_outlines().
void paint_cover(Picture& picture, const Terrain& terrain, bool every_cell,
                 const Control& control = {});
/// Trails, and the barriers that have shapes.
void paint_outlines(Picture& picture, const Terrain& terrain);

/// The values under a picture, to within its resolution.
HeightGrid sample_values(const Picture& picture, const CellValues& values);

/// Washes over each cell that has a value up to `limit`, in the colours of cost_ramp spread over
/// `range`.
void paint_costs(Picture& picture, const CellValues& values, HeightRange range,
                 double limit = infinity);

/// Washes over each cell whose count is above 0, in the colours of count_ramp up to `most`.
void paint_counts(Picture& picture, const CellValues& counts, double most);

/// Washes over each cell that has a number, in a colour for that number, and draws their borders.
void paint_patches(Picture& picture, const CellValues& numbers);

/// Draws a line where the values cross each of the rising levels, in isoline_color() of its
/// position.
void paint_isolines(Picture& picture, const CellValues& values, const std::vector<double>& levels);

}  // namespace switchback
