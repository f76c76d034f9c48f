#pragma once

#include <osg/Group>

#include "switchback/render/roadbed.h"
#include "switchback/view/viewer.h"
#include "view/scene/overview.h"

namespace switchback::view {

/// A square of the ground between cell centres, `span` cells a side: a power of two.
struct PatchKey {
  static constexpr int most_quads = 32;
  static constexpr int texels = 256;
  static constexpr int least_span = 4;

  Cell origin;
  int span = 0;

  /// Cells between mesh vertices.
  [[nodiscard]] int step() const { return std::max(1, span / most_quads); }
  [[nodiscard]] int quads() const { return span / step(); }
  [[nodiscard]] Window cells() const { return {origin.col, origin.row, span + 1, span + 1}; }
  [[nodiscard]] PatchKey child(int index) const {
    return {origin + Cell{index % 2 * span / 2, index / 2 * span / 2}, span / 2};
  }
};

/// Everything that decides how the ground is painted.
struct GroundLook {
  Terrain terrain;
  Surface surface = Surface::elevation;
  bool is_board = false;
  Imagery imagery{};
  std::shared_ptr<const CellValues> costs{};
  HeightRange cost_range{};
  std::shared_ptr<const CellValues> isochrone_costs{};
  std::vector<double> isochrones{};
  std::shared_ptr<const std::vector<RoadbedPart>> roadbed{};
  /// A software renderer cannot afford mipmaps.
  bool fine_filtering = false;
};

/// The mesh and the picture of one square.
struct Patch {
  PatchKey key;
  /// At the vertices, row by row. NaN well inside a hole.
  std::vector<float> heights;
  HeightRange range;
  /// In cells from the origin, and metres above range.lowest. Null if there is no ground.
  osg::ref_ptr<osg::Group> node;
  /// What its picture has on it.
  std::vector<Key> keys{};
  /// What must be read before it is more than a sketch.
  std::vector<Overview::Chunk> unread{};
  /// Why it could not be built, if so.
  std::string error{};

  /// On the triangles as they are drawn.
  [[nodiscard]] double height_at(GridPoint point) const;
};

Patch build_patch(PatchKey key, const Overview& overview, const GroundLook& look,
                  const Control& control);

/// The height between contour lines on the contours surface.
double contour_interval(const Overview& overview);

}  // namespace switchback::view
