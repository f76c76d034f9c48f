#include "cost/tiles/tile_costs.h"

namespace switchback {

TileCosts::TileCosts(const Terrain& terrain, const Traveller& traveller, const MoveSet& moves,
                     const LeastCost& least_cost, Direction direction)
    : pricer_(terrain, traveller),
      moves_(&moves),
      least_pace_(least_cost.least_pace()),
      direction_(direction),
      grades_(allowed_grades(traveller, terrain.rules())),
      prices_(2 * moves.moves().size()),
      fitted_(prices_.size()),
      grounds_{std::make_unique<TileGround>(), nullptr} {
  grounds_[upright]->ignores_heights = traveller.model.is_level() &&
                                       !terrain.elevation().source().has_heights() &&
                                       !terrain.has_speeds() && grades_.contains(0);
  constexpr std::size_t spacing = tile_cells + Padded::halo;
  const std::size_t floats = Padded::halo + prices_.size() * spacing;
  planes_ = FloatBuffer(floats);
  std::fill_n(planes_.data(), floats, 0);
  for (std::size_t i = 0; i < prices_.size(); ++i)
    prices_[i].plane = planes_.data() + Padded::halo + i * spacing;
}

void TileCosts::open(TileIndex index, Window part) {
  index_ = index;
  for (Prices& prices : prices_) {
    prices.least = 0;
    prices.priced = {};
  }
  if (!metric_is_final_) {
    metric_ = TileMetric(pricer_.ground().metric(), index);
    is_linear_ = std::ranges::all_of(
        moves_->moves(), [&](const Move& move) { return metric_.is_linear_for(move.step); });
    for (Fitted& fitted : fitted_) fitted.is_current = false;
    metric_is_final_ = pricer_.ground().terrain().geography().is_flat();
  }
  gather(part);
}

void TileCosts::gather(Window part) {
  part_ = part;
  grounds_[upright]->gather(pricer_.ground(), index_, cells_in_reach(part, moves_->reach()));
  is_transposed_ = false;
  if (moves_->reach() > 1 && is_linear_) find_least_prices();
}

void TileCosts::expect(TileIndex index, Window part) {
  for_each_tile(part.grown(moves_->reach()), [&](TileIndex step) {
    pricer_.ground().expect({index.col + step.col, index.row + step.row});
  });
}

void TileCosts::list_ground(TileIndex index, Window part, FetchAhead& ahead) {
  const Tile& tile = pricer_.ground().tile(index);
  const auto add = [&](TilePlane plane) {
    if (plane.empty()) return;
    // In a block, the tiles to the left and right lie in the same rows.
    const bool has_sides = plane.stride > tile_side;
    const int left = has_sides && index.origin().col % plane.stride > 0 ? -1 : 0;
    const Window in_rows{left, 0, tile_side + (has_sides ? 1 : 0) - left, tile_side};
    ahead.add(plane, part.grown(1).clipped_to(in_rows));
  };
  if (!grounds_[upright]->ignores_heights) add({tile.heights, tile.stride});
  add(tile.friction);
  add(tile.added[0]);
  add(tile.added[2]);
}

void TileCosts::find_least_prices() {
  constexpr double shortest_share = 0.98;  // Of a run at the tile's centre; see is_linear_for().
  const TileGround& ground = *grounds_[upright];
  double per_metre = least_pace_ * pricer_.friction_scale();
  if (ground.any_friction || ground.has_added_parts())
    per_metre = least_pace_in(ground, per_metre, pricer_.ground().terrain().trails().off_trail);
  per_metre *= shortest_share;
  for (int i = 0; i < moves_->size(); ++i) {
    prices(i, upright).least = prices(i, transposed).least =
        static_cast<float>(per_metre * metric_.middle.length(centre_of(moves_->moves()[i].step)));
  }
}

const KernelMove& TileCosts::move_of(const Prices& prices) {
  const std::size_t place = &prices - prices_.data();
  auto& [move, is_current] = fitted_[place];
  if (!move) move.emplace(moves_->moves()[place / 2], static_cast<Layout>(place % 2));
  if (!std::exchange(is_current, true)) move->fit(metric_, pricer_, direction_);
  return *move;
}

const TileGround& TileCosts::ground_of(const KernelMove& move) {
  if (move.layout == transposed && !std::exchange(is_transposed_, true)) {
    if (!grounds_[transposed]) grounds_[transposed] = std::make_unique<TileGround>();
    grounds_[transposed]->transpose(*grounds_[upright]);
  }
  return *grounds_[move.layout];
}

void TileCosts::price(Prices& prices, const Patch& patch) {
  const KernelMove& move = move_of(prices);
  prices.claim(patch);
  if (is_linear_) {
    const TileGround& ground = ground_of(move);
    price_patch(ground, move, pricer_.traveller().model, grades_, patch, prices.plane);
    if (ground.any_blocked) forbid_blocked(ground, move, patch.rows, prices.plane);
  } else {
    price_cell_by_cell(move, patch, prices.plane);
  }
}

void TileCosts::price_if_open(Prices& prices, int row, std::uint32_t cols, std::uint32_t wanted) {
  if (grounds_[upright]->any_blocked) {
    const KernelMove& move = move_of(prices);
    if ((wanted & ~ground_of(move).blocked_starts(*move.move, move.layout, row)) == 0) return;
  }
  price(prices, {Rows::band_of(row), in_whole_bytes(cols)});
}

void TileCosts::price_cell_by_cell(const KernelMove& move, const Patch& patch, float* plane) {
  for_each_cell({0, patch.rows.first, tile_side, patch.rows.end - patch.rows.first},
                [&](Cell cell) {
                  if ((patch.cols >> cell.col & 1U) == 0) return;
                  plane[index_in_tile(cell)] = static_cast<float>(pricer_.move_cost(
                      index_.origin() + laid_out(cell, move.layout), *move.move, direction_));
                });
}

}  // namespace switchback
