// The dialogs: unsaved work, a file in the way, and what to open.

#include <filesystem>

#include "view/ui/gui.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

namespace fs = std::filesystem;

/// The names in the typed folder that start with what is typed after it. Folders end in a slash.
const std::vector<std::string>& completions(const std::string& path) {
  constexpr std::size_t most_listed = 2000;
  static std::optional<std::string> listed_for;
  static std::vector<std::string> names;
  if (std::exchange(listed_for, path) == path && !ImGui::IsWindowAppearing()) return names;
  names = {"../"};
  const fs::path folder = fs::path(path).remove_filename();
  std::error_code error;
  const std::string start =
      fs::is_regular_file(path, error) ? "" : fs::path(path).filename().string();
  for (fs::directory_iterator entry(folder / ".", error), end;
       !error && entry != end && names.size() < most_listed; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (std::error_code ignored; name.starts_with(start) && !name.starts_with('.'))
      names.push_back(entry->is_directory(ignored) ? name + "/" : name);
  }
  std::ranges::sort(names);
  return names;
}

/// Returns true if the user has chosen.
bool draw_file_chooser(FileToOpen& file) {
  constexpr float width = 420;
  for (std::size_t i = 0; i < file_roles.size(); ++i) {
    if (i % 3 != 0) ImGui::SameLine(10 + 142 * static_cast<float>(i % 3));
    const Named<FileRole>& role = file_roles.at(i);
    if (ImGui::RadioButton(std::string(role.label()).c_str(), file.role == role.value))
      file.role = role.value;
  }
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  bool is_chosen = edit_text("##file", file.path, "Type a path, or choose below", width);
  ImGui::BeginChild("files", {width, 180}, true);
  for (const std::string& name : completions(file.path)) {
    if (!ImGui::Selectable(
            name.c_str(), name == fs::path(file.path).filename(),
            ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups))
      continue;
    file.path = (fs::path(file.path).remove_filename() / name).lexically_normal();
    is_chosen = ImGui::IsMouseDoubleClicked(0) && !name.ends_with('/');
  }
  ImGui::EndChild();
  ImGui::BeginDisabled(file.role != FileRole::friction);
  is_chosen =
      edit_text("##classes", file.classes, "Classes: nlcd, or a .csv", width / 2 - 4) || is_chosen;
  ImGui::SameLine();
  is_chosen =
      edit_text("##factor", file.factor, "Factor, or its attribute", width / 2 - 3) || is_chosen;
  ImGui::EndDisabled();
  return is_chosen;
}

bool answer(const char* label, int key) {
  const bool is_chosen = ImGui::Button(label) || is_pressed(key);
  ImGui::SameLine();
  return is_chosen;
}

}  // namespace

void draw_question(Workspace& work) {
  Files& files = work.files;
  constexpr const char* title = "Switchback";
  if (files.question != Question::none) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x / 2, 60}, ImGuiCond_Always, {0.5F, 0});
  if (!ImGui::BeginPopupModal(title, nullptr,
                              ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar))
    return;
  if (files.question == Question::unsaved) {
    ImGui::Text("Save your work to %s first?", files.save_path.c_str());
    if (answer("Save (Enter)", osgGA::GUIEventAdapter::KEY_Return)) files.save_and_leave();
    if (answer("Discard (D)", 'd')) files.discard_and_leave();
  } else if (files.question == Question::replace) {
    ImGui::Text("Saving would replace %s.", files.to_replace().c_str());
    if (answer("Replace (R)", 'r')) files.save(true);
  } else if (files.is_opening()) {
    ImGui::Text("Opening %s...", files.to_open.path.c_str());
  } else if (files.question == Question::open) {
    const bool is_chosen = draw_file_chooser(files.to_open);
    if (!files.message.empty()) paragraph(files.message, alarm);
    if (answer("Open (Enter)", osgGA::GUIEventAdapter::KEY_Return) || is_chosen) files.open();
  }
  if (answer("Cancel (Esc)", osgGA::GUIEventAdapter::KEY_Escape)) files.dismiss_question();
  if (files.question == Question::none) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace switchback::view
