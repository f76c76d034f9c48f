#include "switchback/analysis/surface.h"

#include <ranges>

#include "route/grid_search.h"
#include "route/trails/itinerary.h"
#include "switchback/search/tile_search.h"

namespace switchback {
namespace {

constexpr float none = std::numeric_limits<float>::quiet_NaN();

/// One whole row of a tile, summed over some pages. Its loops have no branch, so they vectorise.
void sum_row(std::span<const CostPage* const> pages, int row, float limit, float* line) {
  const int first = index_in_tile({0, row});
  std::array<float, tile_side> sums;  // NOLINT(*-member-init): filled below.
  if (pages.size() == 1) {
    const double base = pages[0]->base;
    std::transform(pages[0]->costs + first, pages[0]->costs + first + tile_side, sums.begin(),
                   [base](float cost) { return static_cast<float>(base + cost); });
  } else {
    std::array<double, tile_side> exact{};
    for (const CostPage* page : pages) {
      for (int i = 0; i < tile_side; ++i) exact[i] += page->base + page->costs[first + i];
    }
    std::ranges::transform(exact, sums.begin(), [](double sum) { return static_cast<float>(sum); });
  }
  for (float& sum : sums) sum = sum > 0 ? sum : 0;
  std::ranges::transform(sums, line, [limit](float sum) { return sum <= limit ? sum : none; });
}

/// Splits tiles wherever a whole column or row of them is missing, and lists each part's window.
void add_islands(std::span<TileIndex> tiles, std::vector<Window>& islands) {
  for (const auto axis : {&TileIndex::col, &TileIndex::row}) {
    std::ranges::sort(tiles, {}, axis);
    auto parts = tiles | std::views::chunk_by(
                             [axis](TileIndex a, TileIndex b) { return b.*axis - a.*axis <= 1; });
    if (std::ranges::distance(parts) == 1) continue;
    for (const std::span<TileIndex> part :
         std::vector<std::span<TileIndex>>(std::from_range, parts))
      add_islands(part, islands);
    return;
  }
  Window& island = islands.emplace_back();
  for (const TileIndex tile : tiles) island = island.joined_with(tile.window());
}

}  // namespace

SearchSpace analysis_space(const Terrain& terrain, const RouteOptions& options) {
  const MoveSet moves(options.neighbors.value_or(32), options.corners);
  if (!options.neighbors && needs_wide_moves(options.traveller, terrain.rules()))
    return SearchSpace::free(terrain, options.traveller);
  return {terrain, options.traveller, moves};
}

std::vector<Terminal> Source::seeds(const SearchSpace& space, Direction direction) const {
  std::vector<Terminal> all = is_point && cells.size() == 1
                                  ? terminals_for(space, point(), direction)
                                  : terminals_in(space, cells);
  for (Terminal& terminal : all) terminal.cost += cost;
  return all;
}

std::vector<Terminal> seeds_of(const std::vector<Source>& sources, const SearchSpace& space,
                               Direction direction) {
  std::vector<Terminal> seeds;
  for (const Source& source : sources) seeds.append_range(source.seeds(space, direction));
  return seeds;
}

CostValues::CostValues(std::vector<std::shared_ptr<const CostField>> fields, GridSize size,
                       double limit, std::shared_ptr<const TrailNetwork> trails)
    : fields_(std::move(fields)),
      extent_(size.window()),
      limit_(limit),
      trails_(std::move(trails)) {
  for (const auto& field : fields_) {
    Window reached;
    for (const auto& [tile, page] : field->pages()) reached = reached.joined_with(tile.window());
    extent_ = extent_.clipped_to(reached);
  }
}

std::vector<Window> CostValues::islands() const {
  std::vector tiles(std::from_range, std::views::keys(field().pages()));
  std::vector<Window> found;
  add_islands(tiles, found);
  for (Window& island : found) island = island.clipped_to(extent_);
  std::erase_if(found, [](Window island) { return island.empty(); });
  return found;
}

CostValues CostValues::with_fringe() const {
  CostValues wider = *this;
  wider.limit_ = infinity;
  return wider;
}

void CostValues::read(Window window, std::span<float> values) const {
  const auto limit =
      static_cast<float>(std::min<double>(limit_, std::numeric_limits<float>::max()));
  const Window inside = window.clipped_to(extent_);
  if (inside != window) std::ranges::fill(values, none);
  std::vector<const CostPage*> pages(fields_.size());
  for_each_tile(inside, [&](TileIndex tile) {
    std::ranges::transform(fields_, pages.begin(),
                           [tile](auto& field) { return field->page(tile); });
    const bool is_reached = !std::ranges::contains(pages, nullptr);
    const Window part = tile.window().clipped_to(window);
    // Pages lie in the order in which the search came to them, which no processor can foresee.
    const CostPage* const next = field().page({tile.col + 1, tile.row});
    __builtin_prefetch(field().page({tile.col + 2, tile.row}));
    for (int row = part.row; row < part.end_row(); ++row) {
      for (int col = 0; col < tile_side && next != nullptr; col += tile_side / 2)
        __builtin_prefetch(next->costs + index_in_tile({col, row}));
      float* const line = &values[window.index_of({part.col, row})];
      if (!is_reached) {
        std::fill_n(line, part.cols, none);
      } else if (part.cols == tile_side) {
        sum_row(pages, row, limit, line);
      } else {
        std::array<float, tile_side> whole{};
        sum_row(pages, row, limit, whole.data());
        std::copy_n(&whole[col_in_tile({part.col, row})], part.cols, line);
      }
    }
    if (is_reached && trails_) read_trails(pages, window, values);
  });
}

void CostValues::read_trails(const std::vector<const CostPage*>& pages, Window window,
                             std::span<float> values) const {
  const CostPage& first = *pages.front();
  for (int i = 0; i < std::ssize(first.nodes); ++i) {
    const TrailNetwork::Node& node = trails_->node(first.first_node + i);
    const Cell cell = cell_at(node.place);
    if (!window.contains(cell) || node.passage == Passage::tunnel ||
        (pages.size() == 1 && first.at(cell) < infinity))
      continue;
    double sum = 0;
    for (const CostPage* page : pages) sum += page->nodes[i];
    float& value = values[window.index_of(cell)];
    if (sum <= limit_ && sum < infinity) value = std::fmin(value, static_cast<float>(sum));
  }
}

CostValues cost_surface(const SearchSpace& space, const std::vector<Source>& sources,
                        const SurfaceOptions& options, const Control& control) {
  SearchRequest request;
  request.seeds = seeds_of(sources, space, options.direction);
  request.direction = options.direction;
  request.until.max_cost = options.max_cost;
  request.control = control;
  auto field = std::make_shared<const CostField>(search_tiles(space, request));
  if (field->pages().empty()) throw InputError("no source is on open ground");
  return {{std::move(field)},
          space.terrain().size(),
          options.max_cost,
          space.terrain().trails().network};
}

Corridor find_corridor(const SearchSpace& space, Cell start, Cell goal, double within,
                       const Control& control) {
  return find_corridor_between(space, {{"", {start}}}, {{"", {goal}}}, within, control);
}

Corridor find_corridor_between(const SearchSpace& space, const std::vector<Source>& start,
                               const std::vector<Source>& goal, double within,
                               const Control& control) {
  constexpr double rounding = 1e-6;  // Keeps the whole best route when `within` is 0.
  const auto spread = [&](const std::vector<Source>& from, const std::vector<Source>& to,
                          Direction direction, const Control& part) {
    SearchRequest request;
    request.seeds = seeds_of(from, space, direction);
    request.direction = direction;
    request.control = part;
    if (within < infinity) {
      request.until.targets = seeds_of(to, space, opposite(direction));
      request.until.overshoot = within + rounding;
    }
    return std::make_shared<const CostField>(search_tiles(space, request));
  };
  const auto outward = spread(start, goal, Direction::from_seeds, control.part(0, 0.5));
  const double best = outward->least_at(seeds_of(goal, space, Direction::toward_seeds));
  if (best == infinity) return {best, {{outward}, {}, 0}};
  const auto inward = spread(goal, start, Direction::toward_seeds, control.part(0.5, 1));
  // With fans the two fields differ a little, and the corridor must hold both its ends.
  const double dearer =
      space.has_fans() ? std::max(best, inward->least_at(outward->seeds())) : best;
  const double limit = within < infinity ? dearer * (1 + within + rounding) : infinity;
  return {best,
          {{outward, inward}, space.terrain().size(), limit, space.terrain().trails().network}};
}

}  // namespace switchback
