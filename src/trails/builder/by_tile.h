#pragma once

#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "switchback/base/large_vector.h"
#include "switchback/terrain/tile_groups.h"

namespace switchback {

/// Items sorted by the tile that they lie in. Those of one tile keep their order, and tiles that
/// are near each other have numbers near each other.
template <class Item>
class ByTile {
 public:
  using List = std::vector<std::pair<TileIndex, Item>>;
  /// So many tiles are worth a job of their own.
  static constexpr std::size_t per_job = 64;

  explicit ByTile(const std::vector<List>& lists) {
    TileGroups<std::size_t> places;
    for_each_item(lists, places, [](std::size_t& count, const Item& /*item*/) { ++count; });
    for (auto& [first, group] : places) {
      for (int i = 0; i < std::ssize(group); ++i) {
        if (group[i] == 0) continue;
        tiles_.emplace_back(first.col + i % group_side, first.row + i / group_side);
        firsts_.push_back(firsts_.back() + std::exchange(group[i], firsts_.back()));
      }
    }
    items_.resize(firsts_.back());
    for_each_item(lists, places,
                  [&](std::size_t& next, const Item& item) { items_[next++] = item; });
  }

  /// Of the tiles that have an item.
  [[nodiscard]] std::size_t size() const { return tiles_.size(); }
  [[nodiscard]] TileIndex tile(std::size_t number) const { return tiles_[number]; }
  [[nodiscard]] std::span<const Item> items(std::size_t number) const {
    return {&items_[firsts_[number]], firsts_[number + 1] - firsts_[number]};
  }

 private:
  static void for_each_item(const std::vector<List>& lists, TileGroups<std::size_t>& places,
                            const auto& visit) {
    auto group = places.end();
    for (const auto& [tile, item] : lists | std::views::join) {
      if (group == places.end() || group->first != group_of(tile))
        group = places.try_emplace(group_of(tile)).first;
      visit(group->second[index_in_group(tile)], item);
    }
  }

  std::vector<TileIndex> tiles_;
  std::vector<std::size_t> firsts_{0};
  LargeVector<Item> items_;
};

}  // namespace switchback
