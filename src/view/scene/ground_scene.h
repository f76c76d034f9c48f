#pragma once

#include "view/scene/cell_wash.h"
#include "view/scene/patch_tree.h"

namespace switchback::view {

inline const osg::Vec4 sky_color{0.835F, 0.865F, 0.9F, 1};

/// The ground as the camera sees it: what is drawn, and where things lie on it.
class GroundScene {
 public:
  /// The first view will be of `focus`.
  GroundScene(const Georeference& dem, GroundLook look, const Polyline& focus,
              const Control& control);

  MapCamera camera;
  SceneFrame frame;
  const Overview overview;
  PatchTree patches;

  [[nodiscard]] osg::Node* node() const { return root_.get(); }
  /// Keeps the camera above the ground and pages patches. Returns true if the picture changed.
  bool update();
  /// Puts the chosen patches under node(). `wash` may be null.
  void assemble(const CellWash* wash, bool with_grid);

  /// A point on the drawn ground, or at a rough height where none is drawn.
  [[nodiscard]] osg::Vec3d on_ground(GridPoint point) const;
  /// The drawn ground under a pixel.
  [[nodiscard]] std::optional<osg::Vec3d> pick(osg::Vec2d pixel) const;
  /// The same, or else a point level with the camera's target.
  [[nodiscard]] osg::Vec3d pick_or_level(osg::Vec2d pixel) const;

  /// Frames the points, or the whole DEM if there are none.
  void frame_on(const std::vector<GridPoint>& points);
  /// Slides the target along the line of sight to the ground, so that orbits turn about what is
  /// seen.
  void anchor_target();
  void set_exaggeration(double exaggeration);

 private:
  GridSize size_;
  double diagonal_;
  osg::ref_ptr<osg::Group> root_;
  CellWash no_wash_;
};

}  // namespace switchback::view
