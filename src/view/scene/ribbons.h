#pragma once

#include <osg/Camera>
#include <osg/Geometry>

#include "view/scene/ground_scene.h"

namespace switchback::view {

/// A point of a route on the ground as it is drawn.
struct DrapedPoint {
  osg::Vec3d at;
  double grade = 0;
  bool after_gap = false;
};

/// The route with a vertex wherever it crosses an edge of the drawn triangles, so it lies in them.
std::vector<DrapedPoint> drape(const std::vector<RoutePoint>& points, const GroundScene& scene);

/// Draws routes as bands of a constant width on the screen. They are projected in double precision
/// for each frame, and only their depth is drawn toward the eye, so they neither sink nor float.
class Ribbons {
 public:
  Ribbons();

  [[nodiscard]] osg::Node* node() const { return root_.get(); }
  void clear();

  void add(const std::vector<DrapedPoint>& line, const MapCamera& camera, Color casing,
           const std::function<Color(double grade)>& core, double scale = 1);

 private:
  void add_band(const osg::Vec3d& from, const osg::Vec3d& to, double radius, Color color,
                const MapCamera& camera);

  osg::ref_ptr<osg::Camera> root_;
  osg::ref_ptr<osg::Geometry> geometry_;
  osg::ref_ptr<osg::Vec3Array> vertices_;
  osg::ref_ptr<osg::Vec2Array> texels_;
  osg::ref_ptr<osg::Vec4ubArray> colors_;
  osg::ref_ptr<osg::DrawArrays> triangles_;
};

}  // namespace switchback::view
