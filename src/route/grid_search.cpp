#include "route/grid_search.h"

#include "route/trails/itinerary.h"
#include "switchback/route/stops.h"
#include "switchback/search/cell_search.h"
#include "switchback/search/tile_search.h"

namespace switchback {
namespace {

/// Over a short way, a second search takes longer to set up than it saves.
bool is_best_met_halfway(const SearchSpace& space, const SearchRequest& request) {
  constexpr int far_cells = 8 * tile_side;
  Window seeds;
  for (const Terminal& seed : request.seeds) seeds = seeds.joined_with(window_of(seed.cell));
  const auto is_near = [near = seeds.grown(far_cells)](const Terminal& target) {
    return near.contains(target.cell);
  };
  return !space.has_fans() && std::ranges::none_of(request.until.targets, is_near);
}

}  // namespace

std::optional<CostField> pocket_around(const SearchSpace& space, const std::vector<Terminal>& ends,
                                       Direction direction, std::int64_t most_tiles,
                                       const Control& control) {
  SearchRequest request = request_between(ends, {}, control.silent());
  request.direction = direction;
  request.until.gives_up = [most_tiles](std::int64_t tiles) { return tiles > most_tiles; };
  CostField field = search_tiles(space, request);
  return field.counters.tiles_reached > most_tiles ? std::nullopt : std::optional(std::move(field));
}

CostField search_unless_hopeless(const SearchSpace& space, SearchRequest request) {
  std::span<const PocketCheck> checks = pocket_checks;
  request.until.gives_up = [&, theirs = request.until.gives_up](std::int64_t tiles) {
    if (!checks.empty() && tiles > checks.front().after_tiles) {
      const auto pocket = pocket_around(space, request.until.targets, opposite(request.direction),
                                        checks.front().tiles, request.control);
      if (pocket && pocket->least_at(request.seeds) == infinity) return true;
      checks = checks.subspan(1);
    }
    return theirs && theirs(tiles);
  };
  return search_tiles(space, request);
}

Polyline GridRoute::centres() const {
  Polyline line;
  for (const Cell cell : path.cells) line.push_back(centre_of(cell));
  if (request.direction == Direction::toward_seeds) std::ranges::reverse(line);
  return line;
}

std::shared_ptr<const CostField> GridRoute::reached(const SearchSpace& space) const {
  return field ? field : std::make_shared<const CostField>(search_unless_hopeless(space, request));
}

GridRoute search_grid(const SearchSpace& space, SearchRequest request, SearchKind kind) {
  GridRoute found{std::move(request), {}, nullptr};
  if (kind == SearchKind::cells) {
    found.path = search_cells(space, found.request);
  } else if (is_best_met_halfway(space, found.request)) {
    found.path = search_from_both_ends(space, found.request);
  } else {
    found.field = std::make_shared<const CostField>(search_unless_hopeless(space, found.request));
    found.path =
        trace_path(space, *found.field, found.request.until.targets, found.request.control);
  }
  return found;
}

TileSet tiles_near(const CellPath& path, int half_width) {
  TileSet tiles;
  for (const Cell cell : path.cells)
    for_each_tile(window_of(cell).grown(half_width), [&](TileIndex tile) { tiles.insert(tile); });
  return tiles;
}

SearchRequest request_between(std::vector<Terminal> seeds, std::vector<Terminal> targets,
                              Control control) {
  SearchRequest request;
  request.seeds = std::move(seeds);
  request.until.targets = std::move(targets);
  request.control = std::move(control);
  return request;
}

std::vector<Terminal> terminals_at(const std::vector<Cell>& cells) {
  std::vector<Terminal> terminals;
  terminals.reserve(cells.size());
  for (const Cell cell : cells) terminals.push_back({cell});
  return terminals;
}

std::vector<Terminal> joins(const SearchSpace& space, GridPoint point, Direction direction) {
  Pricer pricer(space.terrain(), space.traveller());
  std::vector<Terminal> joined;
  for_each_cell(window_of(cell_at(point)).grown(space.moves().reach()), [&](Cell cell) {
    const double cost = direction == Direction::from_seeds
                            ? pricer.cautious_leg_cost(point, centre_of(cell))
                            : pricer.cautious_leg_cost(centre_of(cell), point);
    if (cost < infinity && !pricer.ground().blocked(cell)) joined.push_back({cell, cost});
  });
  return joined;
}

std::vector<Terminal> terminals_for(const SearchSpace& space, GridPoint point,
                                    Direction direction) {
  if (space.trails())
    return terminals_of(approaches(space, point, direction, space.free_traveller().has_value()));
  std::vector<Terminal> joined =
      space.free_traveller() ? joins(space, point, direction) : std::vector<Terminal>{};
  if (joined.empty()) joined.push_back({cell_at(point)});
  return joined;
}

Plan plan_along(const SearchSpace& space, const CellPath& path, Direction direction,
                const Stop& from, const Stop& to) {
  const auto ways_of = [&](const Stop& stop, Direction way) {
    return space.trails() ? approaches(space, stop.point, way, false) : std::vector<Approach>{};
  };
  const Polyline line = itinerary_of(space, path, direction, ways_of(from, Direction::from_seeds),
                                     ways_of(to, Direction::toward_seeds))
                            .line();
  Route route = measure(space.terrain(), space.traveller(), {line}, space.moves().corners());
  route.stops = {{line.front(), from.name}, {line.back(), to.name}};
  return {std::move(route), {}, name_between(from, to)};
}

}  // namespace switchback
