#include "terrain/tile_builder.h"

#include "terrain/landform.h"

namespace switchback {
namespace {

void block(Tile& tile, int col, int row, Obstacle obstacle) {
  if (!tile.any_blocked) tile.obstacles.resize(tile_cells);
  tile.any_blocked = true;
  tile.blocked[row] |= 1U << col;
  Obstacle& held = tile.obstacles[row * tile_side + col];
  if (held == Obstacle::none || obstacle < held) held = obstacle;
  if (tile.natural.empty()) return;
  Obstacle& natural = tile.natural[row * tile_side + col];
  if (natural == Obstacle::none || obstacle < natural) natural = obstacle;
}

/// The first pass has no branch, so it vectorises, and most tiles need no second.
template <class Test>
bool any_height(const Tile& tile, Test test) {
  int count = 0;
  for (int row = 0; row < tile_side; ++row) {
    const float* heights = tile.heights + row * tile.stride;
    for (int col = 0; col < tile_side; ++col) count += static_cast<int>(test(heights[col]));
  }
  return count > 0;
}

template <class Test>
void block_heights(Tile& tile, Obstacle obstacle, Test test) {
  if (!any_height(tile, test)) return;
  for_each_cell(TileIndex{}.window(), [&](Cell at) {
    if (test(tile.heights[at.row * tile.stride + at.col])) block(tile, at.col, at.row, obstacle);
  });
}

void block_cliffs(const Elevation& elevation, double max_slope, TileIndex index, Tile& tile) {
  constexpr std::ptrdiff_t stride = tile_side + 2;
  // The margin keeps a plane of exactly the limit open, as it does for a route's pieces.
  const auto limit = static_cast<float>((max_slope + 1e-5) * (max_slope + 1e-5));
  std::array<float, stride * stride> heights;  // NOLINT(*-member-init): filled on the next line.
  elevation.read(index.window().grown(1), heights.data(), stride);
  MetricReader metric(elevation);
  for (int row = 0; row < tile_side; ++row) {
    const Metric here = metric.at(centre_of(index.origin() + Cell{tile_side / 2, row}));
    const Metric inverse = here.inverse();
    // A wall between two cells is half as steep in Horn's slope. Beside a hole there is no step.
    const auto has_steep_step = [across = static_cast<float>(limit * here.col_col),
                                 down = static_cast<float>(limit * here.row_row)](
                                    const float* height) {
      const auto is_over = [height](std::ptrdiff_t step, float squared_rise) {
        return static_cast<int>((height[step] - *height) * (height[step] - *height) > squared_rise);
      };
      return is_over(-1, across) | is_over(1, across) | is_over(-stride, down) |
             is_over(stride, down);
    };
    const auto squared_slope = [a = static_cast<float>(inverse.col_col),
                                b = static_cast<float>(2 * inverse.col_row),
                                c = static_cast<float>(inverse.row_row)](Gradient g) {
      return g.by_col * (a * g.by_col + b * g.by_row) + c * g.by_row * g.by_row;
    };
    const float* line = &heights[(row + 1) * stride + 1];
    int gentle = 0;
    for (int col = 0; col < tile_side; ++col) {
      gentle += static_cast<int>(squared_slope(full_gradient(line + col, stride)) <= limit) &
                (has_steep_step(line + col) ^ 1);
    }
    if (gentle == tile_side) continue;
    for (int col = 0; col < tile_side; ++col) {
      if (std::isnan(line[col])) continue;
      if (has_steep_step(line + col) != 0 ||
          squared_slope(gradient_at(line + col, stride)) > limit) {
        block(tile, col, row, Obstacle::cliff);
      }
    }
  }
}

void block_water(const Elevation& elevation, const TerrainRules& rules, TileIndex index,
                 Tile& tile) {
  const bool earth = elevation.geography().is_earth();
  const Elevation& stored = elevation.as_stored();
  const bool blocks_sea = earth && !rules.allow_sea;
  if (!blocks_sea && !rules.avoid_level) return;
  const Window window = index.window();
  const auto block_of_heights = stored.block_at(index.origin());
  const Tile as_stored{block_of_heights->at(index.origin()), block_of_heights->window.cols};
  const bool may_have_sea = blocks_sea && any_height(as_stored, [](float h) { return h <= 0; });
  if (!may_have_sea && !rules.avoid_level) return;
  const std::vector<float> heights = stored.read(window);
  const auto sea =
      may_have_sea ? find_low_cells(stored, window) : std::vector<std::uint8_t>(tile_cells);
  const auto level =
      rules.avoid_level ? find_level_cells(stored, window) : std::vector<std::uint8_t>(tile_cells);
  for_each_cell(TileIndex{}.window(), [&](Cell at) {
    const int i = index_in_tile(at);
    if (sea[i] != 0) {
      block(tile, at.col, at.row, heights[i] < 0 ? Obstacle::below_sea : Obstacle::sea);
    } else if (level[i] != 0 && !(earth && heights[i] == 0)) {
      block(tile, at.col, at.row, Obstacle::level);
    }
  });
}

std::span<const float, tile_side> row_of(TilePlane plane, int row) {
  return std::span<const float, tile_side>(plane.at({0, row}), tile_side);
}

bool is_all_zero(TilePlane plane) {
  for (int row = 0; row < tile_side; ++row) {
    if (std::ranges::count(row_of(plane, row), 0.0F) < tile_side) return false;
  }
  return true;
}

float common_speed(TilePlane metres, TilePlane seconds) {
  if (metres.empty() || seconds.empty()) return 0;
  float speed = 0;
  int others = 0;
  for (int row = 0; row < tile_side; ++row) {
    const auto far = row_of(metres, row);
    const auto time = row_of(seconds, row);
    for (int i = 0; i < tile_side && speed == 0; ++i) speed = time[i] > 0 ? far[i] / time[i] : 0;
    for (int i = 0; i < tile_side; ++i)
      others += static_cast<int>(std::abs(far[i] - speed * time[i]) > 1e-6F * far[i]);
  }
  return others == 0 ? speed : 0;
}

/// Lays one of a cover's planes over one of a tile's, in which no plane means `usual` everywhere.
class PlaneMixer {
 public:
  PlaneMixer(Window window, TileIndex index)
      : window_(window), part_(index.window().clipped_to(window)) {}

  void lay(const std::vector<float>& given, auto operation, float usual, TilePlane& held,
           std::vector<float>& own) const {
    if (given.empty()) return;
    const TilePlane laid{&given[window_.index_of({part_.col, part_.row})], window_.cols};
    if (held.empty() && part_.cells() == tile_cells) return void(held = laid);
    if (own.empty()) {
      own.assign(tile_cells, usual);
      for (int row = 0; row < tile_side && !held.empty(); ++row)
        std::ranges::copy(row_of(held, row), &own[index_in_tile({0, row})]);
      held = {own.data(), tile_side};
    }
    for (int row = 0; row < part_.rows; ++row) {
      float* to = &own[index_in_tile({0, row})];
      std::transform(to, to + part_.cols, laid.at({0, row}), to, operation);
    }
  }

 private:
  Window window_, part_;
};

void swap_land_and_water(Tile& tile) {
  tile.obstacles.resize(tile_cells);
  for_each_cell(TileIndex{}.window(), [&](Cell at) {
    Obstacle& held = tile.obstacles[index_in_tile(at)];
    if (held == Obstacle::none) {
      block(tile, at.col, at.row, Obstacle::board_land);
    } else if (held == Obstacle::board_water) {
      held = Obstacle::none;
      tile.blocked[at.row] &= ~(1U << at.col);
    }
  });
}

}  // namespace

void apply_cover(const Cover& cover, Window window, TileIndex index, Tile& tile) {
  const Window part = index.window().clipped_to(window);
  const PlaneMixer mixer(window, index);
  mixer.lay(cover.friction, std::multiplies{}, 1, tile.friction, tile.own_planes[0]);
  for (std::size_t i = 0; i < tile.added.size(); ++i) {
    TilePlane& held = tile.added.at(i);
    std::vector<float>& own = tile.own_planes.at(i + 1);
    if (!held.empty()) mixer.lay(cover.friction, std::multiplies{}, 0, held, own);
    mixer.lay(cover.added.at(i), std::plus{}, 0, held, own);
    if (held.empty() || !is_all_zero(held)) continue;
    held = {};
    own = std::vector<float>();
  }
  tile.cycling_speed = common_speed(tile.added[1], tile.added[2]);
  for (int row = 0; row < part.rows && !cover.obstacles.empty(); ++row) {
    const std::span obstacles(&cover.obstacles[window.index_of({part.col, part.row + row})],
                              part.cols);
    if (std::ranges::count(obstacles, Obstacle::none) == part.cols) continue;
    for (int col = 0; col < part.cols; ++col) {
      if (obstacles[col] != Obstacle::none) block(tile, col, row, obstacles[col]);
    }
  }
}

void apply_rules(const Elevation& elevation, const TerrainRules& rules, TileIndex index,
                 Tile& tile) {
  if (tile.any_blocked) tile.natural.resize(tile_cells);
  block_heights(tile, Obstacle::hole, [](float height) { return std::isnan(height); });
  if (std::isfinite(rules.min_elevation) || std::isfinite(rules.max_elevation)) {
    block_heights(tile, Obstacle::elevation, [&rules](float height) {
      return height < static_cast<float>(rules.min_elevation) ||
             height > static_cast<float>(rules.max_elevation);
    });
  }
  if (std::isfinite(rules.max_slope)) block_cliffs(elevation, rules.max_slope, index, tile);
  block_water(elevation, rules, index, tile);
  if (rules.afloat) swap_land_and_water(tile);
}

}  // namespace switchback
