#include "route/leg_planner.h"

#include "route/free/graded_line.h"
#include "route/free/saw_teeth.h"
#include "route/no_route.h"

namespace switchback {

// A free route is found in steps: a grid search, a wider one in a band around it, refinement off
// the cell centres, and a new line pegged through any stretch that is a saw-tooth. Under a grade
// limit the first search is wide already. If it fails or goes far round, the whole line is pegged.
class LegPlanner::FreeLeg {
 public:
  FreeLeg(const LegPlanner& planner, GridPoint start, LegGoal goal, Control control)
      : planner_(&planner),
        pricer_(planner.terrain(), traveller()),
        start_(start),
        goal_(std::move(goal)),
        control_(std::move(control)) {}

  LegResult plan() {
    GridRoute found = search_first();
    if (found.path.found() && planner_->wide_) found = search_band(std::move(found));
    PricedLine best = refined(found);
    if (!best.points.empty()) found.field.reset();
    if (planner_->stand_in_) best = std::min(best, pegged_if_cheaper_than(best.cost), is_cheaper);
    if (best.points.empty() && goal_.point) best = straight_to(*goal_.point, infinity);
    if (best.points.empty() && unstrand_stops(found.request)) return plan();
    if (best.points.empty() && planner_->limited_) best = refined(search_longest(found));
    if (best.points.empty()) return {{}, planner_->explain(found, goal_), counters_};
    return {with_fewer_turns(best), {}, counters_};
  }

 private:
  static bool is_cheaper(const PricedLine& a, const PricedLine& b) { return a.cost < b.cost; }
  [[nodiscard]] const Terrain& terrain() const { return planner_->terrain(); }
  [[nodiscard]] const Traveller& traveller() const { return planner_->options_.traveller; }

  GridRoute search(const SearchSpace& space, SearchRequest request) {
    GridRoute found = search_grid(space, std::move(request), planner_->options_.search);
    counters_ += found.path.counters;
    found.request.control = control_.silent();
    return found;
  }

  /// The nearby centres that a legal leg joins to a stop, with the cost of that leg.
  std::vector<Terminal> joins(GridPoint stop, Direction direction) {
    std::vector<Terminal> joined;
    for_each_cell(window_of(cell_at(stop)).grown(planner_->first_.moves().reach()), [&](Cell cell) {
      const double cost = direction == Direction::from_seeds
                              ? pricer_.cautious_leg_cost(stop, centre_of(cell))
                              : pricer_.cautious_leg_cost(centre_of(cell), stop);
      if (cost < infinity) joined.push_back({cell, cost});
    });
    return joined;
  }

  GridRoute search_first() {
    return search(planner_->first_,
                  request_between(joins(start_, Direction::from_seeds),
                                  goal_.point ? joins(*goal_.point, Direction::toward_seeds)
                                              : goal_.terminals(),
                                  control_.part(0, 0.85)));
  }

  GridRoute search_band(GridRoute narrow) {
    constexpr int half_width = 6;
    narrow.field.reset();
    SearchRequest request = narrow.request;
    for (const Cell cell : narrow.path.cells) {
      for_each_tile(window_of(cell).grown(half_width),
                    [&](TileIndex tile) { request.region.insert(tile); });
    }
    GridRoute wide = search(*planner_->wide_, std::move(request));
    return wide.path.found() ? wide : narrow;
  }

  GridRoute search_longest(const GridRoute& failed) {
    constexpr std::size_t small_pocket_tiles = 100;
    if (!is_joined_without_grade_limits(terrain(), failed.request)) return {};
    // Long moves are slow, so they spread from the end that is more likely to be shut in.
    SearchRequest request = failed.request;
    if (failed.field && failed.field->pages().size() > small_pocket_tiles) {
      std::swap(request.seeds, request.until.targets);
      request.direction = Direction::toward_seeds;
    }
    return search({terrain(), traveller(), MoveSet::longest()}, std::move(request));
  }

  /// A stop that no legal leg joins to its own cell's centre may be stranded. It moves there.
  bool unstrand_stops(const SearchRequest& tried) {
    const auto unstrand = [](GridPoint& stop, const std::vector<Terminal>& joined) {
      const GridPoint centre = centre_of(cell_at(stop));
      if (stop == centre || std::ranges::count(joined, cell_at(stop), &Terminal::cell) > 0)
        return false;
      stop = centre;
      return true;
    };
    const bool start_moved = unstrand(start_, tried.seeds);
    return (goal_.point && unstrand(*goal_.point, tried.until.targets)) || start_moved;
  }

  [[nodiscard]] Polyline between_stops(const GridRoute& found) const {
    Polyline line = found.centres();
    line.insert(line.begin(), start_);
    if (goal_.point) line.push_back(*goal_.point);
    return line;
  }

  PricedLine refined(const GridRoute& found) {
    return found.path.found() ? refine(terrain(), traveller(), between_stops(found), 0, control_)
                              : PricedLine{};
  }

  PricedLine pegged_if_cheaper_than(double cost) {
    constexpr double least_promise = 0.95;
    const double worthwhile = least_promise * cost / traveller().model.pace(0);
    SearchRequest request =
        request_between({{cell_at(start_)}}, goal_.terminals(), control_.part(0.85, 0.95));
    request.until.max_cost = worthwhile;
    const GridRoute rough = search(*planner_->stand_in_, std::move(request));
    return rough.path.cost < worthwhile
               ? peg_along(terrain(), traveller(), between_stops(rough), control_)
               : PricedLine{};
  }

  PricedLine straight_to(GridPoint end, double at_most) {
    const double cost = pricer_.cautious_leg_cost(start_, end, at_most);
    return cost < infinity ? PricedLine{{start_, end}, cost} : PricedLine{};
  }

  Polyline with_fewer_turns(const PricedLine& cheapest) {
    double budget = cheapest.cost * (planner_->limited_ ? 0.005 : 0.001);
    const PricedLine straight = straight_to(cheapest.points.back(), cheapest.cost + budget);
    if (!straight.points.empty()) return straight.points;
    const Polyline line =
        remove_saw_teeth(terrain(), traveller(), cheapest.points, budget, control_);
    return refine(terrain(), traveller(), line, budget, control_).points;
  }

  const LegPlanner* planner_;
  Pricer pricer_;
  GridPoint start_;
  LegGoal goal_;
  Control control_;
  SearchCounters counters_;
};

bool needs_wide_moves(const Traveller& traveller, const TerrainRules& rules) {
  const GradeRange allowed = allowed_grades(traveller, rules);
  return allowed.lowest > -1 || allowed.highest < 1;
}

LegPlanner::LegPlanner(const Terrain& terrain, const RouteOptions& options)
    : options_(options),
      limited_(needs_wide_moves(options.traveller, terrain.rules())),
      first_(terrain, options.traveller,
             MoveSet(options.neighbors.value_or(limited_ ? 80 : 16), options.corners)) {
  if (options.neighbors) return;
  if (!limited_) wide_.emplace(terrain, options.traveller, MoveSet(80));
  if (!needs_wide_moves(options.traveller, {})) return;
  if (const auto stand_in = zigzagging_stand_in(options.traveller))
    stand_in_.emplace(terrain, *stand_in, MoveSet(16));
}

LegResult LegPlanner::plan(GridPoint start, const LegGoal& goal, const Control& control) const {
  if (!options_.neighbors) {
    return goal.point && snapped(*goal.point) == snapped(start)
               ? LegResult{{start, *goal.point}, {}, {}}
               : FreeLeg(*this, start, goal, control).plan();
  }
  const GridRoute found = search_grid(
      first_, request_between({{cell_at(start)}}, goal.terminals(), control), options_.search);
  return {found.centres(), found.path.found() ? NoRoute{} : explain(found, goal),
          found.path.counters};
}

NoRoute LegPlanner::explain(const GridRoute& failed, const LegGoal& goal) const {
  const auto reached = failed.field ? failed.field : search_grid(first_, failed.request).field;
  return {explain_no_route(terrain(), options_, failed.request, *reached, goal.point), reached};
}

}  // namespace switchback
