#include "switchback/search/cost_field.h"

namespace switchback {

namespace {

constexpr std::size_t pages_per_slab = 32;

}  // namespace

void CostField::reserve_pages(std::size_t count) {
  while (slabs_.size() * pages_per_slab < pages_.size() + count) {
    bookkeeping_.add(pages_per_slab * sizeof(Pages::value_type));
    std::fill_n(slabs_.emplace_back(pages_per_slab * tile_cells).data(),
                pages_per_slab * tile_cells, std::numeric_limits<float>::infinity());
  }
}

CostPage CostField::add_page(TileIndex tile, double base, int first_node, int nodes) {
  reserve_pages(1);
  const std::size_t number = pages_.size();
  CostPage page{base,
                slabs_[number / pages_per_slab].data() + number % pages_per_slab * tile_cells,
                {},
                first_node};
  if (nodes > 0) {
    bookkeeping_.add(nodes * (sizeof(double) + 1));
    page.nodes = node_costs_.emplace_back(nodes, infinity);
  }
  groups_[group_of(tile)][index_in_group(tile)] = &pages_.emplace_back(tile, page).second;
  return page;
}

}  // namespace switchback
