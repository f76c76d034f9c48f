#include "map/canvas.h"

#include <cairo-pdf.h>
#include <cpl_string.h>

#include <cstring>
#include <numbers>

#include "switchback/base/error.h"

namespace switchback {
namespace {

using CairoSurface = std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)>;

CairoSurface image_surface(int width, int height) {
  CairoSurface surface(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height),
                       cairo_surface_destroy);
  if (cairo_surface_status(surface.get()) != CAIRO_STATUS_SUCCESS)
    throw ResourceError("there is no memory for the map picture", ErrorCode::memory_limit);
  return surface;
}

cairo_status_t append_to_string(void* string, const unsigned char* data, unsigned length) {
  static_cast<std::string*>(string)->append(data, data + length);
  return CAIRO_STATUS_SUCCESS;
}

void set_color(cairo_t* cairo, Color color) {
  cairo_set_source_rgba(cairo, color.red / 255.0, color.green / 255.0, color.blue / 255.0,
                        color.alpha / 255.0);
}

/// Anything but UTF-8 would stop Cairo for good.
bool is_text(const std::string& words) { return CPLIsUTF8(words.c_str(), -1) != FALSE; }

/// Returns the width of the words.
double set_lettering(cairo_t* cairo, const std::string& words, const Lettering& style) {
  // With no hinting, text is as wide on paper as on the screen.
  const std::unique_ptr<cairo_font_options_t, void (*)(cairo_font_options_t*)> options(
      cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(cairo, options.get());
  cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         style.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, style.size);
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo, words.c_str(), &extents);
  return extents.x_advance;
}

std::array<Pixel, 5> corners_of(const Area& area) {
  return {{{area.left, area.top},
           {area.right(), area.top},
           {area.right(), area.bottom()},
           {area.left, area.bottom()},
           {area.left, area.top}}};
}

}  // namespace

double text_width(const std::string& words, const Lettering& style) {
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> cairo(cairo_create(image_surface(1, 1).get()),
                                                           cairo_destroy);
  return is_text(words) ? set_lettering(cairo.get(), words, style) : 0;
}

double upright(double angle) { return std::remainder(angle, std::numbers::pi); }

Canvas::Canvas(Kind kind, double width, double height, double scale)
    : kind_(kind),
      surface_(
          kind == Kind::png
              ? image_surface(static_cast<int>(width * scale), static_cast<int>(height * scale))
              : CairoSurface(cairo_pdf_surface_create_for_stream(append_to_string, &bytes_,
                                                                 width * scale, height * scale),
                             cairo_surface_destroy)),
      cairo_(cairo_create(surface_.get()), cairo_destroy) {
  cairo_scale(cairo_.get(), scale, scale);
  cairo_set_line_join(cairo_.get(), CAIRO_LINE_JOIN_ROUND);
  if (kind == Kind::png) box({0, 0, width, height}, ink::paper);
}

void Canvas::picture(const Picture& picture, const Area& area) {
  const CairoSurface image = image_surface(picture.width, picture.height);
  cairo_surface_flush(image.get());
  unsigned char* bytes = cairo_image_surface_get_data(image.get());
  const std::ptrdiff_t stride = cairo_image_surface_get_stride(image.get());
  const Color* source = picture.pixels.data();
  for_each_cell({0, 0, picture.width, picture.height}, [&](Cell at) {
    const Color color = *source++;
    const auto packed = static_cast<std::uint32_t>(color.red << 16 | color.green << 8 | color.blue);
    std::memcpy(bytes + at.row * stride + at.col * sizeof(packed), &packed, sizeof(packed));
  });
  cairo_surface_mark_dirty(image.get());
  clip(area, {area.left, area.top});
  cairo_scale(cairo_.get(), area.width / picture.width, area.height / picture.height);
  cairo_set_source_surface(cairo_.get(), image.get(), 0, 0);
  cairo_paint(cairo_.get());
  unclip();
}

void Canvas::trace(std::span<const Pixel> points, Color color) {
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

void Canvas::line(std::span<const Pixel> points, Color color, double line_width, bool is_dashed) {
  constexpr std::array dashes{3.0, 1.5};
  trace(points, color);
  cairo_set_line_width(cairo_.get(), line_width);
  cairo_set_line_cap(cairo_.get(), is_dashed ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
  cairo_set_dash(cairo_.get(), dashes.data(), is_dashed ? dashes.size() : 0, 0);
  cairo_stroke(cairo_.get());
  cairo_set_dash(cairo_.get(), nullptr, 0, 0);
}

void Canvas::shape(std::span<const Pixel> points, Color color) {
  trace(points, color);
  cairo_fill(cairo_.get());
}

void Canvas::disc(Pixel centre, double radius, Color color) {
  trace({}, color);
  cairo_arc(cairo_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(cairo_.get());
}

void Canvas::box(const Area& area, Color color) { shape(corners_of(area), color); }

void Canvas::frame(const Area& area, Color color, double line_width) {
  line(corners_of(area), color, line_width);
}

void Canvas::text(Pixel at, const std::string& words, const Lettering& style) {
  if (!is_text(words)) return;
  cairo_t* cairo = cairo_.get();
  cairo_save(cairo);
  const Pixel start{-style.align * set_lettering(cairo, words, style), 0.36 * style.size};
  cairo_translate(cairo, at.x, at.y);
  cairo_rotate(cairo, -style.angle);
  if (style.has_halo) {
    trace({}, {255, 255, 255, 215});
    cairo_move_to(cairo, start.x, start.y);
    cairo_text_path(cairo, words.c_str());
    cairo_set_line_width(cairo, 0.28 * style.size);
    cairo_stroke(cairo);
  }
  set_color(cairo, style.color);
  cairo_move_to(cairo, start.x, start.y);
  cairo_show_text(cairo, words.c_str());
  cairo_restore(cairo);
}

void Canvas::clip(const Area& area, Pixel origin) {
  cairo_save(cairo_.get());
  trace(corners_of(area), ink::black);
  cairo_clip(cairo_.get());
  cairo_translate(cairo_.get(), origin.x, origin.y);
}

void Canvas::unclip() { cairo_restore(cairo_.get()); }

void Canvas::set_subject(const std::string& words) {
  if (kind_ == Kind::pdf && is_text(words))
    cairo_pdf_surface_set_metadata(surface_.get(), CAIRO_PDF_METADATA_SUBJECT, words.c_str());
}

void Canvas::end_page() { cairo_show_page(cairo_.get()); }

std::string Canvas::finish() {
  cairo_status_t status = cairo_status(cairo_.get());
  if (kind_ == Kind::png && status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream(surface_.get(), append_to_string, &bytes_);
  cairo_surface_finish(surface_.get());
  if (status != CAIRO_STATUS_SUCCESS ||
      cairo_surface_status(surface_.get()) != CAIRO_STATUS_SUCCESS)
    throw ResourceError("the picture could not be drawn");
  return std::move(bytes_);
}

}  // namespace switchback
