#include "study/nearest_feature.h"

#include "terrain/segments.h"

namespace switchback {
namespace {

bool encloses(const Outline& shape, GridPoint point) {
  bool is_inside = false;
  for (const Polyline& ring : shape.lines) {
    for (std::size_t i = 1; i < ring.size() && shape.is_area; ++i)
      is_inside ^= passes_right_of({ring[i - 1], ring[i]}, point);
  }
  return is_inside;
}

}  // namespace

std::pair<const Source*, GridPoint> nearest_feature(const std::vector<Source>& features,
                                                    const Route& route, MetricReader& metric) {
  constexpr std::size_t last_pieces = 32;
  const GridPoint end = route.points.back().at;
  const Metric here = metric.at(end);
  std::pair<const Source*, GridPoint> best{&features.front(), end};
  // The metres still to go from the route's end; below 0 for a point that the route passes.
  double least = infinity;
  const auto consider = [&](const Source& feature, GridPoint point, double metres) {
    if (metres < least) std::tie(least, best) = std::pair(metres, std::pair(&feature, point));
  };
  for (const Source& feature : features) {
    if (std::ranges::none_of(feature.cells,
                             [&](Cell cell) { return grid_length(centre_of(cell) - end) < 1.5; }))
      continue;
    if (feature.is_point) consider(feature, feature.point(), here.length(feature.point() - end));
    for (const Outline& shape : feature.outline) {
      if (encloses(shape, route.stops.front().point)) return {&feature, route.stops.front().point};
      for (const Polyline& line : shape.lines) {
        for (std::size_t i = 0; i < line.size(); ++i) {
          const Segment edge{line[std::max<std::size_t>(i, 1) - 1], line[i]};
          if (edge.distance(end) > 3) continue;
          consider(feature, edge.at(edge.nearest_share(end, here)), edge.distance(end, here));
          for (std::size_t j = route.points.size() - std::min(route.points.size() - 1, last_pieces);
               j < route.points.size(); ++j) {
            const RoutePoint& before = route.points[j - 1];
            if (const auto shares = crossing({before.at, route.points[j].at}, edge))
              consider(feature, edge.at(shares->second),
                       std::lerp(before.distance_m, route.points[j].distance_m, shares->first) -
                           route.total.length_m);
          }
        }
      }
    }
  }
  return best;
}

}  // namespace switchback
