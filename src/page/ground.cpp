#include "page/model.h"
#include "page/packing.h"

namespace switchback {
namespace {

/// Holes take the heights beside them, since the mesh must be whole; the picture shows them.
void bridge_holes(std::span<float> row, float otherwise) {
  for (auto hole = row.begin(); (hole = std::find_if(hole, row.end(), [](float h) {
                                   return std::isnan(h);
                                 })) != row.end();) {
    const auto end = std::find_if(hole, row.end(), [](float h) { return !std::isnan(h); });
    const float after = end != row.end() ? *end : hole != row.begin() ? hole[-1] : otherwise;
    const float before = hole != row.begin() ? hole[-1] : after;
    const auto steps = static_cast<float>(end - hole + 1);
    for (float i = 1; hole != end; ++i) *hole++ = std::lerp(before, after, i / steps);
  }
}

}  // namespace

nlohmann::json describe_ground(const Frame& frame, const Backdrop& backdrop,
                               const Terrain& terrain) {
  constexpr double most_quads = 768;
  constexpr double levels = 16'000;
  const Area& area = frame.area();
  const double cell_pixels =
      terrain.geography().metric_at(frame.origin()).cell_size() / frame.metres_per_pixel();
  const double spacing = std::max(cell_pixels / 2, std::max(area.width, area.height) / most_quads);
  const Window mesh{0, 0, static_cast<int>(area.width / spacing) + 2,
                    static_cast<int>(area.height / spacing) + 2};
  HeightRange range = backdrop.heights.range();
  if (range.empty()) range = {0, 0};
  const double step_m = std::max(range.highest - range.lowest, 1.0) / levels;

  // Each is the change from the one before, in two bytes, which deflates well.
  std::string changes;
  std::vector<float> row(mesh.cols);
  long last = 0;
  for (int y = 0; y < mesh.rows; ++y) {
    for (int x = 0; x < mesh.cols; ++x)
      row[x] = backdrop.heights.at(
          frame.place_of({area.width * x / (mesh.cols - 1), area.height * y / (mesh.rows - 1)}));
    bridge_holes(row, static_cast<float>(range.lowest));
    for (const float height : row) {
      const long level = std::lround((height - range.lowest) / step_m);
      const auto change = static_cast<std::uint16_t>(level - std::exchange(last, level));
      changes += {static_cast<char>(change & 0xFF), static_cast<char>(change >> 8)};
    }
  }
  return {{"width", area.width * frame.metres_per_pixel()},
          {"height", area.height * frame.metres_per_pixel()},
          {"cols", mesh.cols},
          {"rows", mesh.rows},
          {"step", step_m},
          {"relief", levels * step_m},
          {"changes", deflated(changes)}};
}

}  // namespace switchback
