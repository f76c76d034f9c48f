#include "search/tiles/tile_visit.h"

#include <bit>
#include <cassert>

#include "search/tiles/rail_visit.h"
#include "search/tiles/trail_visit.h"

namespace switchback {
TileVisitor::TileVisitor(const SearchSpace& space, Direction direction, const Heuristic& heuristic)
    : costs_(space.terrain(), space.traveller(), space.moves(), space.least_cost(), direction),
      plan_(std::make_unique<SweepPlan>(space.moves(), costs_)),
      heuristic_(&heuristic),
      trails_(space.trails() ? std::make_unique<TrailVisitor>(*space.trails(), direction)
                             : nullptr),
      rails_(space.has_fans() ? std::make_unique<RailVisitor>(space, direction) : nullptr) {}

TileVisitor::~TileVisitor() = default;

void TileVisitor::run(Visit& visit, const Visit* next) {
  TileState& tile = *visit.tile;
  assert(tile.linked);
  Lowering lowering(tile, *heuristic_);
  Changes news = visit.news.changes;
  if (trails_) trails_->begin(lowering);
  if (rails_) rails_->begin(lowering, news);
  if (rails_ && news.rows == 0) rails_->spread();
  news |= lowering.take_own();
  // The cells, the trails and the rails lower each other until none changes.
  Changes changed;
  visit.sweeps = 0;
  while (news.rows != 0) {
    const bool is_open = changed.rows != 0;
    if (!is_open) open(tile, visit.likely(news), next);
    const Settled settled =
        settle_tile(*plan_, tile.page.costs, news, is_open ? news : Changes::whole());
    visit.sweeps += settled.sweeps;
    changed |= settled.changes;
    if (trails_) trails_->spread(settled.changes);
    if (rails_) rails_->spread();
    news = lowering.take_own();
  }

  if (rails_) visit.dearest = tile.dearest();

  const auto near_edge = [reach = plan_->reach](std::uint32_t lines, int side) {
    return (side == 0  ? lines
            : side < 0 ? lines << (tile_side - reach)
                       : lines >> (tile_side - reach)) != 0;
  };
  for (int i = 0; i < 9; ++i) {
    const TileIndex step{i % 3 - 1, i / 3 - 1};
    const bool reachable = tile.around[i] != nullptr && near_edge(changed.cols, step.col) &&
                           near_edge(changed.rows, step.row);
    visit.passed_on[i] = reachable ? pass_on(tile, changed, step, *tile.around[i]) : News{};
    if (trails_ || rails_) visit.passed_on[i] |= lowering.passed_on(i);
  }
}

void TileVisitor::open(const TileState& tile, Changes likely, const Visit* next) {
  const Window part = likely.bounds();
  const Window next_part = next != nullptr ? next->likely(next->news.changes).bounds() : Window{};
  if (next != nullptr) costs_.expect(next->tile->index, next_part);
  for (const TileState* other : tile.around)
    __builtin_prefetch(&(other != nullptr ? other : &tile)->page);
  costs_.open(tile.index, part);
  // Pricing is all arithmetic, so what is needed after it can come from memory meanwhile.
  FetchAhead ahead;
  ahead.add({tile.page.costs, tile_side}, TileIndex{}.window());
  if (const TileState* left = tile.around[3]; left != nullptr && part.col == 0)
    ahead.add({left->page.costs, tile_side}, {tile_side - 1, part.row, 1, part.rows});
  if (const TileState* right = tile.around[5]; right != nullptr && part.end_col() == tile_side)
    ahead.add({right->page.costs, tile_side}, {0, part.row, 1, part.rows});
  for (const int side : {0, 1, 2, 6, 7, 8}) {
    const bool is_near = side < 3 ? part.row == 0 : part.end_row() == tile_side;
    if (tile.around[side] == nullptr || !is_near) continue;
    const float* row =
        tile.around[side]->page.costs + index_in_tile({0, side < 3 ? tile_side - 1 : 0});
    if (side % 3 != 0) __builtin_prefetch(row, 0, 2);
    if (side % 3 != 2) __builtin_prefetch(row + tile_side - 1, 0, 2);
  }
  if (next != nullptr) costs_.list_ground(next->tile->index, next_part, ahead);
  plan_->with_steps = {};
  plan_->price_steps(likely, &ahead);
}

News TileVisitor::pass_on(const TileState& from, Changes settled, TileIndex step,
                          const TileState& to) {
  Tile::RowBits lowered{};
  const auto [changes, least] =
      spill_into(*plan_, settled, step, static_cast<float>(from.page.base - to.page.base),
                 to.page.costs, lowered);
  // On ground that costs nothing, a float can round a cost to just below 0.
  const double cheapest = std::max(0.0, to.page.base + least);
  if (heuristic_->is_zero()) return {changes, cheapest, cheapest};
  double key = infinity;
  for (std::uint32_t rows = changes.rows; rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    for (std::uint32_t cols = lowered[row]; cols != 0; cols &= cols - 1) {
      const Cell within{std::countr_zero(cols), row};
      const double h = (*heuristic_)(centre_of(to.index.origin() + within),
                                     costs_.height(step.origin() + within));
      key = std::min(key, to.page.at(within) + h);
    }
  }
  return {changes, std::max(key, cheapest), cheapest};
}

}  // namespace switchback
