#include "analysis/distinct.h"

#include <fmt/format.h>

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
  Repulsion(const std::vector<DistinctRoute>& routes, double radius, double strength)
      : radius_(radius), strength_(strength) {
    for (const DistinctRoute& one : routes) {
      for (const GridPoint point : thinned(one.route, radius / 4)) points_.push_back(point);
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

std::vector<DistinctRoute> distinct_routes(const Terrain& terrain, Route best, int count,
                                           const PlanOn& plan_on, const Control& control) {
  constexpr double most_shared = 0.6;
  constexpr double most_extra = 1;
  const double cell_metres =
      MetricReader(terrain.elevation()).at(best.points.front().at).cell_size();
  const double tolerance = std::max(2.0, 0.02 * best.total.length_m / cell_metres);
  const double least_cost = best.total.cost;
  best.comparison = Comparison{0, 1};
  std::vector<DistinctRoute> kept{{std::move(best), 0, "best"}};

  // Push harder from the routes so far until a different one is cheapest.
  std::size_t attempt = 0;
  for (double strength = 0.25; std::ssize(kept) < count && strength <= 16 && least_cost > 0;) {
    control.report(static_cast<double>(kept.size()) / count);
    std::optional<Route> route =
        plan_on(terrain.with_layer(std::make_shared<Repulsion>(kept, 3 * tolerance, strength)));
    ++attempt;
    if (!route) break;
    route->comparison = {route->total.cost / least_cost - 1,
                         share_along(*route, kept[0].route, tolerance)};
    if (route->comparison->extra_cost > most_extra) break;
    const auto is_like = [&](const DistinctRoute& other) {
      return share_along(*route, other.route, tolerance) > most_shared;
    };
    if (std::ranges::any_of(kept, is_like)) {
      strength *= 2;
    } else {
      kept.push_back({std::move(*route), attempt});
    }
  }
  std::ranges::sort(kept.begin() + 1, kept.end(), {},
                    [](const DistinctRoute& one) { return one.route.total.cost; });
  for (std::size_t i = 1; i < kept.size(); ++i) kept[i].name = fmt::format("alternative {}", i);
  return kept;
}

}  // namespace switchback
