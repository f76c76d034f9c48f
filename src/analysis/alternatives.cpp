#include "switchback/analysis/alternatives.h"

#include "analysis/distinct.h"
#include "switchback/route/stops.h"

namespace switchback {

std::vector<Plan> find_alternatives(const Planner& planner, Route best, int count,
                                    const Control& control) {
  const std::vector<Stop> stops = best.stops;
  std::vector<std::string> notes_given_already;
  const Terrain terrain = terrain_for(planner.terrain(), stops, notes_given_already);
  const RouteOptions& options = planner.options();
  const auto plan_on = [&](const Terrain& pushed) -> std::optional<Route> {
    const Plan plan = Planner(pushed, options).plan(stops, control.silent());
    if (!plan.route) return std::nullopt;
    Route route = measure(terrain, options.traveller, plan.route->lines, options.corners);
    route.stops = plan.route->stops;
    return route;
  };
  std::vector<Plan> plans;
  for (DistinctRoute& one : distinct_routes(terrain, std::move(best), count, plan_on, control))
    plans.push_back({std::move(one.route), {}, one.name});
  return plans;
}

}  // namespace switchback
