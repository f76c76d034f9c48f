#include <fmt/format.h>

#include <numbers>

#include "switchback/text/quantities.h"
#include "view/ui/gui.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

void draw_tools(Workspace& work) {
  for (const auto& [name, tool] : {std::pair("Stops", Tool::stops), std::pair("Wall", Tool::wall),
                                   std::pair("Erase", Tool::erase)}) {
    if (ImGui::RadioButton(name, work.tool == tool)) work.tool = tool;
    ImGui::SameLine();
  }
  if (ImGui::Button(work.tool == Tool::stops ? "Clear stops" : "Clear walls"))
    work.tool == Tool::stops ? work.editor.clear_stops() : work.editor.clear_walls();
  if (work.tool != Tool::stops) {
    ImGui::SliderInt("Brush", &work.brush_cells, 1, 64, "%d wide",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  }
}

bool choose_model(const Workspace& work, CostModel& model) {
  if (!ImGui::BeginCombo("Model", model.name().c_str(), ImGuiComboFlags_HeightLarge)) return false;
  // The model from the command line keeps its speed, critical grade or table.
  const CostModel& given = work.settings.study.options().traveller.model;
  std::vector<std::string> names = CostModel::names();
  if (!std::ranges::contains(names, given.name())) names.push_back(given.name());
  bool changed = false;
  for (const std::string& name : names) {
    if (!ImGui::Selectable(name.c_str(), name == model.name())) continue;
    model = name == given.name() ? given : CostModel::named(name);
    changed = true;
  }
  ImGui::EndCombo();
  return changed;
}

bool choose_neighbors(RouteOptions& options) {
  if (!choose("Neighbours", options.neighbors, neighbor_choices)) return false;
  if (options.neighbors != 8) options.corners = CornerRule::never;
  return true;
}

/// The slider's far end means no limit.
bool choose_grade(const char* label, double& grade) {
  constexpr float none = 60.5F;
  auto percent = static_cast<float>(std::min<double>(grade * 100, none));
  const std::string shown = grade == infinity ? "no limit" : fmt::format("{:.4g}%%", grade * 100);
  if (!ImGui::SliderFloat(label, &percent, 0.5F, none, shown.c_str(),
                          ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
    return false;
  const double chosen = percent > none - 0.25F ? infinity : std::round(percent * 2) / 2 * 0.01;
  return std::exchange(grade, chosen) != chosen;
}

void draw_options(Workspace& work) {
  RouteOptions options = work.editor.options();
  bool changed = choose_model(work, options.traveller.model);
  changed = choose_neighbors(options) || changed;
  if (!work.settings.study.dem().is_board) {
    changed = choose_grade("Max climb", options.traveller.max_climb) || changed;
    changed = choose_grade("Max descent", options.traveller.max_descent) || changed;
    TerrainRules rules = work.editor.terrain().rules();
    int degrees = static_cast<int>(std::round(std::atan(rules.max_slope) * 180 / std::numbers::pi));
    if (ImGui::SliderInt("Max slope", &degrees, 5, 90, "%d°", ImGuiSliderFlags_AlwaysClamp)) {
      rules.max_slope = parse_grade(std::to_string(degrees) + "deg", "Max slope");
      work.editor.set_rules(rules);
    }
  }
  if (changed) work.editor.set_options(options);
}

void draw_saving(Workspace& work) {
  std::array<char, 1024> path{};
  work.save_path.copy(path.data(), path.size() - 1);
  ImGui::SetNextItemWidth(130);
  const bool entered =
      ImGui::InputText("##path", path.data(), path.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  if (ImGui::IsItemActive() || entered) work.save_path = path.data();
  if (entered || (ImGui::IsItemActive() && ImGui::GetIO().KeyCtrl && is_pressed('s'))) work.save();
  ImGui::SameLine();
  if (ImGui::Button("Save")) work.save();
  ImGui::SameLine();
  if (ImGui::Button("Keep")) work.keep_route();
  ImGui::SameLine();
  if (ImGui::Button("Flip")) work.editor.reverse_stops();
}

}  // namespace

void draw_plan_section(Workspace& work) {
  draw_tools(work);
  if (work.is_watching) return;
  draw_options(work);
  draw_saving(work);
}

}  // namespace switchback::view
