#include "map/sheets/page.h"

#include <cairo-pdf.h>
#include <cpl_string.h>

#include <numbers>

#include "switchback/base/error.h"

namespace switchback {
namespace {

std::array<Pixel, 5> corners_of(const Area& area) {
  return {{{area.left, area.top},
           {area.right(), area.top},
           {area.right(), area.bottom()},
           {area.left, area.bottom()},
           {area.left, area.top}}};
}

}  // namespace

Pages::Pages()
    : surface_(cairo_pdf_surface_create_for_stream(append_to_string, &bytes_, width, height),
               cairo_surface_destroy),
      cairo_(cairo_create(surface_.get()), cairo_destroy) {
  cairo_set_line_join(cairo_.get(), CAIRO_LINE_JOIN_ROUND);
}

void Pages::trace(std::span<const Pixel> points, Color color) {
  cairo_new_path(cairo_.get());
  Pixel last{infinity, 0};
  for (const Pixel& point : points) {
    if (std::abs(point.x - last.x) + std::abs(point.y - last.y) < 0.5 && &point != &points.back())
      continue;
    cairo_line_to(cairo_.get(), point.x, point.y);
    last = point;
  }
  set_color(cairo_.get(), color);
}

void Pages::line(std::span<const Pixel> points, Color color, double line_width, bool is_dashed) {
  constexpr std::array dashes{3.0, 1.5};
  trace(points, color);
  cairo_set_line_width(cairo_.get(), line_width);
  cairo_set_dash(cairo_.get(), dashes.data(), is_dashed ? dashes.size() : 0, 0);
  cairo_stroke(cairo_.get());
}

void Pages::shape(std::span<const Pixel> points, Color color) {
  trace(points, color);
  cairo_fill(cairo_.get());
}

void Pages::disc(Pixel centre, double radius, Color color) {
  trace({}, color);
  cairo_arc(cairo_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(cairo_.get());
}

void Pages::box(const Area& area, Color color) { shape(corners_of(area), color); }

void Pages::frame(const Area& area, Color color, double line_width) {
  line(corners_of(area), color, line_width);
}

void Pages::text(Pixel at, const std::string& words, const Lettering& style) {
  if (CPLIsUTF8(words.c_str(), -1) == FALSE) return;  // It would stop Cairo for good.
  cairo_t* cairo = cairo_.get();
  cairo_save(cairo);
  cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         style.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, style.size);
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo, words.c_str(), &extents);
  cairo_translate(cairo, at.x, at.y);
  cairo_rotate(cairo, -style.angle);
  const double start = -style.align * extents.x_advance;
  if (style.has_halo)
    box({start - 0.5, -0.5 * style.size, extents.x_advance + 1, style.size}, {255, 255, 255, 215});
  set_color(cairo, style.color);
  cairo_move_to(cairo, start, 0.36 * style.size);
  cairo_show_text(cairo, words.c_str());
  cairo_restore(cairo);
}

void Pages::clip(const Area& area) {
  cairo_save(cairo_.get());
  trace(corners_of(area), ink::black);
  cairo_clip(cairo_.get());
}

void Pages::unclip() { cairo_restore(cairo_.get()); }

void Pages::end_page() { cairo_show_page(cairo_.get()); }

std::string Pages::finish() {
  const cairo_status_t drawn = cairo_status(cairo_.get());
  cairo_surface_finish(surface_.get());
  if (drawn != CAIRO_STATUS_SUCCESS || cairo_surface_status(surface_.get()) != CAIRO_STATUS_SUCCESS)
    throw ResourceError("the sheets could not be drawn");
  return std::move(bytes_);
}

}  // namespace switchback
