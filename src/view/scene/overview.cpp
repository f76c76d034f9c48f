#include "view/scene/overview.h"

namespace switchback::view {

Overview::Overview(const Terrain& terrain, const Compass& compass, const Control& control)
    : terrain_(terrain) {
  constexpr std::size_t most_samples = 6'000'000;
  const Window whole = terrain.size().window();
  int step = 1;
  while (samples_covering(whole, step).cells() > most_samples) step *= 2;
  levels_.push_back(HeightGrid::read(terrain.elevation(), whole, step, control));
  while (levels_.back().samples.cells() > 1) levels_.push_back(levels_.back().halved());
  style_ = ReliefStyle::fitted(levels_.front(), compass, terrain.geography());
}

HeightGrid Overview::heights(Window cells, int step, const Control& control) const {
  if (step < levels_.front().step)
    return HeightGrid::read(terrain_.elevation(), cells, step, control);
  return std::ranges::lower_bound(levels_.begin(), levels_.end() - 1, step, {}, &HeightGrid::step)
      ->cut(cells);
}

double Overview::rough_height(GridPoint point) const {
  const float height = terrain_.size().contains(point) ? levels_.front().at(point) : NAN;
  return std::isnan(height) ? style_.range.lowest : height;
}

}  // namespace switchback::view
