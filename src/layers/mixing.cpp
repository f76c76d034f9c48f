#include "layers/mixing.h"

namespace switchback {
namespace {

std::vector<float>& part_of(Cover& cover, std::size_t index) {
  return index == 0 ? cover.friction : cover.added.at(index - 1);
}

}  // namespace

void take_obstacles(FrictionLayer::Cells& cells, float friction, Cover& cover) {
  const std::vector<float>& first = cells.parts[0];
  const auto is_closed = [](float value) { return !(value <= std::numeric_limits<float>::max()); };
  if (std::ranges::count_if(first, is_closed) == 0) return;
  for (std::size_t at = 0; at < first.size(); ++at) {
    if (!is_closed(first[at])) continue;
    if (cover.obstacles[at] == Obstacle::none)
      cover.obstacles[at] = std::isnan(first[at]) ? Obstacle::uncovered : Obstacle::blocked_class;
    for (std::vector<float>& part : cells.parts) {
      if (!part.empty()) part[at] = &part == &first ? friction : 0;
    }
  }
}

void replace_speeds(FrictionLayer::Cells cells, Cover& cover) {
  cover.friction.resize(cells.left.size(), 1);
  for (std::size_t i = 0; i < cells.parts.size(); ++i) {
    std::vector<float>& held = part_of(cover, i);
    for (std::size_t at = 0; at < cells.left.size() && !held.empty(); ++at)
      cells.parts.at(i)[at] += cells.left[at] * held[at];
    held = std::move(cells.parts.at(i));
  }
}

void multiply(FrictionLayer::Cells cells, Cover& cover) {
  std::vector<float>& factors = cells.parts[0];
  for (std::size_t at = 0; at < cells.left.size(); ++at) factors[at] += cells.left[at];
  for (std::size_t i = 0; i < cells.parts.size(); ++i) {
    std::vector<float>& held = part_of(cover, i);
    std::ranges::transform(held, factors, held.begin(), std::multiplies{});
  }
  if (cover.friction.empty()) cover.friction = std::move(factors);
}

void add(const std::vector<float>& costs, double scale, Cover& cover) {
  cover.added[0].resize(costs.size());
  for (std::size_t at = 0; at < costs.size(); ++at)
    cover.added[0][at] += costs[at] * static_cast<float>(scale);
}

}  // namespace switchback
