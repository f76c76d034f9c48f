// A free route is found in steps: a grid search, a wider one in a band around it, a steadier way
// back through that field, and refinement off the cell centres.

#include "route/leg_planner.h"

#include <numbers>

#include "route/no_route.h"
#include "route/steady_path.h"
#include "switchback/search/cell_search.h"
#include "switchback/search/tile_search.h"

namespace switchback {
namespace {

constexpr double turn_budget = 0.001;
constexpr double limited_turn_budget = 0.005;

int first_neighbors(const RouteOptions& options, bool limited) {
  return options.neighbors.value_or(limited ? 80 : 16);
}

/// The nearby centres that a legal leg joins to a stop, with the cost of that leg.
std::vector<Terminal> joins(Pricer& pricer, GridPoint stop, Direction direction, int radius) {
  std::vector<Terminal> joined;
  for_each_cell(window_of(cell_at(stop)).grown(radius), [&](Cell cell) {
    const double cost = direction == Direction::from_seeds
                            ? pricer.cautious_leg_cost(stop, centre_of(cell))
                            : pricer.cautious_leg_cost(centre_of(cell), stop);
    if (cost < infinity) joined.push_back({cell, cost});
  });
  return joined;
}

std::vector<Terminal> terminals_at(const std::vector<Cell>& cells) {
  std::vector<Terminal> terminals;
  terminals.reserve(cells.size());
  for (const Cell cell : cells) terminals.push_back({cell});
  return terminals;
}

Polyline centres_of(const CellPath& path) {
  Polyline line;
  for (const Cell cell : path.cells) line.push_back(centre_of(cell));
  return line;
}

bool has_sharp_turns(const std::vector<Cell>& cells) {
  int sharp = 0;
  for (std::size_t i = 2; i < cells.size(); ++i) {
    const double turn =
        Metric{}.angle(centre_of(cells[i - 1] - cells[i - 2]), centre_of(cells[i] - cells[i - 1]));
    sharp += static_cast<int>(turn > std::numbers::pi / 3);
  }
  return sharp > 1;
}

}  // namespace

bool needs_wide_moves(const Traveller& traveller, const TerrainRules& rules) {
  const GradeRange allowed = allowed_grades(traveller, rules);
  return allowed.lowest > -1 || allowed.highest < 1;
}

LegPlanner::LegPlanner(const Terrain& terrain, const RouteOptions& options)
    : options_(options),
      limited_(needs_wide_moves(options.traveller, terrain.rules())),
      first_(terrain, options.traveller,
             MoveSet(first_neighbors(options, limited_), options.corners)) {
  if (!options.neighbors && !limited_) wide_.emplace(terrain, options.traveller, MoveSet(80));
}

LegResult LegPlanner::plan(GridPoint start, const LegGoal& goal, const Control& control) const {
  if (!options_.neighbors) return plan_free(start, goal, control);
  SearchRequest request;
  request.seeds = {{cell_at(start)}};
  request.until.targets = terminals_at(goal.point ? std::vector{cell_at(*goal.point)} : goal.cells);
  request.control = control;
  const GridRoute found = search(first_, std::move(request));
  if (!found.path.found()) return {{}, explain(found, goal), found.path.counters};
  return {centres_of(found.path), {}, found.path.counters};
}

LegResult LegPlanner::plan_free(GridPoint start, LegGoal goal, const Control& control) const {
  if (goal.point == start) return {{start}, {}, {}};
  Pricer pricer(terrain(), options_.traveller);
  const int radius = limited_ ? 5 : 2;
  const auto request_between = [&](GridPoint from, std::optional<GridPoint> to) {
    SearchRequest request;
    request.seeds = joins(pricer, from, Direction::from_seeds, radius);
    request.until.targets =
        to ? joins(pricer, *to, Direction::toward_seeds, radius) : terminals_at(goal.cells);
    request.control = control.part(0, 0.9);
    return request;
  };
  SearchRequest request = request_between(start, goal.point);
  GridRoute found = search(first_, request);
  if (!found.path.found() && goal.point &&
      pricer.cautious_leg_cost(start, *goal.point) < infinity) {
    return {{start, *goal.point}, {}, found.path.counters};
  }
  if (!found.path.found()) {
    // A stop that no legal leg joins to its own cell's centre may be stranded. It moves there.
    const auto unstrand = [](GridPoint& stop, const std::vector<Terminal>& joined) {
      const bool stranded = std::ranges::count(joined, cell_at(stop), &Terminal::cell) == 0;
      if (stranded) stop = centre_of(cell_at(stop));
      return stranded;
    };
    const bool start_moved = unstrand(start, request.seeds);
    const bool goal_moved = goal.point && unstrand(*goal.point, request.until.targets);
    if (start_moved || goal_moved) found = search(first_, request_between(start, goal.point));
  }
  const SearchSpace* space = &first_;
  if (!found.path.found()) {
    GridRoute longer = limited_ ? search_longest(found) : GridRoute{};
    if (!longer.path.found()) return {{}, explain(found, goal), found.path.counters};
    found = std::move(longer);
    space = &longest();
  } else if (wide_) {
    found = search_band(found);
    space = &*wide_;
  }
  return {smooth(*space, found, start, goal.point, control), {}, found.path.counters};
}

GridRoute LegPlanner::search(const SearchSpace& space, SearchRequest request) const {
  GridRoute found{std::move(request), {}, nullptr};
  if (options_.search == SearchKind::cells) {
    found.path = search_cells(space, found.request);
  } else {
    found.field = std::make_shared<const CostField>(search_tiles(space, found.request));
    found.path =
        trace_path(space, *found.field, found.request.until.targets, found.request.control);
  }
  return found;
}

GridRoute LegPlanner::search_band(const GridRoute& narrow) const {
  constexpr int half_width = 10;
  SearchRequest request = narrow.request;
  request.control = request.control.silent();
  for (const Cell cell : narrow.path.cells) {
    for_each_tile(window_of(cell).grown(half_width),
                  [&](TileIndex tile) { request.region.insert(tile); });
  }
  GridRoute wide = search(*wide_, std::move(request));
  wide.path.counters += narrow.path.counters;
  return wide.path.found() ? wide : GridRoute{narrow.request, narrow.path, nullptr};
}

GridRoute LegPlanner::search_longest(const GridRoute& failed) const {
  constexpr std::size_t small_pocket_tiles = 100;
  if (!is_joined_without_grade_limits(terrain(), failed.request)) return {};
  // Long moves are slow, so they spread from the end that is more likely to be shut in.
  SearchRequest request = failed.request;
  if (failed.field && failed.field->pages().size() > small_pocket_tiles) {
    std::swap(request.seeds, request.until.targets);
    request.direction = Direction::toward_seeds;
  }
  return search(longest(), std::move(request));
}

Polyline LegPlanner::smooth(const SearchSpace& space, const GridRoute& found, GridPoint start,
                            std::optional<GridPoint> goal, const Control& control) const {
  const double share = limited_ ? limited_turn_budget : turn_budget;
  const TurnBudget budget{share, found.path.cost * (1 + share)};
  const auto refined = [&](const CellPath& path) {
    Polyline line = centres_of(path);
    if (found.request.direction == Direction::toward_seeds) std::ranges::reverse(line);
    line.insert(line.begin(), start);
    if (goal) line.push_back(*goal);
    return refine(terrain(), options_.traveller, line, budget, control);
  };

  PricedLine best;
  if (found.field && has_sharp_turns(found.path.cells)) {
    const std::vector<Steadiness> tries =
        limited_ ? std::vector<Steadiness>{{8, 128}, {3, 128}, {1, 64}, {0.3, 32}}
                 : std::vector<Steadiness>{{0.6, 12}};
    for (const Steadiness steadiness : tries) {
      const CellPath steady = steady_path(space, *found.field, found.path,
                                          found.request.until.targets, steadiness, control);
      // Refinement wins some of the cost back, but not more than this.
      if (steady.cost > found.path.cost * (1 + 5 * share)) continue;
      best = refined(steady);
      if (best.cost <= budget.ceiling) break;
    }
  }
  if (!(best.cost <= budget.ceiling)) best = refined(found.path);

  const GridPoint end = best.points.back();
  const double affordable = std::min(best.cost * (1 + share), budget.ceiling);
  const double straight =
      Pricer(terrain(), options_.traveller).cautious_leg_cost(start, end, affordable);
  return straight < infinity ? Polyline{start, end} : best.points;
}

NoRoute LegPlanner::explain(const GridRoute& failed, const LegGoal& goal) const {
  NoRoute failure{{}, failed.field};
  if (!failure.reached) {
    failure.reached = std::make_shared<const CostField>(search_tiles(first_, failed.request));
  }
  failure.reason =
      explain_no_route(terrain(), options_, failed.request, *failure.reached, goal.point);
  return failure;
}

const SearchSpace& LegPlanner::longest() const {
  std::call_once(longest_made_,
                 [this] { longest_.emplace(terrain(), options_.traveller, MoveSet::longest()); });
  return *longest_;
}

}  // namespace switchback
