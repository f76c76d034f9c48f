#pragma once

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "switchback/search/request.h"

namespace switchback {

/// Seeds or targets, found by place or by tile. A place listed twice keeps its lower cost.
class TerminalMap {
 public:
  explicit TerminalMap(const std::vector<Terminal>& terminals) {
    for (const Terminal& terminal : terminals) {
      by_tile_[tile_of(terminal.cell)].push_back(terminal);
      bounds_ = bounds_.joined_with(window_of(terminal.cell));
    }
    for (auto& [tile, listed] : by_tile_) {
      std::ranges::sort(listed, {},
                        [](const Terminal& t) { return std::pair(position(t), t.cost); });
    }
  }

  [[nodiscard]] const std::vector<Terminal>& in_tile(TileIndex tile) const {
    const auto found = by_tile_.find(tile);
    return found == by_tile_.end() ? none_ : found->second;
  }

  /// Infinity if the place is not listed.
  [[nodiscard]] double cost_at(Place place) const {
    if (!bounds_.contains(place.cell)) return infinity;
    const std::vector<Terminal>& listed = in_tile(tile_of(place.cell));
    const auto found =
        std::ranges::lower_bound(listed, position({place.cell, 0, place.node}), {}, position);
    return found != listed.end() && found->place() == place ? found->cost : infinity;
  }
  /// That of the terminal's place, or else its own.
  [[nodiscard]] double cost_or(const Terminal& terminal) const {
    const double listed = cost_at(terminal.place());
    return listed < infinity ? listed : terminal.cost;
  }

 private:
  static std::pair<int, int> position(const Terminal& terminal) {
    return {index_in_tile(terminal.cell), terminal.node};
  }

  std::unordered_map<TileIndex, std::vector<Terminal>, GridHash> by_tile_;
  std::vector<Terminal> none_;
  Window bounds_;
};

/// The tiles that a search may enter, or none if it may enter all.
inline TileSet region_of(const SearchRequest& request) {
  TileSet region = request.region;
  for (const Terminal& seed : request.seeds) {
    if (!region.empty()) region.insert(tile_of(seed.cell));
  }
  return region;
}

}  // namespace switchback
