#include "switchback/analysis/alternatives.h"

#include <fmt/format.h>

#include "switchback/route/stops.h"

namespace switchback {
namespace {

/// Points of a route, about `spacing` cells apart.
std::vector<GridPoint> thinned(const Route& route, double spacing) {
  std::vector<GridPoint> points{route.points.front().at};
  for (const RoutePoint& point : route.points) {
    if (grid_length(point.at - points.back()) >= spacing) points.push_back(point.at);
  }
  return points;
}

/// Friction that fades smoothly with distance from earlier routes, so that it leaves no kinks.
class Repulsion final : public Layer {
 public:
  Repulsion(const std::vector<Route>& routes, double radius, double strength)
      : radius_(radius), strength_(strength) {
    for (const Route& route : routes) {
      for (const GridPoint point : thinned(route, radius / 4)) points_.push_back(point);
    }
  }

  [[nodiscard]] Cover read(Window window) const override {
    Cover cover;
    for (const GridPoint point : points_) {
      const Window near =
          window_of(cell_at(point)).grown(static_cast<int>(radius_) + 1).clipped_to(window);
      if (near.empty()) continue;
      cover.friction.resize(window.cells(), 1);
      for_each_cell(near, [&](Cell cell) {
        const GridPoint away = (centre_of(cell) - point) * (1 / radius_);
        const double nearness = std::max(0.0, 1 - away.col * away.col - away.row * away.row);
        float& friction = cover.friction[window.index_of(cell)];
        friction = std::max(friction, static_cast<float>(1 + strength_ * nearness * nearness));
      });
    }
    return cover;
  }
  [[nodiscard]] bool is_penalty() const override { return true; }

 private:
  std::vector<GridPoint> points_;
  double radius_;
  double strength_;
};

double share_along(const Route& route, const Route& other, double tolerance) {
  const std::vector<GridPoint> others = thinned(other, tolerance / 4);
  double shared = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const auto is_near = [&](GridPoint point) {
      return grid_length(point - route.points[i].at) <= tolerance;
    };
    if (std::ranges::any_of(others, is_near)) {
      shared += route.points[i].distance_m - route.points[i - 1].distance_m;
    }
  }
  return shared / route.total.length_m;
}

}  // namespace

std::vector<Plan> find_alternatives(const Planner& planner, Route best, int count,
                                    const Control& control) {
  constexpr double most_shared = 0.6;
  constexpr double most_extra = 1;
  std::vector<std::string> notes_given_already;
  const Terrain terrain = terrain_for(planner.terrain(), best.stops, notes_given_already);
  const RouteOptions& options = planner.options();
  const double cell_metres =
      MetricReader(terrain.elevation()).at(best.points.front().at).cell_size();
  const double tolerance = std::max(2.0, 0.02 * best.total.length_m / cell_metres);
  best.comparison = Comparison{0, 1};
  std::vector<Route> routes{std::move(best)};

  // Push harder from the routes so far until a different one is cheapest.
  for (double strength = 0.25;
       std::ssize(routes) < count && strength <= 16 && routes[0].total.cost > 0;) {
    control.report(static_cast<double>(routes.size()) / count);
    const Terrain pushed =
        terrain.with_layer(std::make_shared<Repulsion>(routes, 3 * tolerance, strength));
    const Plan plan = Planner(pushed, options).plan(routes[0].stops, control.silent());
    if (!plan.route) break;
    Route route = measure(terrain, options.traveller, plan.route->lines, options.corners);
    route.stops = plan.route->stops;
    route.comparison = {route.total.cost / routes[0].total.cost - 1,
                        share_along(route, routes[0], tolerance)};
    if (route.comparison->extra_cost > most_extra) break;
    const auto is_like = [&](const Route& other) {
      return share_along(route, other, tolerance) > most_shared;
    };
    if (std::ranges::any_of(routes, is_like)) {
      strength *= 2;
    } else {
      routes.push_back(std::move(route));
    }
  }
  std::sort(routes.begin() + 1, routes.end(),
            [](const Route& a, const Route& b) { return a.total.cost < b.total.cost; });
  std::vector<Plan> plans;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    plans.push_back({std::move(routes[i]), {}, i == 0 ? "best" : fmt::format("alternative {}", i)});
  }
  return plans;
}

}  // namespace switchback
