#include "switchback/analysis/blocks.h"

#include <utility>

#include "search/terminal_map.h"
#include "switchback/search/tile_search.h"
#include "trails/trail_graph.h"

namespace switchback {
namespace {

/// In cells: no step is longer. Trails join only places of the same tile or of the next.
int step_reach(const SearchSpace& space) {
  return space.trails() ? tile_side : space.moves().reach();
}

}  // namespace

BlockAnswer solve_block(const SearchSpace& space, const BlockTask& task, const Control& control) {
  const GridSize size = space.terrain().size();
  SearchRequest request{
      .seeds = task.seeds, .direction = task.options.direction, .control = control};
  request.until.max_cost = task.options.max_cost;
  std::ranges::stable_sort(request.seeds, {},
                           &Terminal::cost);  // A tile's floats start from its first.
  for_each_tile(task.cells.grown(tile_side).clipped_to(size.window()),
                [&](TileIndex tile) { request.region.insert(tile); });
  const auto field = std::make_shared<const CostField>(search_tiles(space, request));

  const Window outer = task.cells.grown(step_reach(space));
  const Window inner = task.cells.grown(-step_reach(space));
  const TerminalMap seeds(task.seeds);
  std::vector<Terminal> border;
  for_each_tile(outer, [&](TileIndex tile) {
    const CostPage* page = field->page(tile);
    if (page == nullptr || tile.window().clipped_to(inner) == tile.window()) return;
    const auto add = [&](Place place) {
      if (!outer.contains(place.cell) || inner.contains(place.cell) || page->of(place) == infinity)
        return;
      border.push_back(
          {place.cell, std::clamp(page->of(place), 0.0, seeds.cost_at(place)), place.node});
    };
    for_each_cell(tile.window(), [&](Cell cell) { add({cell}); });
    for (int node = page->first_node; node < page->first_node + std::ssize(page->nodes); ++node)
      add({space.trails()->cell_of(node), node});
  });
  return {{{field}, size, task.options.max_cost, space.terrain().trails().network},
          std::move(border)};
}

BlockRounds::BlockRounds(const SearchSpace& space, const std::vector<Source>& sources,
                         const SurfaceOptions& options, int side)
    : whole_(space.terrain().size().window()),
      side_(side),
      reach_(step_reach(space)),
      options_(options),
      rules_(space.terrain().rules()) {
  if (side < tile_side || side % tile_side != 0 || side > 1 << 20)
    throw OptionError("the side of a block must be a multiple of 32 cells");
  Ground ground(space.terrain());
  for (const Terminal& seed : seeds_of(sources, space, options.direction)) {
    if (!seed.place().is_node() && ground.blocked(seed.cell)) continue;
    Block& block = blocks_[index_of(seed.cell)];
    block.sources.push_back(seed);
    block.is_stale = true;
  }
  if (blocks_.empty()) throw InputError("no source is on open ground");
}

Window BlockRounds::cells_of(Index index) const {
  return Window{index.second * side_, index.first * side_, side_, side_}.clipped_to(whole_);
}

std::vector<BlockRounds::Index> BlockRounds::around(Index index) const {
  std::vector<Index> others;
  for_each_cell({index.second - 1, index.first - 1, 3, 3}, [&](Cell at) {
    const Index other(at.row, at.col);
    if (other != index && !cells_of(other).empty()) others.push_back(other);
  });
  return others;
}

std::vector<Terminal> BlockRounds::offered_to(Index index) const {
  const Window near = cells_of(index).grown(reach_);
  std::vector<Terminal> offered;
  for (const Index& other : around(index)) {
    const auto found = blocks_.find(other);
    if (found == blocks_.end()) continue;
    const Window theirs = cells_of(other).clipped_to(near);
    for (const Terminal& place : found->second.border) {
      if (theirs.contains(place.cell) && place.cost <= options_.max_cost) offered.push_back(place);
    }
  }
  return offered;
}

void BlockRounds::weigh_news(Index index, Block& block) const {
  constexpr double rounding = 1e-6;
  const TerminalMap known(block.border);
  block.news = infinity;
  for (const Terminal& offer : offered_to(index)) {
    if (offer.cost * (1 + rounding) < known.cost_at(offer.place()))
      block.news = std::min(block.news, offer.cost);
  }
  if (block.is_solved) return;
  for (const Terminal& source : block.sources) block.news = std::min(block.news, source.cost);
}

std::vector<BlockTask> BlockRounds::next_round() {
  for (auto& [index, block] : blocks_) {
    if (std::exchange(block.is_stale, false)) weigh_news(index, block);
  }
  std::vector<BlockTask> tasks;
  for (const auto& [index, block] : blocks_) {
    const auto goes_before = [&](const Index& other) {
      const auto found = blocks_.find(other);
      return found != blocks_.end() &&
             std::pair(found->second.news, other) < std::pair(block.news, index);
    };
    if (block.news == infinity || std::ranges::any_of(around(index), goes_before)) continue;
    tasks.push_back({cells_of(index), options_, rules_, offered_to(index)});
    tasks.back().seeds.append_range(block.sources);
  }
  rounds_ += tasks.empty() ? 0 : 1;
  return tasks;
}

void BlockRounds::accept(Window cells, std::vector<Terminal> border) {
  const Index index = index_of({cells.col, cells.row});
  Block& block = blocks_[index];
  // With fans a cost may come out higher than before. Keeping the least lets the rounds end.
  const TerminalMap known(block.border);
  for (Terminal& place : border) place.cost = std::min(place.cost, known.cost_at(place.place()));
  block.border = std::move(border);
  block.is_solved = block.is_stale = true;
  for (const Index& other : around(index)) blocks_[other].is_stale = true;
  ++visits_;
}

std::vector<Window> BlockRounds::solved() const {
  std::vector<Window> windows;
  for (const auto& [index, block] : blocks_) {
    if (block.is_solved) windows.push_back(cells_of(index));
  }
  return windows;
}

double BlockRounds::share_done() const {
  double cells = 0;
  for (const auto& [index, block] : blocks_)
    cells += block.is_solved && block.news == infinity
                 ? static_cast<double>(cells_of(index).cells())
                 : 0;
  return cells / static_cast<double>(whole_.cells());
}

}  // namespace switchback
