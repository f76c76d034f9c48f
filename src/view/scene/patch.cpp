#include "view/scene/patch.h"

#include <cstring>
#include <osg/Geometry>
#include <osg/Texture2D>

#include "view/scene/wall_blocks.h"

namespace switchback::view {
namespace {

/// The picture's transparency cuts the holes, so the mesh reaches a little way into them.
void extend_into_holes(std::vector<float>& heights, Window vertices) {
  const std::vector<float> known = heights;
  for_each_cell(vertices, [&](Cell vertex) {
    if (!std::isnan(known[vertices.index_of(vertex)])) return;
    float sum = 0;
    float count = 0;
    for_each_cell(window_of(vertex).grown(1).clipped_to(vertices), [&](Cell other) {
      const float height = known[vertices.index_of(other)];
      if (!std::isnan(height)) std::tie(sum, count) = std::pair(sum + height, count + 1);
    });
    if (count > 0) heights[vertices.index_of(vertex)] = sum / count;
  });
}

Picture paint(PatchKey key, const Overview& overview, const GroundLook& look, HeightGrid& heights,
              std::vector<Overview::Chunk>& unread, const Control& control) {
  // The outer texels lie on the border, so neighbours meet without a seam.
  const double texel = key.span / (PatchKey::texels - 1.0);
  Picture picture{
      PatchKey::texels, PatchKey::texels, centre_of(key.origin), {texel, 0}, {0, texel}};
  heights =
      overview.heights(picture.cells().grown(3 * picture.step()), picture.step(), unread, control);
  ReliefStyle style = overview.style();
  style.has_sea = style.has_sea && look.terrain.elevation().source().has_heights();
  if (look.surface == Surface::slope) style.tint = Tint::slope;
  if (look.surface == Surface::blocked || look.is_board || look.costs) style.tint = Tint::plain;
  if (look.surface == Surface::contours) style.contour_interval_m = contour_interval(overview);
  if (look.surface == Surface::imagery && look.imagery) {
    look.imagery(picture);
    style.tint = Tint::kept;
  }
  paint_relief(picture, heights, style);
  if (look.costs) paint_costs(picture, *look.costs, look.cost_range);
  // Finding the cover of a sketch would mean reading all its ground.
  if (unread.empty() && (look.surface == Surface::blocked || has_cover(look.terrain))) {
    paint_cover(picture, look.terrain, look.surface == Surface::blocked, control);
  }
  if (look.roadbed) paint_roadbed(picture, *look.roadbed);
  if (look.isochrone_costs) paint_isolines(picture, *look.isochrone_costs, look.isochrones);
  return picture;
}

osg::ref_ptr<osg::Texture2D> texture_of(const Picture& picture, bool fine_filtering) {
  const osg::ref_ptr image(new osg::Image);
  image->allocateImage(picture.width, picture.height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
  std::memcpy(image->data(), picture.pixels.data(), picture.pixels.size() * sizeof(Color));
  osg::ref_ptr texture(new osg::Texture2D(image));
  texture->setFilter(osg::Texture::MIN_FILTER,
                     fine_filtering ? osg::Texture::LINEAR_MIPMAP_LINEAR : osg::Texture::LINEAR);
  texture->setMaxAnisotropy(fine_filtering ? 8 : 1);
  texture->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
  texture->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
  texture->setUnRefImageDataAfterApply(true);
  return texture;
}

/// A hole is a pit down to `floor_m`, in the colour of the sky, so that nothing shows through it.
osg::ref_ptr<osg::Geometry> mesh_of(const Patch& patch, const Picture& picture, double floor_m) {
  const int side = patch.key.quads() + 1;
  const osg::ref_ptr vertices(new osg::Vec3Array);
  const osg::ref_ptr triangles(new osg::DrawElementsUShort(GL_TRIANGLES));
  for_each_cell({0, 0, side, side}, [&](Cell at) {
    const float height = patch.heights[vertices->size()];
    vertices->push_back(osg::Vec3d(at.col * patch.key.step(), at.row * patch.key.step(),
                                   (std::isnan(height) ? floor_m : height) - patch.range.lowest));
  });
  const auto add_quad = [&](std::array<int, 4> corners, std::initializer_list<int> tops) {
    if (std::ranges::all_of(tops, [&](int i) { return std::isnan(patch.heights[i]); })) return;
    for (const int i : {0, 1, 2, 0, 2, 3}) triangles->push_back(corners[i]);
  };
  for_each_cell({0, 0, side - 1, side - 1}, [&](Cell at) {
    const int i = at.row * side + at.col;
    add_quad({i, i + 1, i + side + 1, i + side}, {i, i + 1, i + side + 1, i + side});
  });
  // A skirt hangs from each border, and hides the crack beside a patch of another size.
  for (const auto& [first, stride] : {std::pair(0, 1), std::pair(0, side),
                                      std::pair(side - 1, side), std::pair(side * (side - 1), 1)}) {
    // The crack is about as deep as the border bends.
    std::vector<float> bends(side);
    for (int i = 1; i + 1 < side; ++i) {
      const float* height = &patch.heights[first + i * stride];
      bends[i] = std::max(0.0F, std::abs(height[-stride] - 2 * *height + height[stride]));
    }
    for (int i = 0; i < side; ++i) {
      const float depth = 2 * *std::max_element(bends.begin() + std::max(i - 3, 0),
                                                bends.begin() + std::min(i + 4, side));
      const int top = first + i * stride;
      const int low = static_cast<int>(vertices->size());
      const auto texel = [&](int vertex) { return vertex * (picture.width - 1) / (side - 1); };
      const bool is_in_hole =
          picture.pixels[texel(top / side) * picture.width + texel(top % side)].alpha == 0;
      osg::Vec3 foot = (*vertices)[top];
      foot.z() = is_in_hole ? static_cast<float>(floor_m - patch.range.lowest) : foot.z() - depth;
      vertices->push_back(foot);
      if (i > 0) add_quad({top - stride, top, low, low - 1}, {top - stride, top});
    }
  }
  osg::ref_ptr mesh(new osg::Geometry);
  mesh->setUseDisplayList(false);
  mesh->setUseVertexBufferObjects(true);
  mesh->setVertexArray(vertices);
  mesh->addPrimitiveSet(triangles);
  return mesh;
}

}  // namespace

double contour_interval(const Overview& overview) {
  return switchback::contour_interval(overview.style().range, 40);
}

double Patch::height_at(GridPoint point) const {
  const int quads = key.quads();
  const GridPoint place = (point - centre_of(key.origin)) * (1.0 / key.step());
  const Cell quad{std::clamp(floor_to_int(place.col), 0, quads - 1),
                  std::clamp(floor_to_int(place.row), 0, quads - 1)};
  const auto [across, down] = place - centre_of(quad);
  const float* corner = &heights[quad.row * (quads + 1) + quad.col];
  const double between = across > down ? corner[1] : corner[quads + 1];
  return corner[0] + std::max(across, down) * (between - corner[0]) +
         std::min(across, down) * (corner[quads + 2] - between);
}

Patch build_patch(PatchKey key, const Overview& overview, const GroundLook& look,
                  const Control& control) {
  HeightGrid heights;
  std::vector<Overview::Chunk> unread;
  const Picture picture = paint(key, overview, look, heights, unread, control);
  Patch patch{key, {}, {}, nullptr, picture.keys, std::move(unread)};
  const Window vertices{0, 0, key.quads() + 1, key.quads() + 1};
  for_each_cell(vertices, [&](Cell at) {
    patch.heights.push_back(heights.at(centre_of(key.origin) + centre_of(at) * key.step()));
  });
  // A strip of ground can be thinner than the mesh.
  for_each_cell(heights.samples, [&](Cell sample) {
    const Cell nearest =
        cell_at((centre_of(sample) * heights.step - centre_of(key.origin)) * (1.0 / key.step()));
    if (!vertices.contains(nearest)) return;
    float& height = patch.heights[vertices.index_of(nearest)];
    if (std::isnan(height)) height = heights.sample(sample);
  });
  extend_into_holes(patch.heights, vertices);
  for (const float height : patch.heights) patch.range.add(height);
  if (patch.range.empty()) return patch;

  const osg::ref_ptr<osg::Geometry> mesh =
      mesh_of(patch, picture, std::min(patch.range.lowest, overview.style().range.lowest));
  osg::StateSet& state = *mesh->getOrCreateStateSet();
  state.setTextureAttribute(0, texture_of(picture, look.fine_filtering));
  state.addUniform(new osg::Uniform("span", static_cast<float>(key.span)));
  patch.node = new osg::Group;
  patch.node->addChild(mesh);
  if (const osg::ref_ptr<osg::Node> blocks = wall_blocks(patch, look.terrain))
    patch.node->addChild(blocks);
  return patch;
}

}  // namespace switchback::view
