#include "view/scene/ground_scene.h"

#include <osg/MatrixTransform>
#include <osg/Program>

namespace switchback::view {
namespace {

constexpr const char* vertex_shader = R"(#version 120
varying vec2 cells;
varying float depth;
void main() {
  cells = gl_Vertex.xy;
  gl_Position = ftransform();
  depth = gl_Position.w;
})";

constexpr const char* fragment_shader = R"(#version 120
#pragma import_defines(WASH, GRID)
uniform sampler2D relief, wash;
uniform vec4 wash_placing, sky;
uniform float span, haze_from;
varying vec2 cells;
varying float depth;
void main() {
  vec4 ground = texture2D(relief, (cells / span * 255.0 + 0.5) / 256.0);
  
  vec3 color = ground.rgb;
#ifdef WASH
  vec4 over = texture2D(wash, cells * wash_placing.xy + wash_placing.zw);
  color = mix(color, over.rgb * (0.6 + 0.45 * color.g), over.a);
#endif
#ifdef GRID
  vec2 per_pixel = fwidth(cells);
  vec2 off_border = abs(fract(cells) - 0.5) / per_pixel;
  float room = clamp(1.0 - 7.0 * max(per_pixel.x, per_pixel.y), 0.0, 1.0);
  color *= 1.0 - 0.3 * room * clamp(1.0 - min(off_border.x, off_border.y), 0.0, 1.0);
#endif
  float haze = clamp(1.0 - haze_from / depth, 0.0, 1.0);
  gl_FragColor = vec4(mix(color, sky.rgb, ground.a < 0.5 ? 1.0 : haze * haze), 1.0);
})";

}  // namespace

GroundScene::GroundScene(const Georeference& dem, GroundLook look, const Polyline& focus,
                         const Control& control)
    : frame(dem),
      overview(look.terrain, frame.compass(), focus, control),
      patches(overview, std::move(look)),
      size_(dem.size()),
      diagonal_(
          (frame.to_scene({-1, -1}, 0) - frame.to_scene(centre_of({size_.cols, size_.rows}), 0))
              .length()),
      root_(new osg::Group) {
  camera.least_distance = 6 * frame.cell_metres();
  camera.most_distance = 8 * diagonal_ + 100 * camera.least_distance;
  const osg::ref_ptr program(new osg::Program);
  program->addShader(new osg::Shader(osg::Shader::VERTEX, vertex_shader));
  program->addShader(new osg::Shader(osg::Shader::FRAGMENT, fragment_shader));
  osg::StateSet& state = *root_->getOrCreateStateSet();
  state.setAttribute(program);
  state.setMode(GL_LIGHTING, osg::StateAttribute::OFF);
  state.setRenderBinDetails(0, "TraversalOrderBin");
  state.addUniform(new osg::Uniform("relief", 0));
  state.addUniform(new osg::Uniform("wash", 1));
  state.addUniform(new osg::Uniform("sky", sky_color));
  root_->setCullingActive(false);
}

bool GroundScene::update() {
  const auto clearance = [this] {
    return camera.eye().z() - on_ground(frame.to_grid(camera.eye())).z();
  };
  while (clearance() < 0.05 * camera.distance && camera.pitch_deg < MapCamera::top_down) {
    camera.pitch_deg = std::min(camera.pitch_deg + 0.5, MapCamera::top_down);
  }
  camera.target.z() += std::max(0.0, 0.05 * camera.distance - clearance());
  const HeightRange heights = overview.style().range;
  camera.near = 0.01 * camera.distance;
  camera.far =
      std::min(camera.eye().length() + diagonal_ +
                   frame.exaggeration * (std::abs(heights.lowest) + std::abs(heights.highest)),
               1000 * camera.distance);
  return patches.update(camera, frame);
}

void GroundScene::assemble(const CellWash* wash, bool with_grid) {
  osg::StateSet& state = *root_->getStateSet();
  state.setDefine("WASH", wash != nullptr ? osg::StateAttribute::ON : osg::StateAttribute::OFF);
  state.setDefine("GRID", with_grid ? osg::StateAttribute::ON : osg::StateAttribute::OFF);
  if (wash == nullptr) wash = &no_wash_;
  state.setTextureAttribute(1, wash->texture());
  state.getOrCreateUniform("haze_from", osg::Uniform::FLOAT)
      ->set(static_cast<float>(std::max(1.2 * camera.distance, 400 * frame.cell_metres())));
  root_->removeChildren(0, root_->getNumChildren());
  for (const Patch* patch : patches.visible()) {
    const osg::ref_ptr placed(
        new osg::MatrixTransform(frame.placing(centre_of(patch->key.origin), patch->range.lowest)));
    placed->getOrCreateStateSet()->addUniform(
        new osg::Uniform("wash_placing", wash->placing(patch->key.origin)));
    placed->addChild(patch->node);
    root_->addChild(placed);
  }
}

osg::Vec3d GroundScene::on_ground(GridPoint point) const {
  const double drawn = patches.height_at(point);
  return frame.to_scene(point, std::isnan(drawn) ? overview.rough_height(point) : drawn);
}

std::optional<osg::Vec3d> GroundScene::pick(osg::Vec2d pixel) const {
  constexpr double stride = 1.002;
  const osg::Vec3d eye = camera.eye();
  const osg::Vec3d way = camera.ray(pixel);
  const auto height_over_ground = [&](double reach) {
    const osg::Vec3d point = eye + way * reach;
    return point.z() - patches.height_at(frame.to_grid(point)) * frame.exaggeration;
  };
  double above = camera.near;
  while (above < camera.far &&
         !(height_over_ground(above * stride) <= 0 && !(height_over_ground(above) <= 0)))
    above *= stride;
  if (above >= camera.far) return std::nullopt;
  double below = above * stride;
  for (int i = 0; i < 24; ++i)
    (height_over_ground((above + below) / 2) <= 0 ? below : above) = (above + below) / 2;
  // A ray that comes in under the rim has not met the ground.
  return height_over_ground(below) > -0.002 * below ? std::optional(eye + way * below)
                                                    : std::nullopt;
}

osg::Vec3d GroundScene::pick_or_level(osg::Vec2d pixel) const {
  if (const auto hit = pick(pixel)) return *hit;
  const osg::Vec3d way = camera.ray(pixel);
  const double reach = (camera.target.z() - camera.eye().z()) / way.z();
  return camera.eye() + way * (reach > 0 ? std::min(reach, 4 * camera.distance) : camera.distance);
}

void GroundScene::frame_on(const std::vector<GridPoint>& points) {
  std::vector<osg::Vec3d> placed;
  const auto add = [&](GridPoint point) {
    placed.push_back(frame.to_scene(
        point, overview.rough_height({std::clamp(point.col, 0.0, size_.cols - 1.0),
                                      std::clamp(point.row, 0.0, size_.rows - 1.0)})));
  };
  // The stops come last, and each of them counts.
  for (std::size_t i = 0; i < points.size();
       i +=
       i + 100 < points.size() ? std::min(points.size() / 2000 + 1, points.size() - 100 - i) : 1)
    add(points[i]);
  if (points.empty()) {
    for (const GridPoint corner : outline_of(size_.window(), 4)) add(corner);
  } else {
    for (const GridPoint corner :
         outline_of(window_of(cell_at(points.back())).grown(6).clipped_to(size_.window()), 1))
      add(corner);
  }
  camera.frame(placed, points.empty() ? 1 : 0.94);
}

void GroundScene::anchor_target() {
  const auto hit = pick({camera.left + camera.width / 2, camera.height / 2});
  if (!hit) return;
  camera.distance = (*hit - camera.eye()).length();
  camera.target = *hit;
}

void GroundScene::set_exaggeration(double exaggeration) {
  camera.target.z() *= exaggeration / frame.exaggeration;
  frame.exaggeration = exaggeration;
}

}  // namespace switchback::view
