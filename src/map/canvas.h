#pragma once

#include <cairo.h>

#include <memory>
#include <span>
#include <string>

#include "switchback/render/relief.h"

namespace switchback {

/// From the top left, in a canvas's units.
struct Pixel {
  double x = 0;
  double y = 0;
};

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

inline constexpr double points_per_metre = 72 / 0.0254;

double text_width(const std::string& words, const Lettering& style);
/// The angle, or its opposite if text along it would be upside down.
double upright(double angle);

/// A PNG, or the pages of a PDF whose text stays text, drawn by Cairo.
class Canvas {
 public:
  enum class Kind : std::uint8_t { png, pdf };

  /// White. A unit is `scale` pixels or points.
  Canvas(Kind kind, double width, double height, double scale = 1);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  /// Without its transparency.
  void picture(const Picture& picture, const Area& area);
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
  /// Nothing is drawn outside it, and positions count from `origin`, until unclip().
  void clip(const Area& area, Pixel origin = {});
  void unclip();

  /// For a PDF's properties.
  void set_subject(const std::string& words);
  void end_page();
  [[nodiscard]] std::string finish();

 private:
  void trace(std::span<const Pixel> points, Color color);

  Kind kind_;
  std::string bytes_;
  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo_;
};

}  // namespace switchback
