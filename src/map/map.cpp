// Where the parts of a map go, on a picture or on paper.

#include "switchback/map/map.h"

#include <fmt/format.h>

#include "map/coordinate_grid.h"
#include "map/legend.h"
#include "map/linework.h"
#include "map/scales.h"
#include "switchback/base/units.h"
#include "switchback/export/formats.h"

namespace switchback {
namespace {

constexpr double points_per_pixel = 0.6;
constexpr double header = 62;
constexpr double footer = 84;  // Without the legend.
constexpr int legend_rows_on_paper = 2;

struct MapSheet {
  Canvas::Kind kind = Canvas::Kind::png;
  double margin = 0;  ///< Beyond the grid's numbers, for a printer.
  std::string scale{};
};

MapSheet lay_out_picture(Frame& frame) {
  constexpr double longest_side = 1200;
  const double metres = std::max(frame.width_m(), frame.height_m()) / longest_side;
  frame.lay_out(std::max(900.0, frame.width_m() / metres),
                std::max(120.0, frame.height_m() / metres), metres);
  return {.margin = 28};
}

/// Whichever way up gives the larger scale.
MapSheet lay_out_paper(Frame& frame) {
  constexpr double margin = 64;
  const bool is_metric = length_unit().size == 1;
  const Pixel paper = is_metric ? Pixel{595.28, 841.89} : Pixel{612, 792};
  const auto room_on = [](Pixel size) {
    return Pixel{size.x / points_per_pixel - 2 * margin,
                 size.y / points_per_pixel - 2 * (margin - 28) - header - footer -
                     legend_rows_on_paper * Legend::row_height};
  };
  const auto metres_in = [&](Pixel room) {
    return std::max(frame.width_m() / room.x, frame.height_m() / room.y);
  };
  const Pixel room = std::ranges::min({room_on(paper), room_on({paper.y, paper.x})}, {}, metres_in);
  const double scale = scale_for(metres_in(room), points_per_pixel);
  frame.lay_out(room.x, room.y, scale * points_per_pixel / points_per_metre);
  return {Canvas::Kind::pdf, margin,
          fmt::format("1:{} at {}", with_thousands(scale), is_metric ? "A4" : "Letter")};
}

/// In smaller letters, if it is too long.
void write_within(Canvas& canvas, Pixel at, const std::string& words, Lettering style,
                  double width) {
  style.size = std::min(style.size, style.size * width / std::max(1.0, text_width(words, style)));
  canvas.text(at, words, style);
}

void write_recipe(Canvas& canvas, Pixel at, const std::string& words, double width) {
  const Lettering style{.size = 10, .color = ink::grey};
  const std::size_t cut = text_width(words, style) <= width
                              ? words.size()
                              : std::min(words.find(" --", words.size() / 2), words.size());
  write_within(canvas, at, words.substr(0, cut), style, width);
  write_within(canvas, {at.x, at.y + 13}, words.substr(cut), style, width);
}

}  // namespace

void write_map(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
               const MapContent& content, const Control& control) {
  check_format(file, dem, {Content::map});
  const bool is_paper = format_of(file).writer == Writer::pdf;
  Frame frame(dem, content, is_paper ? 0.05 : 0.1);
  const MapSheet sheet = is_paper ? lay_out_paper(frame) : lay_out_picture(frame);
  Backdrop backdrop(frame, is_paper ? 2 : 1, dem, terrain, content, control);
  explain_linework(frame, content, backdrop.ramps, backdrop.picture.keys);
  const Legend legend(backdrop.ramps, backdrop.picture.keys, frame.area().width,
                      is_paper ? legend_rows_on_paper : 4);
  const CoordinateGrid grid(frame, dem);

  const double edge = sheet.margin - 28;
  const Area map{sheet.margin, edge + header, frame.area().width, frame.area().height};
  const double legend_top = map.bottom() + 24;
  const double notes =
      legend_top + (is_paper ? legend_rows_on_paper * Legend::row_height : legend.height()) + 13;
  Canvas canvas(sheet.kind, map.right() + sheet.margin, notes + footer - 37 + edge,
                is_paper ? points_per_pixel : 1);
  canvas.picture(backdrop.picture, map);
  canvas.clip(map, {map.left, map.top});
  grid.draw_lines(canvas);
  draw_linework(canvas, frame, backdrop, content,
                dem.is_flat() ? std::nullopt : std::optional(dem.true_north_at(frame.origin())));
  canvas.unclip();
  canvas.frame(map, ink::black, 1);
  grid.draw_numbers(canvas, map);

  write_within(canvas, {map.left, edge + 22}, title_of(content), {.size = 18, .is_bold = true},
               map.width);
  legend.draw(canvas, {map.left, legend_top});
  const double left = draw_scale_bar(canvas, {map.left, notes}, frame.metres_per_pixel()) + 24;
  std::string facts = sheet.scale.empty() ? "" : "Scale " + sheet.scale + "      ";
  if (backdrop.contour_interval_m > 0)
    facts += contour_caption(backdrop.contour_interval_m) + "      ";
  write_within(canvas, {left, notes}, facts + grid.caption(), {13}, map.right() - left);
  write_recipe(canvas, {map.left, notes + 21}, file.recipe().text(), map.width);
  canvas.set_subject(file.recipe().text());
  file.write(canvas.finish());
}

}  // namespace switchback
