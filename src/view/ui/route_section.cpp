#include <fmt/format.h>

#include "switchback/render/grades.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

void draw_figures(const Route& route, bool has_heights) {
  const RouteFigures& total = route.total;
  const std::array<std::pair<const char*, std::string>, 6> figures{{
      {route.model.is_time() ? "Time" : "Cost", main_cost(total, route.model)},
      {"Length", format_distance(total.length_m)},
      {"Ascent", length_unit().format(total.ascent_m)},
      {"Descent", length_unit().format(total.descent_m)},
      {"Steepest", fmt::format("{:.1f}%", total.max_grade * 100)},
      {"Switchbacks", std::to_string(total.switchbacks)},
  }};
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {4, 2});
  for (std::size_t i = 0; i < (has_heights ? figures.size() : 2); ++i) {
    const bool is_right = i % 2 == 1;
    if (is_right) ImGui::SameLine(168);
    ImGui::TextDisabled("%s", figures[i].first);
    ImGui::SameLine(is_right ? 254 : 76);
    ImGui::TextUnformatted(figures[i].second.c_str());
  }
  ImGui::PopStyleVar();
}

void draw_profile(Workspace& work, const Route& route) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, 84};
  ImGui::InvisibleButton("profile", size);
  HeightRange range;
  for (const RoutePoint& point : route.points) range.add(static_cast<float>(point.height_m));
  const auto y_of = [&](const RoutePoint& point) {
    return corner.y + size.y - 8 -
           (size.y - 26) * (point.height_m - range.lowest) /
               std::max(range.highest - range.lowest, 1e-6);
  };
  const GradeScale grades(route);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, packed(white), 3);
  for (int x = 0; x < static_cast<int>(size.x); ++x) {
    const RoutePoint from = point_along(route, route.total.length_m * x / size.x);
    const RoutePoint to = point_along(route, route.total.length_m * (x + 1) / size.x);
    const double left = corner.x + static_cast<double>(x);
    list.AddRectFilled(pixel(left, y_of(from)), pixel(left + 1, corner.y + size.y),
                       packed(mix(white, grades(to.grade), 0.6F)));
    list.AddLine(pixel(left, y_of(from)), pixel(left + 1, y_of(to)), packed(ink), 1.3F);
  }
  std::string label = fmt::format("{:.0f} to {}", range.lowest / length_unit().size,
                                  length_unit().format(range.highest));
  if (ImGui::IsItemHovered())
    work.hovered_m = route.total.length_m * (ImGui::GetMousePos().x - corner.x) / size.x;
  if (const auto metres = work.hovered_m ? work.hovered_m : work.travelled_m) {
    const RoutePoint point = point_along(route, *metres);
    const double x = corner.x + size.x * point.distance_m / std::max(route.total.length_m, 1e-9);
    list.AddLine(pixel(x, y_of(point)), pixel(x, corner.y + size.y), packed(ink));
    list.AddCircleFilled(pixel(x, y_of(point)), 4, packed(ink));
    label = fmt::format("{}   {}   {:+.0f}%   {}", format_distance(point.distance_m),
                        length_unit().format(point.height_m), point.grade * 100,
                        format_cost(point.cost, route.model.unit()));
  }
  list.AddText({corner.x + 5, corner.y + 1}, packed(ink), label.c_str());
}

void draw_comparison(Workspace& work) {
  constexpr std::size_t most_listed = 12;
  const auto row = [&work](const Plan& plan, const std::string& name, Color color,
                           std::optional<std::size_t> index) {
    if (!plan.route) return;
    ImGui::PushID(static_cast<int>(index.value_or(work.kept.size())));
    swatch(color);
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("", work.selected_route() == &*plan.route)) work.selected = index;
    ImGui::SameLine(left);
    ImGui::Text("%s, %s: %s", main_cost(plan.route->total, plan.route->model).c_str(),
                format_distance(plan.route->total.length_m).c_str(), name.c_str());
    ImGui::PopID();
  };
  row(work.editor.plan(), "planned", ink, std::nullopt);
  for (std::size_t i = 0; i < std::min(work.kept.size(), most_listed); ++i)
    row(work.kept[i], work.kept[i].name, route_color(i), i);
}

}  // namespace

void draw_route_section(Workspace& work) {
  const Plan& plan = work.editor.plan();
  if (!plan.failure.reason.empty()) paragraph(plan.failure.reason, alarm);
  if (const Route* route = work.selected_route()) {
    draw_figures(*route, work.has_heights());
    if (work.has_heights()) draw_profile(work, *route);
    for (const std::string& note : route->notes) paragraph("Note: " + note + ".");
    if (!route->violations.empty())
      paragraph(fmt::format("Breaks a limit or crosses blocked ground in {} places.",
                            route->violations.size()),
                alarm);
  } else if (plan.failure.reason.empty()) {
    constexpr std::array prompts{"Click the ground to set the start.",
                                 "Click again to set the goal.", "Planning..."};
    paragraph(prompts.at(std::min<std::size_t>(work.editor.stops().size(), 2)));
  }
  if (!work.kept.empty()) draw_comparison(work);
}

}  // namespace switchback::view
