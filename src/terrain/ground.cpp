#include "switchback/terrain/ground.h"

#include "base/block_cache.h"
#include "switchback/terrain/tile_groups.h"
#include "terrain/landform.h"

namespace switchback {
namespace {

const Tile& tile_beyond_the_raster() {
  static const std::vector<float> holes(tile_side, std::numeric_limits<float>::quiet_NaN());
  static const Tile tile = [] {
    Tile empty;
    empty.heights = holes.data();
    empty.any_blocked = true;
    empty.obstacles.assign(tile_cells, Obstacle::hole);
    empty.blocked.fill(~0U);
    return empty;
  }();
  return tile;
}

}  // namespace

Ground::Ground(Terrain terrain)
    : terrain_(std::move(terrain)), metric_(terrain_.elevation()), size_(terrain_.size()) {}

Ground::Slot& Ground::slot_of(TileIndex index) {
  return slots_[index_in_group(
      {group_of(index).col / group_side, group_of(index).row / group_side})];
}

void Ground::expect(TileIndex index) {
  const Slot& slot = slot_of(index);
  if (slot.block && slot.origin == group_of(index).origin()) Terrain::expect(*slot.block, index);
}

void Ground::move_to(TileIndex index) {
  last_index_ = {std::numeric_limits<int>::min(), 0};  // In case the read below throws.
  if (size_.contains(index.origin())) {
    const Cell origin = group_of(index).origin();
    Slot& slot = slot_of(index);
    if (!slot.block || slot.origin != origin) {
      if (memory_is_short()) let_go_of_blocks_far_from(origin);
      slot = {origin, terrain_.tile_block(origin)};
    }
    last_tile_ = &terrain_.tile(*slot.block, index);
  } else {
    last_tile_ = &tile_beyond_the_raster();
  }
  last_index_ = index;
}

void Ground::let_go_of_blocks_far_from(Cell origin) {
  const Window near = window_of(origin).grown(8 * tile_side);
  for (Slot& slot : slots_) {
    if (!near.contains(slot.origin)) slot.block.reset();
  }
}

double Ground::height(GridPoint point) {
  const Cell corner{floor_to_int(point.col), floor_to_int(point.row)};
  if (tile_of(corner) != tile_of(corner + Cell{1, 1}))
    return bilinear(point, [this](Cell cell) { return height(cell); });
  const Tile& held = tile(tile_of(corner));
  const float* above = held.heights + row_in_tile(corner) * held.stride + col_in_tile(corner);
  const float* below = above + held.stride;
  const auto [across, down] = point - centre_of(corner);
  const double upper = above[0] + across * (double{above[1]} - above[0]);
  const double lower = below[0] + across * (double{below[1]} - below[0]);
  const double mean = upper + down * (lower - upper);
  return std::isnan(mean) ? bilinear(point, [this](Cell cell) { return height(cell); }) : mean;
}

double Ground::slope(Cell cell) {
  const std::vector<float> heights = terrain_.elevation().read(window_of(cell).grown(1));
  const Gradient gradient = gradient_at(&heights[4], 3);
  return metric_.at(centre_of(cell)).inverse().length({gradient.by_col, gradient.by_row});
}

bool Ground::is_level(Cell cell) const {
  return find_level_cells(terrain_.elevation().as_stored(), window_of(cell)).front() != 0;
}

}  // namespace switchback
