#include <numbers>

#include "switchback/io/quantities.h"
#include "view/panels.h"
#include "view/widgets.h"

namespace switchback::view {
namespace {

void draw_tools(Workspace& work) {
  for (const auto& [name, tool] : {std::pair("Stops", Tool::stops), std::pair("Wall", Tool::wall),
                                   std::pair("Erase", Tool::erase)}) {
    if (ImGui::RadioButton(name, work.tool == tool)) work.tool = tool;
    ImGui::SameLine();
  }
  if (ImGui::Button("Clear"))
    work.tool == Tool::stops ? work.editor.clear_stops() : work.editor.clear_walls();
  if (work.tool != Tool::stops) {
    ImGui::SliderInt("Brush", &work.brush_cells, 1, 64, "%d cells",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  }
}

bool choose_model(const Workspace& work, CostModel& model) {
  if (!ImGui::BeginCombo("Model", model.name().c_str(), ImGuiComboFlags_HeightLarge)) return false;
  // The model from the command line keeps its speed, critical grade or table.
  const CostModel& given = work.settings.options.traveller.model;
  std::vector<std::string> names = CostModel::names();
  if (std::ranges::count(names, given.name()) == 0) names.push_back(given.name());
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
  constexpr std::array names{"any direction", "4", "8", "16", "32", "48", "80"};
  constexpr std::array<std::optional<int>, 7> counts{std::nullopt, 4, 8, 16, 32, 48, 80};
  auto index = std::ranges::find(counts, options.neighbors) - counts.begin();
  if (!choose("Neighbours", index, names)) return false;
  options.neighbors = counts.at(index);
  if (options.neighbors != 8) options.corners = CornerRule::never;
  return true;
}

/// The slider's far end means no limit.
bool choose_grade(const char* label, double& grade) {
  constexpr int none = 61;
  int percent = static_cast<int>(std::min<double>(std::round(grade * 100), none));
  if (!ImGui::SliderInt(label, &percent, 1, none, grade == infinity ? "no limit" : "%d%%",
                        ImGuiSliderFlags_AlwaysClamp))
    return false;
  grade = percent == none ? infinity : percent * 0.01;
  return true;
}

void draw_options(Workspace& work) {
  RouteOptions options = work.editor.options();
  bool changed = choose_model(work, options.traveller.model);
  changed = choose_neighbors(options) || changed;
  if (!work.settings.dem.is_board) {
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
  if (ImGui::InputText("##path", path.data(), path.size())) work.save_path = path.data();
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
