#include "analysis/cheapest_ways.h"

#include "base/parallel.h"
#include "cost/tiles/tile_costs.h"
#include "search/trail_steps.h"

namespace switchback {

CheapestWays::CheapestWays(const SearchSpace& space, const CostField& field, double limit,
                           const SearchSpace* adding,
                           const std::vector<std::pair<Terminal, double>>& starts,
                           const Control& control)
    : space_(&space),
      adding_(adding),
      field_(&field),
      limit_(std::min(limit, 1e300)),
      numbers_({}, field.direction()),
      charge_(field.pages().size() * sizeof(Parents)) {
  std::vector<TileIndex> tiles;
  for (const auto& [tile, page] : field.pages()) {
    tiles.push_back(tile);
    parents_[tile].fill(resolved);
    numbers_.add_page(tile, 0, page.first_node, static_cast<int>(page.nodes.size()));
  }
  constexpr std::size_t group = 64;
  share_out((tiles.size() + group - 1) / group, control, [&](std::size_t index) {
    const Direction back = opposite(field.direction());
    TileCosts costs(space.terrain(), space.traveller(), space.moves(), space.least_cost(), back);
    const auto added = adding == nullptr
                           ? nullptr
                           : std::make_unique<TileCosts>(adding->terrain(), adding->traveller(),
                                                         space.moves(), adding->least_cost(), back);
    for (std::size_t i = index * group; i < std::min((index + 1) * group, tiles.size()); ++i)
      find_parents(tiles[i], costs, added.get());
  });
  for (auto start = starts.rbegin(); start != starts.rend(); ++start) {
    const double least = field.of(start->first.place());
    if (least <= limit_ && start->first.cost <= least * (1 + 1e-5) + 1e-3)
      set(start->first.place(), start->second);
  }
  for (const TileIndex tile : tiles) {
    control.check();
    for_each_cell(tile.window(), [&](Cell cell) { resolve({cell}); });
    const CostPage& page = *field.page(tile);
    for (int i = 0; i < std::ssize(page.nodes); ++i) {
      if (page.nodes[i] <= limit_)
        resolve({space.trails()->cell_of(page.first_node + i), page.first_node + i});
    }
  }
}

void CheapestWays::find_parents(TileIndex tile, TileCosts& costs, TileCosts* added) {
  const MoveSet& moves = space_->moves();
  const CostPage& page = *field_->page(tile);
  const auto counts = [&](float cost) { return page.base + cost <= limit_; };
  if (std::none_of(page.costs, page.costs + tile_cells, counts)) return;
  costs.price_all(tile);
  std::vector<float> around(Padded::cells);
  FieldReader field(*field_);
  for_each_cell(TileIndex{}.window().grown(moves.reach()), [&](Cell at) {
    around[Padded::origin + Padded::offset_of(at)] =
        static_cast<float>(field(tile.origin() + at) - page.base);
  });
  std::array<int, tile_cells> chosen{};
  std::array<float, tile_cells> best{};
  for (int i = 0; i < tile_cells; ++i) {
    chosen[i] = unexplained;
    best[i] = page.costs[i] + 1e-4F * std::abs(page.costs[i]);
  }
  for (int move = 0; move < moves.size(); ++move) {
    const float* plane = costs.prices(move, upright).plane;
    for (int row = 0; row < tile_side; ++row) {
      const float* there =
          &around[Padded::origin + Padded::offset_of(moves.moves()[move].step + Cell{0, row})];
      for (int col = 0, i = row * tile_side; col < tile_side; ++col, ++i) {
        const float offered = there[col] + plane[i];
        const bool better =
            offered <= best[i] && there[col] < page.costs[i] - 1e-6F * std::abs(page.costs[i]);
        best[i] = better ? offered : best[i];
        chosen[i] = better ? move : chosen[i];
      }
    }
  }
  if (added != nullptr) added->price_all(tile);
  Parents& parents = parents_.at(tile);
  float* numbers = numbers_.page(tile)->costs;
  for (int i = 0; i < tile_cells; ++i) {
    if (!counts(page.costs[i])) continue;
    parents[i] = static_cast<std::uint8_t>(chosen[i]);
    if (chosen[i] != unexplained)
      numbers[i] = added == nullptr ? 0 : added->prices(chosen[i], upright).plane[i];
  }
}

std::uint8_t& CheapestWays::parent(Cell cell) {
  if (last_parents_ == nullptr || tile_of(cell) != last_tile_) {
    last_tile_ = tile_of(cell);
    last_parents_ = &parents_.at(last_tile_);
    last_page_ = numbers_.page(last_tile_);
  }
  return (*last_parents_)[index_in_tile(cell)];
}

bool CheapestWays::is_resolved(Place place) {
  return place.is_node() ? read_.of(place) < infinity : parent(place.cell) == resolved;
}

void CheapestWays::set(Place place, double number) {
  std::uint8_t& state = parent(place.cell);
  if (place.is_node()) {
    last_page_->nodes[place.node - last_page_->first_node] = number;
    return;
  }
  state = resolved;
  last_page_->costs[index_in_tile(place.cell)] = static_cast<float>(number);
}

void CheapestWays::resolve(Place place) {
  chain_.clear();
  for (; !place.is_node() && parent(place.cell) < resolved;
       place.cell = place.cell + space_->moves().moves()[parent(place.cell)].step)
    chain_.push_back(place.cell);
  if (!is_resolved(place)) {  // A trail leads here, or the step cost nothing in a float.
    const CellPath path = trace_until(
        *space_, *field_, {place.cell, 0, place.node},
        [this](Place other) { return is_resolved(other) && read_.of(other) < infinity; });
    const std::vector<double> steps = adding_ == nullptr
                                          ? std::vector<double>(path.cells.size())
                                          : step_costs(*adding_, path, field_->direction());
    for (std::size_t i = 1; i < path.cells.size(); ++i)
      set(path.place(i), read_.of(path.place(i - 1)) + steps[i - 1]);
  }
  double number = chain_.empty() ? 0 : read_.of(place);
  for (auto cell = chain_.rbegin(); cell != chain_.rend(); ++cell)
    set({*cell}, number += read_(*cell));
}

std::vector<double> step_costs(const SearchSpace& space, const CellPath& path,
                               Direction direction) {
  Pricer pricer(space.terrain(), space.traveller());
  TrailSteps trails(space);
  std::vector<double> costs;
  for (std::size_t i = 1; i < path.cells.size(); ++i) {
    const Place from = path.place(i - 1);
    const Place to = path.place(i);
    double& cost = costs.emplace_back(infinity);
    if (from.is_node() || to.is_node()) {
      trails.from(from, direction, [&](Place next, double step) {
        cost = next == to ? std::min(cost, step) : cost;
      });
    } else {
      cost = pricer.move_cost(
          from.cell, *std::ranges::find(space.moves().moves(), to.cell - from.cell, &Move::step),
          direction);
    }
  }
  return costs;
}

}  // namespace switchback
