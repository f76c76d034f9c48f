#pragma once

#include <deque>
#include <span>
#include <vector>

#include "switchback/search/request.h"
#include "switchback/terrain/tile_groups.h"

namespace switchback {

/// One tile of costs, row by row. Floats are relative to a double, so that long sums do not drift.
struct CostPage {
  double base = 0;
  float* costs = nullptr;
  /// Those of the trails' nodes, whole, from the node `first_node` on.
  std::span<double> nodes{};
  int first_node = 0;

  [[nodiscard]] double of(Place place) const {
    return place.is_node() ? nodes[place.node - first_node] : at(place.cell);
  }
  [[nodiscard]] double at(Cell cell) const { return base + costs[index_in_tile(cell)]; }
};

/// The cost between the seeds and each cell that a search reached; infinity elsewhere. A cost is
/// the least possible wherever the search's stop condition needed it, and never too low.
class CostField {
 public:
  using Pages = std::deque<std::pair<TileIndex, CostPage>>;

  CostField(std::vector<Terminal> seeds, Direction direction)
      : seeds_(std::move(seeds)), direction_(direction) {}

  [[nodiscard]] double at(Cell cell) const {
    const CostPage* held = page(tile_of(cell));
    return held == nullptr ? infinity : held->at(cell);
  }
  [[nodiscard]] double of(Place place) const {
    const CostPage* held = page(tile_of(place.cell));
    return held == nullptr ? infinity : held->of(place);
  }
  /// The least cost of ending at any of these.
  [[nodiscard]] double least_at(const std::vector<Terminal>& targets) const {
    double least = infinity;
    for (const Terminal& target : targets)
      least = std::min(least, of(target.place()) + target.cost);
    return least;
  }
  /// Null if the search did not come near the tile.
  [[nodiscard]] const CostPage* page(TileIndex tile) const {
    const auto found = groups_.find(group_of(tile));
    return found == groups_.end() ? nullptr : found->second[index_in_group(tile)];
  }
  [[nodiscard]] const Pages& pages() const { return pages_; }
  [[nodiscard]] const std::vector<Terminal>& seeds() const { return seeds_; }
  [[nodiscard]] Direction direction() const { return direction_; }

  /// For a tile in which nothing is reached yet.
  CostPage add_page(TileIndex tile, double base, int first_node = 0, int nodes = 0);
  /// Makes ready the memory for so many more. It may run beside those who hold a CostPage.
  void reserve_pages(std::size_t count);

  SearchCounters counters;

 private:
  std::vector<Terminal> seeds_;
  Direction direction_;
  Pages pages_;
  TileGroups<const CostPage*> groups_;
  std::vector<FloatBuffer> slabs_;
  std::vector<std::vector<double>> node_costs_;
  MemoryCharge bookkeeping_;
};

/// Reads a field cell by cell without a lookup for each. Use one per thread.
class FieldReader {
 public:
  explicit FieldReader(const CostField& field) : field_(&field) {}

  double operator()(Cell cell) { return of({cell}); }
  double of(Place place) {
    const CostPage* page = page_at(place.cell);
    return page == nullptr ? infinity : page->of(place);
  }
  /// Null if the search did not come near.
  const CostPage* page_at(Cell cell) {
    const TileIndex tile = tile_of(cell);
    Recent& recent = recent_[(tile.row & 1) * 2 + (tile.col & 1)];
    if (recent.tile != tile) recent = {tile, field_->page(tile)};
    return recent.page;
  }

 private:
  struct Recent {
    TileIndex tile{std::numeric_limits<int>::min(), 0};
    const CostPage* page = nullptr;
  };
  const CostField* field_;
  std::array<Recent, 4> recent_;
};

}  // namespace switchback
