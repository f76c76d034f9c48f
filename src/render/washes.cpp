// Translucent colour laid over relief.

#include <utility>

#include "switchback/render/relief.h"
#include "switchback/terrain/ground.h"

namespace switchback {
namespace {

Color friction_color(float friction) {
  const auto alpha =
      static_cast<std::uint8_t>(std::min(std::abs(std::log2(friction)) * 42, 130.0F));
  return friction > 1 ? Color{70, 96, 44, alpha} : Color{255, 236, 150, alpha};
}

}  // namespace

HeightGrid sample_values(const Picture& picture, const CellValues& values) {
  const int step = picture.step();
  HeightGrid grid{samples_covering(picture.cells().grown(2 * step), step), step, {}};
  grid.heights.assign(grid.samples.cells(), std::numeric_limits<float>::quiet_NaN());
  if (values.extent().empty()) return grid;
  const Window wanted = grid.samples.clipped_to(samples_covering(values.extent(), step));
  if (wanted.empty()) return grid;
  std::vector<float> line(static_cast<std::size_t>(wanted.cols) * step);
  for (int row = wanted.row; row < wanted.end_row(); ++row) {
    values.read({wanted.col * step, row * step + step / 2, wanted.cols * step, 1}, line);
    for (int i = 0; i < wanted.cols; ++i) {
      grid.heights[grid.samples.index_of({wanted.col + i, row})] = line[i * step + step / 2];
    }
  }
  return grid;
}

bool has_cover(const Terrain& terrain) {
  const TerrainRules& rules = terrain.rules();
  return terrain.has_layers() || terrain.has_trails() ||
         rules != TerrainRules{.max_slope = rules.max_slope, .allow_sea = rules.allow_sea};
}

void paint_cover(Picture& picture, const Terrain& terrain, bool every_cell,
                 const Control& control) {
  const Window cells = picture.cells().clipped_to(terrain.size().window());
  if (cells.empty()) return;
  // A sample takes the strongest wash among its cells, so that thin lines survive a wide view.
  const int step = picture.step();
  const Window samples = samples_covering(cells, step);
  std::vector<Color> washes(samples.cells(), Color{0, 0, 0, 0});
  std::vector<Obstacle> unwashed{Obstacle::none};
  for (const Obstacle obstacle :
       {Obstacle::cliff, Obstacle::barrier, Obstacle::outside_area, Obstacle::blocked_class}) {
    if (!every_cell && (obstacle == Obstacle::cliff || terrain.outlines_show(obstacle)))
      unwashed.push_back(obstacle);
  }
  Ground ground(terrain);
  Color last_key;
  for_each_tile(cells, [&](TileIndex index) {
    control.check();
    const Tile& tile = ground.tile(index);
    if (!tile.any_blocked && tile.friction.empty()) return;
    for_each_cell(index.window().clipped_to(cells), [&](Cell cell) {
      const Obstacle obstacle = ground.obstacle(cell);
      const bool shows_friction = std::ranges::contains(unwashed, obstacle);
      const float friction =
          shows_friction ? static_cast<float>(TravelClass{{}, ground.going(cell)}.level_friction())
                         : 1;
      const Color wash = shows_friction ? friction_color(friction) : obstacle_color(obstacle);
      if (wash.alpha > 0 && std::exchange(last_key, wash) != wash) {
        add_key(picture.keys, !shows_friction ? Key{obstacle_name(obstacle), wash}
                              : friction > 1  ? Key{"harder going", friction_color(8)}
                                              : Key{"easier going", friction_color(0.125)});
      }
      Color& held = washes[samples.index_of({cell.col / step, cell.row / step})];
      if (wash.alpha > held.alpha) held = wash;
    });
  });
  picture.for_each_pixel([&](Color& pixel, GridPoint place) {
    const Cell cell = cell_at(place);
    if (!cells.contains(cell)) return;
    pixel = over(pixel, washes[samples.index_of({cell.col / step, cell.row / step})]);
  });
  paint_outlines(picture, terrain);
}

void paint_costs(Picture& picture, const CellValues& values, HeightRange range, double limit) {
  const HeightGrid grid = sample_values(picture, values);
  picture.for_each_pixel([&](Color& pixel, GridPoint place) {
    if (std::isnan(grid.sample(cell_at(grid.to_samples(place))))) return;
    const float value = grid.at(place);
    if (value > limit) return;
    Color wash = cost_ramp((value - range.lowest) / (range.highest - range.lowest));
    wash.alpha = 160;
    pixel = over(pixel, wash);
  });
}

void paint_counts(Picture& picture, const CellValues& counts, double most) {
  const Window cells = picture.cells().clipped_to(counts.extent());
  if (cells.empty()) return;
  // A sample takes the greatest count among its cells, so that thin lines survive a wide view.
  const int step = picture.step() * (grid_length(picture.per_x) > 1.2 * picture.step() ? 2 : 1);
  const Window samples = samples_covering(cells, step);
  std::vector<float> greatest(samples.cells());
  std::vector<float> values(tile_cells);
  for_each_tile(cells, [&](TileIndex tile) {
    counts.read(tile.window(), values);
    for_each_cell(tile.window().clipped_to(cells), [&](Cell cell) {
      float& held = greatest[samples.index_of({cell.col / step, cell.row / step})];
      held = std::max(held, values[index_in_tile(cell)]);
    });
  });
  picture.for_each_pixel([&](Color& pixel, GridPoint place) {
    const Cell cell = cell_at(place);
    if (!cells.contains(cell)) return;
    const float count = greatest[samples.index_of({cell.col / step, cell.row / step})];
    if (count == 0) return;
    const double share = most > 1 ? std::log(count) / std::log(most) : 1;
    pixel = mix(pixel, count_ramp(share), static_cast<float>(std::min(0.6 + 0.6 * share, 1.0)));
  });
}

void paint_patches(Picture& picture, const CellValues& numbers) {
  const HeightGrid grid = sample_values(picture, numbers);
  const auto number_at = [&](GridPoint place) {
    return grid.sample(cell_at(grid.to_samples(place)));
  };
  picture.for_each_pixel([&](Color& pixel, GridPoint place) {
    const float number = number_at(place);
    if (std::isnan(number)) return;
    const auto differs = [&](GridPoint step) {
      return std::abs(number_at(place + step) - number) > 0;
    };
    pixel = differs(picture.per_x) || differs(picture.per_y)
                ? mix(pixel, {34, 34, 34}, 0.85F)
                : mix(pixel, patch_color(static_cast<std::size_t>(number)), 0.5F);
  });
}

void paint_isolines(Picture& picture, const CellValues& values, const std::vector<double>& levels) {
  const HeightGrid grid = sample_values(picture, values);
  picture.for_each_pixel([&](Color& pixel, GridPoint place) {
    const float value = grid.at(place);
    if (std::isnan(value)) return;
    const double per_pixel =
        std::hypot(grid.at(place + picture.per_x) - value, grid.at(place + picture.per_y) - value);
    const double reach = 1.4 * picture.density + 0.5;
    for (auto level = std::ranges::lower_bound(levels, value - reach * per_pixel);
         level != levels.end() && *level < value + reach * per_pixel; ++level) {
      const double cover = reach - std::abs(value - *level) / per_pixel;
      pixel = mix(pixel, isoline_color(level - levels.begin()),
                  static_cast<float>(std::min(cover, 0.9)));
    }
  });
}

}  // namespace switchback
