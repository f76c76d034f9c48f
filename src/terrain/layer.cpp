#include "switchback/terrain/layer.h"

namespace switchback {

std::string_view describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::none:
      return "open ground";
    case Obstacle::hole:
      return "a cell with no height";
    case Obstacle::wall:
      return "a wall";
    case Obstacle::barrier:
      return "a barrier (`avoid`)";
    case Obstacle::outside_area:
      return "ground outside the allowed area (`within`)";
    case Obstacle::blocked_class:
      return "blocked land cover (`friction`, `penalty` or `cost`)";
    case Obstacle::uncovered:
      return "ground that the friction or cost raster does not cover";
    case Obstacle::elevation:
      return "ground below `min_elevation` or above `max_elevation`";
    case Obstacle::cliff:
      return "a cliff (steeper than `max_slope`)";
    case Obstacle::board_water:
      return "water, which does not connect to land";
    case Obstacle::board_land:
      return "land, which does not connect to water";
    case Obstacle::level:
      return "level ground taken for a lake (`avoid_level`)";
    case Obstacle::sea:
      return "the sea (see `allow_sea`)";
    case Obstacle::below_sea:
      return "the sea, or land below 0 m (see `allow_sea`)";
  }
  return "blocked ground";
}

Cover Walls::read(Window window) const {
  Cover cover;
  for (const Cell cell : cells_) {
    if (!window.contains(cell)) continue;
    cover.obstacles.resize(window.cells());
    cover.obstacles[window.index_of(cell)] = Obstacle::wall;
  }
  return cover;
}

}  // namespace switchback
