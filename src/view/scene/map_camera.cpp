#include "view/scene/map_camera.h"

#include <algorithm>
#include <osg/BoundingBox>

namespace switchback::view {
namespace {

constexpr double field_of_view_deg = 32;

}  // namespace

osg::Vec3d MapCamera::forward() const {
  const double heading = osg::DegreesToRadians(heading_deg);
  const double pitch = osg::DegreesToRadians(pitch_deg);
  return {std::sin(heading) * std::cos(pitch), std::cos(heading) * std::cos(pitch),
          -std::sin(pitch)};
}

osg::Vec3d MapCamera::right() const {
  const double heading = osg::DegreesToRadians(heading_deg);
  return {std::cos(heading), -std::sin(heading), 0};
}

osg::Matrixd MapCamera::view() const {
  return osg::Matrixd::lookAt(eye(), target, right() ^ forward());
}

osg::Matrixd MapCamera::projection() const {
  return osg::Matrixd::perspective(field_of_view_deg, width / height, near, far);
}

double MapCamera::focal_pixels() const {
  return height / 2 / std::tan(osg::DegreesToRadians(field_of_view_deg / 2));
}

osg::Vec3d MapCamera::view_to_screen(const osg::Vec3d& point) const {
  const double scale = focal_pixels() / -point.z();
  return {left + width / 2 + point.x() * scale, height / 2 - point.y() * scale, -point.z()};
}

std::optional<osg::Vec3d> MapCamera::to_screen(const osg::Vec3d& point) const {
  const osg::Vec3d seen = point * view();
  return seen.z() < 0 ? std::optional(view_to_screen(seen)) : std::nullopt;
}

osg::Vec3d MapCamera::ray(osg::Vec2d pixel) const {
  osg::Vec3d way = forward() * focal_pixels() + right() * (pixel.x() - left - width / 2) +
                   (right() ^ forward()) * (height / 2 - pixel.y());
  way.normalize();
  return way;
}

void MapCamera::pan(const osg::Vec3d& grabbed, osg::Vec2d pixel) {
  const osg::Vec3d way = ray(pixel);
  const double reach = (grabbed.z() - eye().z()) / way.z();
  // Near the horizon a pixel is any distance.
  if (reach > 0 && reach < 20 * distance) target += grabbed - (eye() + way * reach);
}

void MapCamera::orbit(osg::Vec2d pixels_moved) {
  constexpr double degrees_per_pixel = 0.3;
  heading_deg = std::remainder(heading_deg + pixels_moved.x() * degrees_per_pixel, 360);
  pitch_deg = std::clamp(pitch_deg + pixels_moved.y() * degrees_per_pixel, 5.0, top_down);
}

void MapCamera::zoom(const osg::Vec3d& toward, double factor) {
  factor = std::clamp(distance * factor, least_distance, most_distance) / distance;
  target = toward + (target - toward) * factor;
  distance *= factor;
}

void MapCamera::frame(const std::vector<osg::Vec3d>& points, double share) {
  osg::BoundingBoxd box;
  for (const osg::Vec3d& point : points) box.expandBy(point);
  target = box.center();
  distance = std::max(6 * box.radius(), least_distance);
  constexpr double margin = 30;
  const osg::Vec2d room(std::max(width - covered_right - 2 * margin, width / 4),
                        std::max(height - covered_top - covered_bottom, height / 4));
  const osg::Vec3d middle(left + (width - covered_right) / 2,
                          (height + covered_top - covered_bottom) / 2, 0);
  for (int round = 0; round < 24; ++round) {
    osg::BoundingBoxd seen;
    for (const osg::Vec3d& point : points) seen.expandBy(to_screen(point).value_or(osg::Vec3d()));
    const osg::Vec3d off = (seen.center() - middle) * (distance / focal_pixels());
    target += right() * off.x() - (right() ^ forward()) * off.y();
    const double filled =
        std::max((seen.xMax() - seen.xMin()) / room.x(), (seen.yMax() - seen.yMin()) / room.y());
    distance = std::max({distance * std::sqrt(filled / share), 1.2 * box.radius(), least_distance});
  }
}

}  // namespace switchback::view
