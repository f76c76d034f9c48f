#include "switchback/search/cost_field.h"

namespace switchback {

CostPage CostField::add_page(TileIndex tile, double base) {
  constexpr int pages_per_slab = 64;
  constexpr std::size_t bytes_per_entry = 256;  // Here, and in the search's record of the tile.
  if (free_in_slab_ == 0) {
    bookkeeping_.add(pages_per_slab * bytes_per_entry);
    slabs_.emplace_back(pages_per_slab * tile_cells);
    free_in_slab_ = pages_per_slab;
  }
  float* costs =
      slabs_.back().data() + std::ptrdiff_t{pages_per_slab - free_in_slab_--} * tile_cells;
  std::fill_n(costs, tile_cells, std::numeric_limits<float>::infinity());
  return pages_[tile] = {base, costs};
}

}  // namespace switchback
