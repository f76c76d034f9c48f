#include "switchback/search/cost_field.h"

namespace switchback {

namespace {

constexpr std::size_t pages_per_slab = 32;

}  // namespace

void CostField::reserve_pages(std::size_t count) {
  constexpr std::size_t bytes_per_entry = 256;  // Here, and in the search's record of the tile.
  while (slabs_.size() * pages_per_slab < pages_.size() + count) {
    bookkeeping_.add(pages_per_slab * bytes_per_entry);
    std::fill_n(slabs_.emplace_back(pages_per_slab * tile_cells).data(),
                pages_per_slab * tile_cells, std::numeric_limits<float>::infinity());
  }
}

CostPage CostField::add_page(TileIndex tile, double base, int first_node, int nodes) {
  reserve_pages(1);
  float* costs =
      slabs_[pages_.size() / pages_per_slab].data() + pages_.size() % pages_per_slab * tile_cells;
  if (nodes == 0) return pages_[tile] = {base, costs};
  bookkeeping_.add(nodes * (sizeof(double) + 1));
  return pages_[tile] = {base, costs, node_costs_.emplace_back(nodes, infinity), first_node};
}

}  // namespace switchback
