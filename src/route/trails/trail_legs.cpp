#include "route/trails/trail_legs.h"

#include "base/parallel.h"
#include "route/no_route.h"

namespace switchback {

struct TrailLegs::Attempt {
  GridRoute found;
  Itinerary itinerary;
};

TrailLegs::TrailLegs(const Terrain& terrain, const RouteOptions& options)
    : options_(options),
      first_(
          options.neighbors
              ? SearchSpace(terrain, options.traveller,
                            MoveSet(*options.neighbors, options.corners))
              : SearchSpace::free(terrain, options.traveller,
                                  needs_wide_moves(options.traveller, terrain.rules()) ? 80 : 16)) {
  if (!options.neighbors && (first_.traveller().model.zigzags() || first_.moves().size() < 80))
    wide_.emplace(terrain, options.traveller, MoveSet(80));
}

LegResult TrailLegs::plan(GridPoint start, GridPoint goal, const LegPlanner& off_trail,
                          const Control& control) const {
  Attempt first = search(first_, start, goal, request_between({}, {}, control.part(0, 0.85)));
  LegResult result{{}, {}, first.found.path.counters};
  if (first.itinerary.cost == infinity) return {{}, explain(first, goal), result.counters};
  first.found.field.reset();
  SearchRequest again = request_between({}, {}, control.silent());
  const bool zigzags = first_.traveller().model.zigzags();
  if (wide_ && !zigzags && first.found.path.found() && !first_.terrain().trails().stay_on) {
    // With few directions a hillside looks dearer than it is, so a short leg looks well aside.
    again.region = first.found.path.cells.size() < 1000 ? tiles_near(first.found.path, tile_side)
                                                        : tiles_near(first.found.path);
    Attempt band = search(*wide_, start, goal, again);
    result.counters += band.found.path.counters;
    if (band.itinerary.cost < first.itinerary.cost) first = std::move(band);
  }
  result.line = options_.neighbors ? first.itinerary.line()
                                   : straightened(first.itinerary, off_trail, again.control);
  if (!wide_ || !zigzags) return result;

  const auto cost_of = [&](const Polyline& line) {
    return line.empty() ? infinity
                        : measure(first_.terrain(), options_.traveller, {line}).total.cost;
  };
  const double cost = cost_of(result.line);
  if (cost <= 1.005 * first.itinerary.cost) return result;
  again.until.max_cost = cost;
  const Attempt second = search(*wide_, start, goal, again);
  result.counters += second.found.path.counters;
  if (second.itinerary.cost < cost) {
    const Polyline better = straightened(second.itinerary, off_trail, control.silent());
    result.line = cost_of(better) <= second.itinerary.cost ? better : second.itinerary.line();
  }
  if (result.line.empty()) result.failure = explain(second, goal);
  return result;
}

TrailLegs::Attempt TrailLegs::search(const SearchSpace& space, GridPoint start, GridPoint goal,
                                     SearchRequest request) const {
  const std::vector<Approach> from =
      approaches(space, start, Direction::from_seeds, !options_.neighbors);
  const std::vector<Approach> to =
      approaches(space, goal, Direction::toward_seeds, !options_.neighbors);
  request.seeds = terminals_of(from);
  request.until.targets = terminals_of(to);
  if (request.until.targets.empty()) request.seeds.clear();
  GridRoute found = search_grid(space, std::move(request), options_.search);
  Itinerary itinerary = itinerary_of(space, found.path, Direction::from_seeds, from, to);
  return {std::move(found), std::move(itinerary)};
}

Polyline TrailLegs::straightened(Itinerary itinerary, const LegPlanner& off_trail,
                                 const Control& control) const {
  std::vector<Itinerary::Part>& parts = itinerary.parts;
  share_out(parts.size(), [&](std::size_t i) {
    Polyline& line = parts[i].points;
    if (!parts[i].is_on_ground || line.size() < 2) return;
    // A leg that squeezes past a barrier within its cells stays as it is.
    TrailPricer pricer(first_.terrain(), options_.traveller);
    const auto first = line.begin() + (pricer.touches_blocked_cell(line[0], line[1]) ? 1 : 0);
    const auto end =
        line.end() - (pricer.touches_blocked_cell(line[line.size() - 2], line.back()) ? 1 : 0);
    if (end - first < 2) return;
    const Polyline better = off_trail.replan({first, end}, control);
    const bool may_move_start = i == 0 && first == line.begin();
    const bool may_move_goal = i + 1 == parts.size() && end == line.end();
    if (better.empty() || (!may_move_start && snapped(better.front()) != snapped(*first)) ||
        (!may_move_goal && snapped(better.back()) != snapped(*(end - 1))))
      return line.clear();
    line.insert(line.erase(first, end), better.begin(), better.end());
  });
  const bool is_whole =
      std::ranges::none_of(parts, [](const Itinerary::Part& part) { return part.points.empty(); });
  return is_whole ? itinerary.line() : Polyline{};
}

NoRoute TrailLegs::explain(const Attempt& failed, GridPoint goal) const {
  const SearchRequest& request = failed.found.request;
  if (request.seeds.empty())
    return {request.until.targets.empty() ? "no open trail leads to the goal"
                                          : "no open trail can be reached from the start",
            nullptr};
  const auto reached = failed.found.reached(first_);
  return {explain_no_route(first_, first_.terrain(), options_, request, *reached, goal), reached};
}

}  // namespace switchback
