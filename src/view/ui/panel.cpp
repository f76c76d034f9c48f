#include "view/ui/gui.h"
#include "view/ui/interaction.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

void draw_view_section(Workspace& work) {
  if (!work.study().dem().is_board) {
    if (Surface surface = work.scene.patches.look().surface;
        choose("Surface", surface, surfaces, work.study().imagery() ? 5 : 4)) {
      work.set_surface(surface);
    }
    auto exaggeration = static_cast<float>(work.scene.frame.exaggeration);
    if (ImGui::SliderFloat("Exaggeration", &exaggeration, 0.5F, 20, "%.1f x",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
      work.scene.set_exaggeration(exaggeration);
    }
  }
  if (ImGui::Button("Frame")) work.frame_routes();
  ImGui::SameLine();
  if (ImGui::Button("Top-down")) work.toggle_top_down();
  ImGui::SameLine();
  if (ImGui::Button(work.travelled_m ? "Halt" : "Travel")) work.toggle_travel();
  ImGui::SameLine();
  if (bool shown = !work.editor.isochrones().empty(); ImGui::Checkbox("Isochrones", &shown)) {
    const CostModel& model = work.editor.options().traveller.model;
    const double across = work.scene.camera.distance / 2 * model.pace(0);
    const double step = model.is_time() ? 60 * round_step(across / 60, 8) : round_step(across, 8);
    std::vector<double> levels = shown ? work.settings.isochrones : std::vector<double>{};
    for (int i = 1; shown && work.settings.isochrones.empty() && i <= 4; ++i)
      levels.push_back(i * step);
    work.editor.set_isochrones(std::move(levels));
  }
}

void draw_keys() {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {4, 0});
  for (const auto& [keys, action] : key_list) {
    ImGui::TextUnformatted(keys);
    ImGui::SameLine(92);
    ImGui::TextDisabled("%s", action);
  }
  ImGui::PopStyleVar();
}

void draw_toolbar(Workspace& work) {
  const auto button = [](const char* label, bool is_enabled) {
    ImGui::BeginDisabled(!is_enabled);
    const bool is_clicked = ImGui::Button(label, {72, 0});
    ImGui::EndDisabled();
    ImGui::SameLine();
    return is_clicked;
  };
  if (button("Undo", work.editor.can_undo())) work.editor.undo();
  if (button("Redo", work.editor.can_redo())) work.editor.redo();
  if (button("Keep", work.editor.plan().route.has_value())) work.editor.keep_line();
  if (ImGui::Button("Open...", {-1, 0})) work.files.ask_what_to_open();
  const bool is_entered = edit_text("##path", work.files.save_path, "route.geojson", 230);
  if (is_entered || (ImGui::IsItemActive() && ImGui::GetIO().KeyCtrl && is_pressed('s')))
    work.files.save();
  ImGui::SameLine();
  if (ImGui::Button("Save", {-1, 0})) work.files.save();
}

}  // namespace

void draw_panel(Workspace& work) {
  if (work.show_panel) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({panel_width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PushItemWidth(185);
    const auto section = [](const char* name) {
      return ImGui::CollapsingHeader(name, ImGuiTreeNodeFlags_DefaultOpen);
    };
    draw_toolbar(work);
    if (section("Plan")) draw_plan_section(work);
    if (!work.is_watching && section("Route")) draw_route_section(work);
    ImGui::SetNextItemOpen(work.is_watching);
    if (const bool open = section("Watch the search"); open != work.is_watching)
      work.set_watching(open);
    if (work.is_watching) draw_replay_section(work);
    if (section("View")) draw_view_section(work);
    if (ImGui::CollapsingHeader("Keys")) draw_keys();
    ImGui::PopItemWidth();
    ImGui::End();
  }
  draw_question(work);
}

}  // namespace switchback::view
