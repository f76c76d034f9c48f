#include "switchback/analysis/route_counts.h"

#include <unordered_set>

namespace switchback {

void RouteCounts::add(const std::vector<Polyline>& legs) {
  std::unordered_set<Cell, GridHash> passed;
  for (const Polyline& leg : legs) {
    for_each_cell_along(leg, [&](Cell cell) {
      if (passed.insert(cell).second) ++counts_[cell];
    });
  }
}

void RouteCounts::add(const RouteCounts& others) {
  for (const auto& [tile, theirs] : others.counts_.pages()) {
    auto& ours = counts_.page(tile);
    std::ranges::transform(*theirs, ours, ours.begin(), std::plus{});
  }
}

Window RouteCounts::extent() const {
  Window used;
  for (const auto& [tile, page] : counts_.pages()) used = used.joined_with(tile.window());
  return used;
}

void RouteCounts::read(Window window, std::span<float> values) const {
  std::ranges::fill(values, 0.0F);
  for_each_tile(window, [&](TileIndex tile) {
    const auto found = counts_.pages().find(tile);
    if (found == counts_.pages().end()) return;
    for_each_cell(tile.window().clipped_to(window), [&](Cell cell) {
      values[window.index_of(cell)] = static_cast<float>((*found->second)[index_in_tile(cell)]);
    });
  });
}

std::uint32_t RouteCounts::most() const {
  std::uint32_t most = 0;
  for (const auto& [tile, page] : counts_.pages()) most = std::max(most, std::ranges::max(*page));
  return most;
}

}  // namespace switchback
