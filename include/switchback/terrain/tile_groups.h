#pragma once

#include <array>
#include <unordered_map>

#include "switchback/terrain/coordinates.h"

// Tiles are kept in squares of 8 x 8, so that neighbours lie together in memory and a table of the
// squares is small enough to stay in the cache.

namespace switchback {

inline constexpr int group_side = 8;

template <class Item>
using TileGroup = std::array<Item, std::size_t{group_side} * group_side>;
/// By `group_of`.
template <class Item>
using TileGroups = std::unordered_map<TileIndex, TileGroup<Item>, GridHash>;

/// The first tile of its group.
inline TileIndex group_of(TileIndex tile) {
  return {tile.col & -group_side, tile.row & -group_side};
}
inline int index_in_group(TileIndex tile) {
  return (tile.row & (group_side - 1)) * group_side + (tile.col & (group_side - 1));
}

}  // namespace switchback
