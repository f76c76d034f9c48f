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

float common_speed(const std::vector<float>& metres, const std::vector<float>& seconds) {
  const auto first = std::ranges::find_if(seconds, [](float time) { return time > 0; });
  if (first == seconds.end() || metres.empty()) return 0;
  const float speed = metres[first - seconds.begin()] / *first;
  int others = 0;
  for (std::size_t i = 0; i < metres.size(); ++i)
    others += static_cast<int>(std::abs(metres[i] - speed * seconds[i]) > 1e-6F * metres[i]);
  return others == 0 ? speed : 0;
}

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
  const auto combine = [&](const std::vector<float>& given, std::vector<float>& held,
                           auto operation) {
    for (int row = 0; row < part.rows && !given.empty() && !held.empty(); ++row) {
      const float* from = &given[window.index_of({part.col, part.row + row})];
      float* to = &held[std::size_t{tile_side} * row];
      std::transform(from, from + part.cols, to, to, operation);
    }
  };
  if (!cover.friction.empty()) tile.friction.resize(tile_cells, 1);
  combine(cover.friction, tile.friction, std::multiplies{});
  for (std::size_t i = 0; i < tile.added.size(); ++i) {
    std::vector<float>& held = tile.added.at(i);
    combine(cover.friction, held, std::multiplies{});
    if (!cover.added.at(i).empty()) held.resize(tile_cells);
    combine(cover.added.at(i), held, std::plus{});
    if (std::ranges::count(held, 0.0F) == tile_cells) held = {};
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
