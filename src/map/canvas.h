#pragma once

#include <cairo.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "switchback/render/relief.h"

namespace switchback {

struct Pixel {
  double x = 0;
  double y = 0;
};

void set_color(cairo_t* cairo, Color color);
/// A Cairo stream whose closure is a std::string.
cairo_status_t append_to_string(void* string, const unsigned char* data, unsigned length);

/// Smooth lines and text over a picture, drawn by Cairo.
class Canvas {
 public:
  /// Transparent pixels become `background`, and so do `footer` more rows below the picture.
  Canvas(const Picture& picture, int footer, Color background);

  void line(std::span<const Pixel> points, Color color, double width);
  void disc(Pixel centre, double radius, Color color);
  void box(Pixel corner, double width, double height, Color color);
  /// `align` is 0 to start at `baseline`, 0.5 to centre on it and 1 to end there.
  void text(Pixel baseline, const std::string& words, double size, double align = 0,
            Color color = {34, 34, 34});

  [[nodiscard]] std::string to_png() const;

 private:
  void use(Color color) { set_color(cairo_.get(), color); }

  std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> surface_;
  std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo_;
};

}  // namespace switchback
