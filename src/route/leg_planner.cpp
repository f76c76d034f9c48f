#include "route/leg_planner.h"

#include "route/free/loops.h"
#include "route/free/saw_teeth.h"
#include "route/no_route.h"
#include "route/trails/trail_legs.h"

namespace switchback {

// With no grade limit, a free route is found in steps: a grid search, a wider one in a band around
// it, and refinement off the cell centres.
class LegPlanner::FreeLeg {
 public:
  FreeLeg(const LegPlanner& planner, GridPoint start, GridPoint goal, Control control)
      : planner_(&planner), start_(start), goal_(goal), control_(std::move(control)) {}

  LegResult plan() {
    GridRoute found = search_first();
    if (found.path.found() && planner_->wide_) found = search_band(std::move(found));
    PricedLine best = refined(found);
    if (!best.points.empty()) found.field.reset();
    if (best.points.empty()) {
      const double cost = Pricer(terrain(), traveller()).cautious_leg_cost(start_, goal_);
      if (cost < infinity) best = {{start_, goal_}, cost};
    }
    if (best.points.empty() && unstrand_stops(found.request)) return plan();
    if (best.points.empty())
      return {{}, planner_->explain(planner_->first_, found, goal_), counters_};
    return {planner_->tidied(best, control_), {}, counters_};
  }

 private:
  [[nodiscard]] const Terrain& terrain() const { return planner_->first_.terrain(); }
  [[nodiscard]] const Traveller& traveller() const { return planner_->options_.traveller; }

  GridRoute search(const SearchSpace& space, SearchRequest request) {
    GridRoute found = search_grid(space, std::move(request), planner_->options_.search);
    counters_ += found.path.counters;
    found.request.control = control_.silent();
    return found;
  }

  GridRoute search_first() {
    return search(planner_->first_,
                  request_between(joins(planner_->first_, start_, Direction::from_seeds),
                                  joins(planner_->first_, goal_, Direction::toward_seeds),
                                  control_.part(0, 0.85)));
  }

  GridRoute search_band(GridRoute narrow) {
    narrow.field.reset();
    SearchRequest request = narrow.request;
    request.region = tiles_near(narrow.path);
    GridRoute wide = search(planner_->wide_.value(), std::move(request));
    return wide.path.found() ? wide : narrow;
  }

  /// A stop that no legal leg joins to its own cell's centre may be stranded. It moves there.
  bool unstrand_stops(const SearchRequest& tried) {
    const auto unstrand = [](GridPoint& stop, const std::vector<Terminal>& joined) {
      const GridPoint centre = centre_of(cell_at(stop));
      if (stop == centre || std::ranges::contains(joined, cell_at(stop), &Terminal::cell))
        return false;
      stop = centre;
      return true;
    };
    const bool start_moved = unstrand(start_, tried.seeds);
    return unstrand(goal_, tried.until.targets) || start_moved;
  }

  [[nodiscard]] Polyline between_stops(const GridRoute& found) const {
    Polyline line = found.centres();
    line.insert(line.begin(), start_);
    line.push_back(goal_);
    return line;
  }

  PricedLine refined(const GridRoute& found) {
    return found.path.found() ? refine(terrain(), traveller(), between_stops(found), 0, control_)
                              : PricedLine{};
  }

  const LegPlanner* planner_;
  GridPoint start_, goal_;
  Control control_;
  SearchCounters counters_;
};

bool needs_wide_moves(const Traveller& traveller, const TerrainRules& rules) {
  const GradeRange allowed = allowed_grades(traveller, rules);
  return allowed.lowest > -1 || allowed.highest < 1;
}

LegPlanner::LegPlanner(const Terrain& terrain, const RouteOptions& options)
    : terrain_(terrain),
      trails_(terrain.has_trails() ? std::make_shared<TrailLegs>(terrain, options) : nullptr),
      options_(options),
      limited_(needs_wide_moves(options.traveller, terrain.rules())),
      first_(terrain.off_trail(), options.traveller,
             MoveSet(options.neighbors.value_or(limited_ ? 80 : 16), options.corners)) {
  if (options.neighbors) return;
  if (!limited_) wide_.emplace(first_.terrain(), options.traveller, MoveSet(80));
  if (SearchSpace fine = SearchSpace::free(first_.terrain(), options.traveller);
      fine.traveller().model.zigzags())
    graded_ = {SearchSpace::free(first_.terrain(), options.traveller, 16), std::move(fine), first_};
}

LegResult LegPlanner::plan(GridPoint start, GridPoint goal, const Control& control) const {
  if (!options_.neighbors && snapped(goal) == snapped(start)) return {{start, goal}, {}, {}};
  if (trails_) return trails_->plan(start, goal, *this, control);
  if (!options_.neighbors)
    return graded_ ? plan_graded(start, goal, control)
                   : FreeLeg(*this, start, goal, control).plan();
  const GridRoute found = search_grid(
      first_, request_between({{cell_at(start)}}, {{cell_at(goal)}}, control), options_.search);
  return {found.centres(), found.path.found() ? NoRoute{} : explain(first_, found, goal),
          found.path.counters};
}

Polyline LegPlanner::replan(const Polyline& rough, const Control& control) const {
  if (snapped(rough.front()) == snapped(rough.back())) return {rough.front(), rough.back()};
  const PricedLine line = graded_
                              ? plan_graded_leg(*graded_, rough.front(), rough.back(), control).line
                              : refine(first_.terrain(), options_.traveller, rough, 0, control);
  return line.points.empty() ? Polyline{} : tidied(line, control);
}

LegResult LegPlanner::plan_graded(GridPoint start, GridPoint goal, const Control& control) const {
  const GradedSpaces& spaces = graded_.value();
  const GradedLeg leg = plan_graded_leg(spaces, start, goal, control);
  if (!leg.line.points.empty()) return {tidied(leg.line, control), {}, leg.counters};
  if (!leg.nearest) {
    const GridRoute forward = search_grid(
        spaces.coarse, request_between(terminals_for(spaces.coarse, start, Direction::from_seeds),
                                       {{cell_at(goal)}}, control.silent()));
    return {{}, explain(spaces.coarse, forward, goal), leg.counters};
  }
  return {{}, {explain_too_steep(terrain(), options_, *leg.nearest, goal), nullptr}, leg.counters};
}

Polyline LegPlanner::tidied(const PricedLine& cheapest, const Control& control) const {
  const Terrain& ground = first_.terrain();
  const Traveller& traveller = options_.traveller;
  Polyline straight{cheapest.points.front(), cheapest.points.back()};
  double budget = cheapest.cost * (limited_ ? 0.005 : 0.001);
  if (Pricer(ground, traveller)
          .cautious_leg_cost(straight[0], straight[1], cheapest.cost + budget) < infinity)
    return straight;
  const Polyline line = remove_saw_teeth(ground, traveller, cheapest.points, budget, control);
  return without_loops(ground, traveller, refine(ground, traveller, line, budget, control).points,
                       control);
}

NoRoute LegPlanner::explain(const SearchSpace& space, const GridRoute& failed,
                            GridPoint goal) const {
  const auto reached = failed.reached(space);
  return {explain_no_route(space, terrain(), options_, failed.request, *reached, goal), reached};
}

}  // namespace switchback
