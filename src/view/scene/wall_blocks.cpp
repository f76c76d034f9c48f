#include "view/scene/wall_blocks.h"

#include <osg/Geometry>
#include <osg/Program>

#include "switchback/terrain/ground.h"

namespace switchback::view {

osg::ref_ptr<osg::Node> wall_blocks(const Patch& patch, const Terrain& terrain) {
  constexpr int widest_span = 128;
  if (patch.key.span > widest_span || !terrain.has_layers()) return nullptr;
  Ground ground(terrain);
  const Cell origin = patch.key.origin;
  const double cell_metres = ground.metric().at(centre_of(origin)).cell_size();
  const osg::ref_ptr vertices(new osg::Vec3Array);
  const osg::ref_ptr colors(new osg::Vec4Array(osg::Array::BIND_PER_VERTEX));
  const auto add_face = [&](std::array<osg::Vec3, 4> corners, float light) {
    for (const int i : {0, 1, 2, 0, 2, 3}) {
      vertices->push_back(corners[i]);
      colors->push_back({0.43F * light, 0.46F * light, 0.55F * light, 1});
    }
  };
  for_each_cell({origin.col, origin.row, patch.key.span, patch.key.span}, [&](Cell cell) {
    if (ground.obstacle(cell) != Obstacle::wall) return;
    constexpr std::array<GridPoint, 4> corners{
        {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}};
    constexpr std::array<Cell, 4> beyond{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
    constexpr std::array light{0.85F, 0.55F, 0.68F, 0.8F};
    std::array<osg::Vec3, 4> tops;
    for (std::size_t i = 0; i < 4; ++i) {
      const GridPoint at = centre_of(cell) + corners[i];
      tops[i] = osg::Vec3d(at.col - origin.col, at.row - origin.row,
                           ground.height(at) - patch.range.lowest + 0.6 * cell_metres);
    }
    add_face(tops, 1);
    const osg::Vec3 down =
        osg::Vec3d(0, 0, -cell_metres * (patch.range.highest > patch.range.lowest ? 1.5 : 0.6));
    for (std::size_t i = 0; i < 4; ++i) {
      const osg::Vec3& next = tops[(i + 1) % 4];
      if (ground.obstacle(cell + beyond[i]) != Obstacle::wall)
        add_face({tops[i], next, next + down, tops[i] + down}, light[i]);
    }
  });
  if (vertices->empty()) return nullptr;
  const osg::ref_ptr blocks(new osg::Geometry);
  blocks->setUseDisplayList(false);
  blocks->setUseVertexBufferObjects(true);
  blocks->setVertexArray(vertices);
  blocks->setColorArray(colors);
  blocks->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, static_cast<int>(vertices->size())));
  blocks->getOrCreateStateSet()->setAttribute(
      new osg::Program);  // Plain colours, not the ground's shader.
  return blocks;
}

}  // namespace switchback::view
