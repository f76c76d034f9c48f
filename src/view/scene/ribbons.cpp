#include "view/scene/ribbons.h"

#include <osg/Depth>

namespace switchback::view {
namespace {

constexpr double casing_radius = 4.4;  // Pixels.
constexpr double core_radius = 2.7;

/// A disc with a soft edge. A band stretches its middle.
osg::ref_ptr<osg::Texture2D> disc_texture() {
  constexpr int side = 32;
  const osg::ref_ptr image(new osg::Image);
  image->allocateImage(side, side, 1, GL_ALPHA, GL_UNSIGNED_BYTE);
  for_each_cell({0, 0, side, side}, [&](Cell at) {
    const double radius = grid_length(centre_of(at) - GridPoint{15.5, 15.5}) / 15.5;
    *image->data(at.col, at.row) =
        static_cast<unsigned char>(255 * std::clamp((1 - radius) * 3.2, 0.0, 1.0));
  });
  osg::ref_ptr texture(new osg::Texture2D(image));
  texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
  return texture;
}

struct Band {
  osg::Vec3d from, to;  ///< On the screen.
  double grade;
};

/// The parts of the line in front of the camera, with steps under two pixels merged.
std::vector<Band> project(const std::vector<DrapedPoint>& line, const MapCamera& camera) {
  const osg::Matrixd view = camera.view();
  const double nearest = -2 * camera.near;
  std::vector<Band> bands;
  for (std::size_t i = 1, first = 0; i < line.size(); ++i) {
    if (line[i].after_gap) first = i;
    osg::Vec3d from = line[first].at * view;
    osg::Vec3d to = line[i].at * view;
    if (from.z() > nearest && to.z() > nearest) first = i;
    if (first == i) continue;
    for (osg::Vec3d* end : {&from, &to}) {
      if (end->z() > nearest)
        *end = from + (to - from) * ((nearest - from.z()) / (to.z() - from.z()));
    }
    from = camera.view_to_screen(from);
    to = camera.view_to_screen(to);
    const bool is_last = i + 1 == line.size() || line[i + 1].after_gap;
    if (std::hypot(to.x() - from.x(), to.y() - from.y()) < 2 && !is_last) continue;
    bands.push_back({from, to, line[i].grade});
    first = i;
  }
  return bands;
}

}  // namespace

std::vector<DrapedPoint> drape(const std::vector<RoutePoint>& points, const GroundScene& scene) {
  std::vector<DrapedPoint> line;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const GridPoint to = points[i].at;
    const GridPoint from = i == 0 || points[i].after_gap ? to : points[i - 1].at;
    // A route has a vertex on every row and column of centres already. That leaves the diagonals.
    if (const Patch* patch = scene.patches.patch_at((from + to) * 0.5)) {
      const auto diagonal = [patch](GridPoint point) {
        return (point.col - patch->key.origin.col - point.row + patch->key.origin.row) /
               patch->key.step();
      };
      const double along = (std::round(diagonal((from + to) * 0.5)) - diagonal(from)) /
                           (diagonal(to) - diagonal(from));
      if (along > 0 && along < 1)
        line.push_back({scene.on_ground(from + (to - from) * along), points[i].grade});
    }
    line.push_back({scene.on_ground(to), points[i].grade, points[i].after_gap});
  }
  return line;
}

Ribbons::Ribbons()
    : root_(new osg::Camera),
      geometry_(new osg::Geometry),
      vertices_(new osg::Vec3Array),
      texels_(new osg::Vec2Array),
      colors_(new osg::Vec4ubArray(osg::Array::BIND_PER_VERTEX)),
      triangles_(new osg::DrawArrays(GL_TRIANGLES)) {
  colors_->setNormalize(true);
  geometry_->setUseDisplayList(false);
  geometry_->setVertexArray(vertices_);
  geometry_->setTexCoordArray(0, texels_);
  geometry_->setColorArray(colors_);
  geometry_->addPrimitiveSet(triangles_);
  geometry_->setCullingActive(false);
  root_->setReferenceFrame(osg::Transform::ABSOLUTE_RF);
  root_->setRenderOrder(osg::Camera::NESTED_RENDER);
  root_->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
  root_->addChild(geometry_);
  osg::StateSet& state = *root_->getOrCreateStateSet();
  state.setRenderBinDetails(1, "RenderBin");
  state.setTextureAttributeAndModes(0, disc_texture());
  state.setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0, 1, false));
  state.setMode(GL_BLEND, osg::StateAttribute::ON);
  state.setMode(GL_LIGHTING, osg::StateAttribute::OFF);
}

void Ribbons::clear() {
  vertices_->clear();
  texels_->clear();
  colors_->clear();
  triangles_->setCount(0);
}

void Ribbons::add(const std::vector<DrapedPoint>& line, const MapCamera& camera, Color casing,
                  const std::function<Color(double grade)>& core, double scale) {
  const std::vector<Band> bands = project(line, camera);
  for (const Band& band : bands)
    add_band(band.from, band.to, scale * casing_radius, casing, camera);
  for (const Band& band : bands)
    add_band(band.from, band.to, scale * core_radius, core(band.grade), camera);
  triangles_->setCount(static_cast<int>(vertices_->size()));
  for (osg::Array* array : std::array<osg::Array*, 3>{vertices_, texels_, colors_}) array->dirty();
  geometry_->dirtyBound();
}

void Ribbons::add_band(const osg::Vec3d& from, const osg::Vec3d& to, double radius, Color color,
                       const MapCamera& camera) {
  // Enough to clear ground that leans away at 80 degrees, over the width of the band.
  const double pull = 1 - 6 * casing_radius / camera.focal_pixels();
  osg::Vec3d along(to.x() - from.x(), to.y() - from.y(), 0);
  along = along.length() > 1e-6 ? along * (radius / along.length()) : osg::Vec3d(radius, 0, 0);
  const osg::Vec3d across(-along.y(), along.x(), 0);
  const std::array<std::pair<osg::Vec3d, float>, 4> stations{
      {{from - along, 0.02F}, {from, 0.5F}, {to, 0.5F}, {to + along, 0.98F}}};
  for (std::size_t part = 0; part < 3; ++part) {
    for (const Cell corner :
         {Cell{0, -1}, Cell{1, -1}, Cell{1, 1}, Cell{0, -1}, Cell{1, 1}, Cell{0, 1}}) {
      const auto& [centre, u] = stations[part + corner.col];
      const osg::Vec3d at = centre + across * corner.row;
      const double depth =
          (camera.far + camera.near - 2 * camera.far * camera.near / (at.z() * pull)) /
          (camera.far - camera.near);
      vertices_->push_back(osg::Vec3d(2 * (at.x() - camera.left) / camera.width - 1,
                                      1 - 2 * at.y() / camera.height, depth));
      texels_->push_back({u, corner.row < 0 ? 0.02F : 0.98F});
      colors_->push_back({color.red, color.green, color.blue, color.alpha});
    }
  }
}

}  // namespace switchback::view
