#include <fmt/format.h>

#include <ranges>

#include "switchback/render/grades.h"
#include "switchback/text/design_summary.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

void draw_figures(const Figures& figures, bool in_pairs) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {4, 2});
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const bool is_right = in_pairs && i % 2 == 1;
    if (is_right) ImGui::SameLine(168);
    ImGui::TextDisabled("%s", figures[i].first.c_str());
    ImGui::SameLine(is_right ? 254 : in_pairs ? 76 : 112);
    ImGui::TextUnformatted(figures[i].second.c_str());
  }
  ImGui::PopStyleVar();
}

/// A design's is drawn against the ground.
void draw_profile(Workspace& work, const Route& route, const Design* design) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, 84};
  ImGui::InvisibleButton("profile", size);
  HeightRange range;
  const auto ground_under = [design](RoutePoint point) {
    if (design != nullptr) point.height_m = design->station_near(point.distance_m).ground_m;
    return point;
  };
  for (const RoutePoint& point : route.points) {
    for (const RoutePoint& one : {point, ground_under(point)})
      range.add(static_cast<float>(one.height_m));
  }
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
    const double ground = y_of(ground_under(from));
    list.AddRectFilled(pixel(left, ground), pixel(left + 1, corner.y + size.y),
                       packed(design != nullptr ? soil_color : mix(white, grades(to.grade), 0.6F)));
    list.AddRectFilled(pixel(left, std::min(ground, y_of(from))),
                       pixel(left + 1, std::max(ground, y_of(from))),
                       packed(ground < y_of(from) ? cut_color : fill_color));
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
    label =
        design != nullptr ? describe(design->station_near(*metres)) : describe(point, route.model);
  }
  list.AddText({corner.x + 5, corner.y + 1}, packed(ink), label.c_str());
}

void draw_compared(Workspace& work, const Line& line, const std::string& name, std::size_t number) {
  const Route& route = line.plan.route.value();
  ImGui::TableNextColumn();
  swatch(route_color(number));
  const float left = ImGui::GetCursorPosX();
  if (ImGui::Selectable("", work.selected_line().get() == &line,
                        ImGuiSelectableFlags_SpanAllColumns))
    work.selected = number;
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s\n%s", name.c_str(), headline(route).c_str());
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + 2);
  ImGui::TextUnformatted(name.c_str());
  for (const std::string& figure :
       {line.designed ? with_thousands(route.total.cost) : main_cost(route.total, route.model),
        format_distance(route.total.length_m), format_height(route.total.ascent_m)}) {
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(figure.c_str());
  }
}

void draw_comparison(Workspace& work) {
  constexpr std::size_t most_listed = 50;
  if (!ImGui::BeginTable("routes", 4, ImGuiTableFlags_SizingFixedFit)) return;
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
  for (const char* heading : {"Cost", "Length", "Up"}) ImGui::TableSetupColumn(heading);
  ImGui::TableHeadersRow();
  if (work.editor.plan().route) draw_compared(work, *work.editor.line(), "planned", 0);
  for (const KeptLine& kept : work.kept() | std::views::take(most_listed)) {
    ImGui::PushID(static_cast<int>(kept.number));
    draw_compared(work, *kept.line, kept.name, kept.number);
    ImGui::PopID();
  }
  ImGui::EndTable();
  const auto chosen = std::ranges::find(work.kept(), work.selected.value_or(0), &KeptLine::number);
  if (chosen != work.kept().end() && ImGui::Button(fmt::format("Remove {}", chosen->name).c_str()))
    work.editor.drop_kept(chosen - work.kept().begin());
}

}  // namespace

void draw_route_section(Workspace& work) {
  const Plan& plan = work.editor.plan();
  if (!plan.failure.reason.empty()) paragraph(plan.failure.reason, alarm);
  if (const Route* route = work.selected_route()) {
    const Design* design = work.selected_line()->design();
    if (work.has_heights()) draw_profile(work, *route, design);
    Figures figures = design != nullptr ? quantities_of(*design) : figures_of(*route);
    if (design != nullptr) {
      figures.resize(4);
      figures.emplace_back("Steepest", fmt::format("{:.1f}%", design->total.max_grade * 100));
    }
    draw_figures(figures, design == nullptr);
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
  if (!work.kept().empty()) draw_comparison(work);
}

}  // namespace switchback::view
