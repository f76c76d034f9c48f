#include "view/ui/gui.h"
#include "view/ui/interaction.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

void draw_view_section(Workspace& work) {
  if (!work.settings.study.dem().is_board) {
    if (Surface surface = work.scene.patches.look().surface;
        choose("Surface", surface, surfaces, work.settings.study.imagery() ? 5 : 4)) {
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

void draw_question(Workspace& work) {
  constexpr const char* title = "Switchback";
  if (work.question != Question::none) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(title, nullptr,
                              ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar))
    return;
  const auto answer = [](const char* label, int key) {
    const bool chosen = ImGui::Button(label) || is_pressed(key);
    ImGui::SameLine();
    return chosen;
  };
  if (work.question == Question::unsaved) {
    ImGui::Text("Save your work to %s before closing?", work.save_path.c_str());
    if (answer("Save (Enter)", osgGA::GUIEventAdapter::KEY_Return)) work.save_and_close();
    if (answer("Discard (D)", 'd')) work.is_closed = true;
  } else if (work.question == Question::replace) {
    ImGui::Text("Saving would replace %s.", work.to_replace.c_str());
    if (answer("Replace (R)", 'r')) work.save(true);
  }
  if (answer("Cancel (Esc)", osgGA::GUIEventAdapter::KEY_Escape)) work.dismiss_question();
  if (work.question == Question::none) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace

void draw_panel(Workspace& work) {
  work.hovered_m.reset();
  if (work.show_panel) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({panel_width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PushItemWidth(185);
    const auto section = [](const char* name) {
      return ImGui::CollapsingHeader(name, ImGuiTreeNodeFlags_DefaultOpen);
    };
    if (!work.is_watching && section("Route")) draw_route_section(work);
    ImGui::SetNextItemOpen(work.is_watching);
    if (const bool open = section("Watch the search"); open != work.is_watching)
      work.set_watching(open);
    if (work.is_watching) draw_replay_section(work);
    if (section("Plan")) draw_plan_section(work);
    if (section("View")) draw_view_section(work);
    if (section("Keys")) draw_keys();
    ImGui::PopItemWidth();
    ImGui::End();
  }
  draw_question(work);
}

}  // namespace switchback::view
