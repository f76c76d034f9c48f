#pragma once

#include <imgui.h>

#include <string>

#include "switchback/render/color.h"

namespace switchback::view {

inline constexpr float panel_width = 330;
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

/// A drop-down list for an enumeration or an index. Returns true if it changed.
template <class Value, class Names>
bool choose(const char* label, Value& value, const Names& names, std::size_t count = 0) {
  int index = static_cast<int>(value);
  const bool changed = ImGui::Combo(label, &index, names.data(),
                                    static_cast<int>(count > 0 ? count : names.size()), 12);
  value = static_cast<Value>(index);
  return changed;
}

}  // namespace switchback::view
