#pragma once

#include <imgui.h>

#include <array>
#include <optional>
#include <span>
#include <string>

#include "switchback/base/names.h"
#include "switchback/render/color.h"
#include "text/strings.h"

namespace switchback::view {

inline constexpr float panel_width = 330;
inline constexpr int legend_width = 170;
inline constexpr Color card{255, 255, 255, 225};
inline constexpr Color soil_color{226, 218, 202};
inline constexpr Color ink{32, 36, 44};
inline constexpr Color white{255, 255, 255};
inline constexpr Color alarm{184, 32, 32};

inline ImU32 packed(Color color) {
  return IM_COL32(color.red, color.green, color.blue, color.alpha);
}
inline ImVec2 pixel(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

/// Wrapped, and never read as a format string.
inline void paragraph(const std::string& text, Color color = ink) {
  ImGui::PushStyleColor(ImGuiCol_Text, packed(color));
  ImGui::TextWrapped("%s", text.c_str());
  ImGui::PopStyleColor();
}

/// "S", "1" or "G".
inline std::string pin_mark(std::size_t index, std::size_t count) {
  return index == 0 ? "S" : index + 1 == count ? "G" : std::to_string(index);
}

/// A box of text. Returns what was typed once the user presses Enter or moves on.
inline std::optional<std::string> typed(const char* label, const std::string& text,
                                        const std::string& hint, float width) {
  std::array<char, 1024> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  // ImGui keeps the text only while the box is active.
  static std::string pending;
  ImGui::SetNextItemWidth(width);
  if (ImGui::InputTextWithHint(label, hint.c_str(), buffer.data(), buffer.size(),
                               ImGuiInputTextFlags_AutoSelectAll))
    pending = buffer.data();
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(std::string(trimmed(pending)))
                                             : std::nullopt;
}

/// A box that changes the text with each key. Returns true for Enter.
inline bool edit_text(const char* label, std::string& text, const char* hint, float width) {
  std::array<char, 1024> buffer{};
  text.copy(buffer.data(), buffer.size() - 1);
  ImGui::SetNextItemWidth(width);
  const bool is_entered = ImGui::InputTextWithHint(
      label, hint, buffer.data(), buffer.size(),
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive() || is_entered) text = buffer.data();
  return is_entered;
}

/// A square of colour, with the next item beside it.
inline void swatch(Color color) {
  const float side = ImGui::GetTextLineHeight();
  const ImVec2 at = ImGui::GetCursorScreenPos();
  color.alpha = 255;
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + 2}, {at.x + side - 3, at.y + side - 1},
                                            packed(color), 2);
  ImGui::Dummy({side - 6, side});
  ImGui::SameLine();
}

/// A drop-down list of the first `offered` rows of a table. Returns true if the value changed.
template <class Value, std::size_t count>
bool choose(const char* label, Value& value, const Names<Value, count>& table,
            std::size_t offered = count) {
  const Value before = value;
  if (!ImGui::BeginCombo(label, std::string(row_of(table, value).label()).c_str())) return false;
  for (const Named<Value>& row : std::span(table).first(offered)) {
    if (ImGui::Selectable(std::string(row.label()).c_str(), row.value == before)) value = row.value;
  }
  ImGui::EndCombo();
  return value != before;
}

}  // namespace switchback::view
