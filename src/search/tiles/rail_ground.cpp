#include "search/tiles/rail_ground.h"

namespace switchback {

RailGround::RailGround(const SearchSpace& space, Direction direction)
    : pricer(space.terrain(), space.traveller()),
      rule(space.real_traveller().model, space.traveller().model),
      sign(static_cast<float>(rise_sign(direction))) {
  paces.fill(rule.paces({pricer.friction_scale()}));
}

void RailGround::load(TileIndex tile) {
  Ground& ground = pricer.ground();
  const bool has_layers = ground.terrain().has_layers();
  origin = tile.origin();
  const Metric metric = ground.metric().at(centre_of(origin + Cell{tile_side / 2, tile_side / 2}));
  col_col = static_cast<float>(metric.col_col);
  twice_col_row = static_cast<float>(2 * metric.col_row);
  row_row = static_cast<float>(metric.row_row);
  cell_size = static_cast<float>(metric.cell_size());
  reach =
      rule.grades() * static_cast<float>(std::max(metric.length({1, 1}), metric.length({1, -1})));
  for_each_cell({0, 0, side, side}, [&](Cell centre) {
    const int number = number_of(centre);
    heights[number] = sign * ground.height(origin + centre);
    blocked[number] = ground.blocked(origin + centre);
    if (has_layers)
      paces[number] =
          blocked[number] ? Four{} : rule.paces(pricer.scaled(ground.going(origin + centre)));
  });

  const float gentle_rise = 2 * cell_size * std::min(-rule.grades()[0], rule.grades()[2]);
  any_steep = false;
  least_pace = 0;
  for_each_cell(TileIndex{}.window(), [&](Cell square) {
    const int first = number_of(square);
    const auto corners = [first](const auto& of, const auto& join) {
      return join(join(of[first], of[first + 1]), join(of[first + side], of[first + side + 1]));
    };
    any_steep |= steep[first] =
        corners(heights, std::ranges::max) - corners(heights, std::ranges::min) > gentle_rise;
    cramped[first] = corners(blocked, std::logical_or{});
    // The mean, unless that would make a dear cell look much cheaper than it is.
    if (has_layers)
      paces[first] = greater(corners(paces, std::plus{}) / 4,
                             corners(paces, greater) * (cramped[first] ? 1 : 0.9F));
    const float pace = paces[first][1];
    if (pace > 0 && (least_pace == 0 || pace < least_pace)) least_pace = pace;
  });
}

}  // namespace switchback
