#pragma once

#include "map/canvas.h"

namespace switchback {

/// In points, from the top left.
struct Area {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
  [[nodiscard]] bool contains(Pixel at, double margin = 0) const {
    return at.x >= left + margin && at.x <= right() - margin && at.y >= top + margin &&
           at.y <= bottom() - margin;
  }
};

namespace ink {
inline constexpr Color black{20, 20, 20};
inline constexpr Color grey{120, 120, 120};
inline constexpr Color grid{222, 222, 222};
inline constexpr Color ground{140, 110, 70};
inline constexpr Color line{190, 20, 30};
inline constexpr Color cut{240, 170, 130};
inline constexpr Color fill{140, 185, 230};
inline constexpr Color wall{150, 30, 170};
inline constexpr Color paper{255, 255, 255};
}  // namespace ink

struct Lettering {
  double size = 7;
  /// 0 to start at the place, 0.5 to centre on it and 1 to end there.
  double align = 0;
  Color color = ink::black;
  double angle = 0;  ///< Radians anticlockwise.
  bool is_bold = false;
  bool has_halo = false;
};

/// The pages of an A3 PDF, drawn by Cairo. Its text stays text.
class Pages {
 public:
  static constexpr double width = 1190.55;
  static constexpr double height = 841.89;
  static constexpr double points_per_metre = 72 / 0.0254;

  Pages();

  void line(std::span<const Pixel> points, Color color, double line_width, bool is_dashed = false);
  void line(Pixel from, Pixel to, Color color, double line_width) {
    line({{from, to}}, color, line_width);
  }
  void shape(std::span<const Pixel> points, Color color);
  void disc(Pixel centre, double radius, Color color);
  void box(const Area& area, Color color);
  void frame(const Area& area, Color color, double line_width);
  /// `at` is on the middle of the letters' height.
  void text(Pixel at, const std::string& words, const Lettering& style = {});
  /// Nothing is drawn outside it, until unclip().
  void clip(const Area& area);
  void unclip();

  void end_page();
  [[nodiscard]] std::string finish();

 private:
  void trace(std::span<const Pixel> points, Color color);

  std::string bytes_;
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo_;
};

}  // namespace switchback
