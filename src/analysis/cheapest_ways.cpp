#include "analysis/cheapest_ways.h"

#include <bit>
#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "cost/tiles/tile_costs.h"
#include "search/trail_steps.h"

namespace switchback {
namespace {

/// For each cell of a tile, the move back that best explains its cost, or -1. `there` holds the
/// costs where a move ends, as Padded lays them out. Plain loops, for the compiler to vectorise.
struct Explanations {
  /// With fans, the best of the moves that lead to a lower cost will do.
  Explanations(const CostPage& page, bool has_fans) {
    for (int i = 0; i < tile_cells; ++i) {
      moves[i] = -1;
      best[i] = page.costs[i] < infinity
                    ? page.costs[i] + (has_fans ? 1e30F : 1e-4F * std::abs(page.costs[i]))
                    : -page.costs[i];
      below[i] = page.costs[i] - 1e-6F * std::abs(page.costs[i]);
    }
  }

  [[nodiscard]] bool could_use(const float* there, float least_price, Rows rows) const {
    int cells = 0;
    for (int row = rows.first; row < rows.end; ++row) {
      for (int col = 0; col < tile_side; ++col)
        cells += static_cast<int>(there[row * Padded::stride + col] + least_price <=
                                  best[row * tile_side + col]);
    }
    return cells > 0;
  }

  void try_move(int move, const float* __restrict there, const float* __restrict plane, Rows rows) {
    for (int row = rows.first; row < rows.end; ++row) {
      for (int col = 0, i = row * tile_side; col < tile_side; ++col, ++i) {
        const float end = there[row * Padded::stride + col];
        const float offered = end + plane[i];
        const int better =
            -(static_cast<int>(offered <= best[i]) & static_cast<int>(end < below[i]));
        best[i] = std::bit_cast<float>((std::bit_cast<int>(offered) & better) |
                                       (std::bit_cast<int>(best[i]) & ~better));
        moves[i] = (move & better) | (moves[i] & ~better);
      }
    }
  }

  std::array<int, tile_cells> moves{};
  std::array<float, tile_cells> best{};
  /// A move must end under this, or a chain of them could loop.
  std::array<float, tile_cells> below{};
};

/// In the order of the path.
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

}  // namespace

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
  // Outward from the seeds, so that chains are short and stay in the cache.
  std::ranges::sort(tiles, {}, [&](TileIndex tile) {
    return std::tuple(field.page(tile)->base, tile.row, tile.col);
  });
  for (const TileIndex tile : tiles) {
    control.check();
    const Parents& parents = parents_.at(tile);
    for_each_cell(tile.window(), [&](Cell cell) {
      if (parents[index_in_tile(cell)] != resolved) resolve({cell});
    });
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
  costs.open(tile);
  std::vector<float> around(Padded::cells);
  for_each_tile(TileIndex{}.window().grown(moves.reach()), [&](TileIndex step) {
    const CostPage* other = field_->page({tile.col + step.col, tile.row + step.row});
    for_each_cell(step.window().clipped_to(TileIndex{}.window().grown(moves.reach())),
                  [&](Cell at) {
                    around[Padded::origin + Padded::offset_of(at)] =
                        static_cast<float>(other == nullptr ? infinity : other->at(at) - page.base);
                  });
  });
  Explanations found(page, space_->has_fans());
  for (int move = 0; move < moves.size(); ++move) {
    Prices& prices = costs.prices(move, upright);
    const float* there = &around[Padded::origin + Padded::offset_of(moves.moves()[move].step)];
    for (int row = 0; row < tile_side; row += Rows::band) {
      const Rows rows = Rows::band_of(row);
      if (!found.could_use(there, prices.least, rows)) continue;
      costs.price(prices, {rows});
      found.try_move(move, there, prices.plane, rows);
    }
  }
  if (added != nullptr) added->open(tile);
  Parents& parents = parents_.at(tile);
  float* numbers = numbers_.page(tile)->costs;
  for (int i = 0; i < tile_cells; ++i) {
    if (!counts(page.costs[i])) continue;
    const int move = found.moves[i];
    parents[i] = move < 0 ? unexplained : static_cast<std::uint8_t>(move);
    if (move < 0) continue;
    numbers[i] = added == nullptr ? 0 : added->price_from(move, i);
    if (numbers[i] > 0 && space_->has_fans())
      numbers[i] *= 1 - (found.best[i] - page.costs[i]) / costs.price_from(move, i);
  }
}

CheapestWays::Recent& CheapestWays::tile_at(Cell cell) {
  const TileIndex tile = tile_of(cell);
  Recent& recent = recent_[(tile.row & 3) * 4 + (tile.col & 3)];
  if (recent.parents == nullptr || recent.tile != tile) [[unlikely]]
    recent = {tile, &parents_.at(tile), numbers_.page(tile)};
  return recent;
}

bool CheapestWays::is_resolved(Place place) {
  return place.is_node() ? read_.of(place) < infinity : parent(place.cell) == resolved;
}

void CheapestWays::set(Place place, double number) {
  const Recent& tile = tile_at(place.cell);
  if (place.is_node()) {
    tile.numbers->nodes[place.node - tile.numbers->first_node] = number;
    return;
  }
  (*tile.parents)[index_in_tile(place.cell)] = resolved;
  tile.numbers->costs[index_in_tile(place.cell)] = static_cast<float>(number);
}

void CheapestWays::resolve(Place place) {
  chain_.clear();
  while (!place.is_node()) {
    const Recent& tile = tile_at(place.cell);
    const int index = index_in_tile(place.cell);
    std::uint8_t& move = (*tile.parents)[index];
    if (move >= resolved) break;
    chain_.emplace_back(&move, tile.numbers->costs + index);
    place.cell = place.cell + space_->moves().moves()[move].step;
  }
  if (!is_resolved(place)) {  // A trail leads here, or the step cost nothing in a float.
    const CellPath path = trace_until(
        *space_, *field_, {place.cell, 0, place.node},
        [this](Place other) { return is_resolved(other) && read_.of(other) < infinity; });
    const std::vector<double> steps = adding_ == nullptr
                                          ? std::vector<double>(path.cells.size())
                                          : added_along(*space_, *field_, *adding_, path);
    double number = path.found() ? read_.of(path.place(0)) : 0;
    for (std::size_t i = 1; i < path.cells.size(); ++i) {
      number += steps[i - 1];
      if (field_->of(path.place(i)) <= limit_) set(path.place(i), number);
    }
  }
  double number = chain_.empty() ? 0 : read_.of(place);
  for (const auto& [move, held] : std::views::reverse(chain_)) {
    // With fans, the path above may have led through the chain.
    number = *held + (std::exchange(*move, resolved) == resolved ? 0 : number);
    *held = static_cast<float>(number);
  }
}

std::vector<double> added_along(const SearchSpace& space, const CostField& field,
                                const SearchSpace& adding, const CellPath& path) {
  std::vector<double> added = step_costs(adding, path, field.direction());
  if (!space.has_fans()) return added;
  const std::vector<double> costs = step_costs(space, path, field.direction());
  for (std::size_t i = 0; i < added.size(); ++i) {
    if (costs[i] > 0)
      added[i] *= (field.of(path.place(i + 1)) - field.of(path.place(i))) / costs[i];
  }
  return added;
}

}  // namespace switchback
