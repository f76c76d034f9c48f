#include <fmt/format.h>

#include "switchback/base/units.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {

void draw_cross_section(const Workspace& work, const Design& design, const Station& station,
                        osg::Vec2d corner) {
  constexpr int width = 280;
  constexpr double height = 170;
  constexpr double middle_y = 0.58 * height;
  const double rise_m = std::abs(station.left.height_m - station.right.height_m) +
                        2 * std::max(station.left.wall_m, station.right.wall_m);
  const double half_m = std::max({1.2 * design.standard.width_m, 1.25 * station.left.offset_m,
                                  1.25 * station.right.offset_m, 1.4 * rise_m});
  const double middle_m =
      (station.left.height_m + station.right.height_m + 2 * station.height_m) / 4;
  const auto at = [&](double left_m, double height_m) {
    const double per_metre = width / (2 * half_m);
    return pixel(corner.x() + width / 2.0 - left_m * per_metre,
                 corner.y() + middle_y - (height_m - middle_m) * per_metre);
  };
  Ground ground(work.editor.terrain());
  const std::vector<SectionPoint> points = section_at(design, station, ground, half_m, width + 1);

  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 end = pixel(corner.x() + width, corner.y() + height);
  list.PushClipRect(pixel(corner.x(), corner.y()), end);
  list.AddRectFilled(pixel(corner.x(), corner.y()), end, packed(white));
  for (std::size_t i = 1; i < points.size(); ++i) {
    const SectionPoint& point = points[i];
    const ImVec2 natural = at(point.left_m, point.ground_m);
    const ImVec2 built = at(point.left_m, point.built_m);
    list.AddRectFilled(natural, {natural.x + 1, end.y}, packed(soil_color));
    list.AddRectFilled({natural.x, std::min(natural.y, built.y)},
                       {natural.x + 1, std::max(natural.y, built.y)},
                       packed(natural.y < built.y ? cut_color : fill_color));
    list.AddLine(at(points[i - 1].left_m, points[i - 1].built_m), built, packed(ink), 1.5F);
  }
  const std::string words =
      fmt::format("Section at {}, {} across\ncut {}, fill {}", format_station(station.station_m),
                  length_unit().format(2 * half_m), area_unit().format(station.cut_m2, 1),
                  area_unit().format(station.fill_m2, 1));
  list.AddText(pixel(corner.x() + 8, corner.y() + 5), packed(ink), words.c_str());
  list.PopClipRect();
}

}  // namespace switchback::view
