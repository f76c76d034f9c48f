#include <fmt/format.h>

#include "switchback/layers/standards.h"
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
  if (ImGui::Button(work.tool == Tool::stops ? "Clear" : "Clear walls"))
    work.tool == Tool::stops ? work.editor.clear_stops() : work.editor.clear_walls();
  if (work.tool == Tool::stops) {
    ImGui::SameLine();
    if (ImGui::Button("Flip")) work.editor.reverse_stops();
  } else {
    ImGui::SliderInt("Brush", &work.brush_cells, 1, 64, "%d wide",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  }
}

/// Returns the name that the user picks.
std::optional<std::string> pick(const char* label, const std::string& shown,
                                const std::vector<std::string>& names) {
  if (!ImGui::BeginCombo(label, shown.c_str(), ImGuiComboFlags_HeightLarge)) return std::nullopt;
  std::optional<std::string> picked;
  for (const std::string& name : names) {
    if (ImGui::Selectable(name.c_str(), name == shown)) picked = name;
  }
  ImGui::EndCombo();
  return picked;
}

void draw_standard(Workspace& work) {
  const std::string none = "none: a route";
  std::vector<std::string> names = standard_names();
  names.insert(names.begin(), none);
  if (const auto name =
          pick("Standard", public_name(work.editor.draft().design.text("standard").value_or(none)),
               names))
    work.editor.set_standard(*name == none ? "" : *name);
}

void draw_traveller(Workspace& work) {
  const auto set = [&work](const char* option, const std::string& value) {
    work.attempt([&] { work.editor.set_option(option, value); });
  };
  // A table from the command line stays on offer.
  std::vector<std::string> models = CostModel::names();
  if (const auto given = work.settings.study.spec().options.text("model");
      given && !std::ranges::contains(models, *given))
    models.push_back(*given);
  ImGui::BeginDisabled(work.editor.draft().design.has("standard"));
  if (const auto name = pick("Model", work.editor.options().traveller.model.name(), models))
    set("model", *name);
  if (std::optional<int> count = work.editor.options().neighbors;
      choose("Neighbours", count, neighbor_choices))
    set("neighbors", std::string(row_of(neighbor_choices, count).name));
  ImGui::EndDisabled();
}

/// Typed as on the command line; an empty box has the default.
void draw_values(Workspace& work) {
  const Options given = work.study().spec().options;
  const std::string limit =
      given.text("max_grade")
          .value_or(work.editor.draft().design.has("standard") ? "standard" : "no limit");
  const std::array<std::tuple<const char*, const char*, std::string>, 5> boxes{
      {{"max_grade", "Max grade", limit},
       {"speed", "Speed", "model's"},
       {"max_climb", "Max climb", limit},
       {"max_descent", "Descent", limit},
       {"max_slope", "Max slope", "45deg"}}};
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const auto& [option, label, hint] = boxes.at(i);
    if (i % 2 == 1) ImGui::SameLine(172);
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    ImGui::SameLine(i % 2 == 1 ? 236 : 88);
    if (const auto text =
            typed(fmt::format("##{}", option).c_str(), given.text(option).value_or(""), hint, 76))
      work.attempt([&] { work.editor.set_option(option, *text); });
  }
}

void draw_typed_stops(Workspace& work) {
  constexpr std::size_t most_rows = 4;
  Editor& editor = work.editor;
  const std::vector<Stop> stops = editor.stops();
  ImGui::PushID(static_cast<int>(stops.size()));  // A new box, so that it starts empty.
  const char* hint = stops.empty()       ? "Type the start: longitude,latitude"
                     : stops.size() == 1 ? "Type the goal"
                                         : "Type a via";
  if (const auto text = typed("##new", "", hint, -1); text && !text->empty()) {
    work.attempt([&] {
      editor.add_stop(editor.point(*text));
      work.frame_routes();
    });
  }
  ImGui::PopID();
  if (stops.empty()) return;
  ImGui::BeginChild("stops", {0, ImGui::GetFrameHeightWithSpacing() *
                                         static_cast<float>(std::min(stops.size(), most_rows)) -
                                     3});
  for (std::size_t i = 0; i < stops.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    ImGui::AlignTextToFramePadding();
    paragraph(pin_mark(i, stops.size()), stop_color(i, stops.size()));
    ImGui::SameLine(24);
    if (const auto text =
            typed("##stop", editor.terrain().geography().describe(stops[i].point), "", -28))
      work.attempt([&] { editor.move_stop(i, editor.point(*text)); });
    ImGui::SameLine();
    if (ImGui::Button("×")) editor.remove_stop(i);
    ImGui::PopID();
  }
  ImGui::EndChild();
}

}  // namespace

void draw_plan_section(Workspace& work) {
  draw_tools(work);
  if (work.is_watching) return;
  if (work.has_heights()) draw_standard(work);
  draw_traveller(work);
  if (work.has_heights()) draw_values(work);
  draw_typed_stops(work);
}

}  // namespace switchback::view
