#include "map/canvas.h"

#include <cpl_string.h>

#include <cstring>
#include <numbers>

#include "switchback/base/error.h"

namespace switchback {

Canvas::Canvas(const Picture& picture, int footer, Color background)
    : surface_(
          cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture.width, picture.height + footer),
          cairo_surface_destroy),
      cairo_(cairo_create(surface_.get()), cairo_destroy) {
  if (cairo_status(cairo_.get()) != CAIRO_STATUS_SUCCESS)
    throw ResourceError("there is no memory for the map picture", ErrorCode::memory_limit);
  use(background);
  cairo_paint(cairo_.get());
  cairo_surface_flush(surface_.get());
  unsigned char* bytes = cairo_image_surface_get_data(surface_.get());
  const std::ptrdiff_t stride = cairo_image_surface_get_stride(surface_.get());
  const Color* source = picture.pixels.data();
  for_each_cell({0, 0, picture.width, picture.height}, [&](Cell at) {
    const Color color = over(background, *source++);
    const auto packed = static_cast<std::uint32_t>(color.red << 16 | color.green << 8 | color.blue);
    std::memcpy(bytes + at.row * stride + at.col * sizeof(packed), &packed, sizeof(packed));
  });
  cairo_surface_mark_dirty(surface_.get());
  cairo_set_line_cap(cairo_.get(), CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo_.get(), CAIRO_LINE_JOIN_ROUND);
  // Cairo keeps a font's first hinting for the whole process, so it is the same as on a sheet.
  const std::unique_ptr<cairo_font_options_t, void (*)(cairo_font_options_t*)> lettering(
      cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_hint_style(lettering.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_antialias(lettering.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cairo_.get(), lettering.get());
  cairo_select_font_face(cairo_.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         CAIRO_FONT_WEIGHT_NORMAL);
}

void set_color(cairo_t* cairo, Color color) {
  cairo_set_source_rgba(cairo, color.red / 255.0, color.green / 255.0, color.blue / 255.0,
                        color.alpha / 255.0);
}

cairo_status_t append_to_string(void* string, const unsigned char* data, unsigned length) {
  static_cast<std::string*>(string)->append(data, data + length);
  return CAIRO_STATUS_SUCCESS;
}

void Canvas::line(std::span<const Pixel> points, Color color, double width) {
  for (const Pixel point : points) cairo_line_to(cairo_.get(), point.x, point.y);
  use(color);
  cairo_set_line_width(cairo_.get(), width);
  cairo_stroke(cairo_.get());
}

void Canvas::disc(Pixel centre, double radius, Color color) {
  cairo_arc(cairo_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  use(color);
  cairo_fill(cairo_.get());
}

void Canvas::box(Pixel corner, double width, double height, Color color) {
  cairo_rectangle(cairo_.get(), corner.x, corner.y, width, height);
  use(color);
  cairo_fill(cairo_.get());
}

void Canvas::text(Pixel baseline, const std::string& words, double size, double align,
                  Color color) {
  if (CPLIsUTF8(words.c_str(), -1) == FALSE) return;  // It would stop Cairo for good.
  cairo_t* cairo = cairo_.get();
  cairo_set_font_size(cairo, size);
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo, words.c_str(), &extents);
  const double room = cairo_image_surface_get_width(surface_.get()) - extents.x_advance - 4;
  cairo_move_to(cairo, std::max(4.0, std::min(baseline.x - align * extents.x_advance, room)),
                baseline.y);
  cairo_text_path(cairo, words.c_str());
  use({255, 255, 255, 220});
  cairo_set_line_width(cairo, 3.5);
  cairo_stroke_preserve(cairo);
  use(color);
  cairo_fill(cairo);
}

std::string Canvas::to_png() const {
  std::string bytes;
  if (cairo_surface_write_to_png_stream(surface_.get(), append_to_string, &bytes) !=
      CAIRO_STATUS_SUCCESS) {
    throw ResourceError("the map picture could not be encoded");
  }
  return bytes;
}

}  // namespace switchback
