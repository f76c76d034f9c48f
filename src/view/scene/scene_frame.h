#pragma once

#include <osg/Matrixd>

#include "switchback/gis/georeference.h"

namespace switchback::view {

/// The scene's axes: metres east and north of the DEM's centre, and exaggerated metres up.
class SceneFrame {
 public:
  explicit SceneFrame(const Georeference& dem)
      : centre_(dem.size().centre()),
        compass_(dem.compass_at(centre_)),
        metric_(dem.metric_at(centre_)) {}

  [[nodiscard]] osg::Vec3d to_scene(GridPoint point, double height) const {
    return {metric_.dot(point - centre_, compass_.east),
            metric_.dot(point - centre_, compass_.north), height * exaggeration};
  }
  [[nodiscard]] GridPoint to_grid(const osg::Vec3d& point) const {
    return centre_ + compass_.east * point.x() + compass_.north * point.y();
  }
  /// Places vertices that are given in cells and metres from `origin`. Being small, they keep their
  /// precision as floats.
  [[nodiscard]] osg::Matrixd placing(GridPoint origin, double height) const {
    const osg::Vec3d at = to_scene(origin, height);
    const osg::Vec3d col = to_scene(centre_ + GridPoint{1, 0}, 0);
    const osg::Vec3d row = to_scene(centre_ + GridPoint{0, 1}, 0);
    return {col.x(), col.y(),      0, 0,      row.x(), row.y(), 0, 0, 0,
            0,       exaggeration, 0, at.x(), at.y(),  at.z(),  1};
  }
  [[nodiscard]] double cell_metres() const { return metric_.cell_size(); }
  [[nodiscard]] const Compass& compass() const { return compass_; }

  double exaggeration = 1;

 private:
  GridPoint centre_;
  Compass compass_;
  Metric metric_;
};

}  // namespace switchback::view
