#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "switchback/base/memory.h"
#include "switchback/terrain/coordinates.h"

namespace switchback {

/// A value for every cell, 0 at first. Only the tiles that are used take memory.
template <class Value>
class CellMap {
 public:
  using Page = std::array<Value, tile_cells>;
  using Pages = std::unordered_map<TileIndex, std::unique_ptr<Page>, GridHash>;

  Value& operator[](Cell cell) {
    const TileIndex tile = tile_of(cell);
    Recent& recent = recent_[(tile.row & 7) * 8 + (tile.col & 7)];
    if (recent.tile != tile) [[unlikely]]
      recent = {tile, &page(tile)};
    return (*recent.page)[index_in_tile(cell)];
  }

  Page& page(TileIndex tile) {
    if (const auto found = pages_.find(tile); found != pages_.end()) return *found->second;
    charge_.add(sizeof(Page));
    return *(pages_[tile] = std::make_unique<Page>());
  }
  [[nodiscard]] const Pages& pages() const { return pages_; }

 private:
  struct Recent {
    TileIndex tile{std::numeric_limits<int>::min(), 0};
    Page* page = nullptr;
  };
  Pages pages_;
  std::array<Recent, 64> recent_;
  MemoryCharge charge_;
};

}  // namespace switchback
