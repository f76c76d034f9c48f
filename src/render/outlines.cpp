// Trails and barriers as lines and shapes.

#include "render/stencil.h"
#include "switchback/render/relief.h"
#include "switchback/trails/network.h"

namespace switchback {

void paint_outlines(Picture& picture, const Terrain& terrain) {
  const Window cells =
      picture.cells().grown(2 * picture.step()).clipped_to(terrain.size().window());
  if (cells.empty()) return;
  Stencil stencil(picture);
  const std::vector<Outline> shapes = terrain.layer_outlines(cells);
  for (const Obstacle obstacle :
       {Obstacle::outside_area, Obstacle::blocked_class, Obstacle::barrier}) {
    Color color = obstacle_color(obstacle);
    const bool is_outside = obstacle == Obstacle::outside_area;
    const bool is_filled = !is_outside || terrain.outlines_show(obstacle);
    for (const Outline& shape : shapes) {
      if (shape.obstacle == obstacle && shape.is_area && is_filled) stencil.fill(shape.lines);
    }
    if (is_filled) stencil.paint({obstacle_name(obstacle), color}, is_outside);
    for (const Outline& shape : shapes) {
      for (std::size_t i = 0; i < shape.lines.size() && shape.obstacle == obstacle; ++i)
        stencil.stroke(shape.lines[i], shape.is_area ? 1.2 : shape.lines[i].size() == 1 ? 6 : 2);
    }
    color.alpha = 255;
    stencil.paint({obstacle_name(obstacle), color, true});
  }
  if (!terrain.has_trails()) return;
  const std::vector<Outline> trails = terrain.trails().network->outlines(cells);
  for (const Passage passage : {Passage::tunnel, Passage::trail, Passage::bridge}) {
    for (const Outline& trail : trails) {
      if (trail.passage == passage)
        stencil.stroke(trail.lines.front(), passage == Passage::bridge ? 3.2 : 1.4);
    }
    stencil.paint({passage == Passage::tunnel ? "tunnel" : "trail", trail_color(passage), true});
  }
}

}  // namespace switchback
