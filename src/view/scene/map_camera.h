#pragma once

#include <optional>
#include <osg/Matrixd>
#include <osg/Vec2d>
#include <vector>

namespace switchback::view {

/// A camera that looks at a point on the ground. Screen positions are window pixels, y down.
class MapCamera {
 public:
  static constexpr double top_down = 90;

  osg::Vec3d target;
  double distance = 1000;
  double heading_deg = 0;
  double pitch_deg = 45;
  /// The part of the window that shows the scene: from `left` to its right edge.
  double left = 0, width = 1, height = 1;
  /// How much of that part the legends cover at the right, and labels above and below.
  double covered_right = 0, covered_top = 0, covered_bottom = 0;
  double near = 1, far = 1e6;
  double least_distance = 1, most_distance = 1e7;

  [[nodiscard]] osg::Vec3d eye() const { return target - forward() * distance; }
  [[nodiscard]] osg::Vec3d forward() const;
  [[nodiscard]] osg::Matrixd view() const;
  [[nodiscard]] osg::Matrixd projection() const;
  /// Pixels that one metre spans at a distance of one metre.
  [[nodiscard]] double focal_pixels() const;

  /// x and y on the screen, and the depth along the view in metres, from a point in view space.
  [[nodiscard]] osg::Vec3d view_to_screen(const osg::Vec3d& point) const;
  /// Unset for a point behind the camera.
  [[nodiscard]] std::optional<osg::Vec3d> to_screen(const osg::Vec3d& point) const;
  /// The unit direction from the eye through a pixel.
  [[nodiscard]] osg::Vec3d ray(osg::Vec2d pixel) const;

  /// Slides the camera so that `grabbed` lies under the pixel.
  void pan(const osg::Vec3d& grabbed, osg::Vec2d pixel);
  void orbit(osg::Vec2d pixels_moved);
  /// Keeps `toward` where it is on the screen.
  void zoom(const osg::Vec3d& toward, double factor);
  /// Moves so that the points fill `share` of the view that is not covered.
  void frame(const std::vector<osg::Vec3d>& points, double share);

  friend bool operator==(const MapCamera&, const MapCamera&) = default;

 private:
  [[nodiscard]] osg::Vec3d right() const;
};

}  // namespace switchback::view
