#include <fmt/format.h>

#include <iterator>

#include "export/escaping.h"
#include "export/route_formats.h"
#include "text/strings.h"

namespace switchback {

std::string to_vertex_csv(const Georeference& dem, std::span<const Plan> plans) {
  const bool any_failed = std::ranges::any_of(plans, [](const Plan& plan) { return !plan.route; });
  const int decimals = dem.user_decimals(written_precision);
  std::string text = fmt::format("route,{},distance_m,height_m,grade_pct,cost,stop{}\n",
                                 dem.is_earth() ? "lon,lat" : "x,y", any_failed ? ",reason" : "");
  int number = 0;
  for (const Plan& plan : plans) {
    ++number;
    const std::string name = csv_text(plan.name.empty() ? std::to_string(number) : plan.name);
    if (!plan.route) {
      text += fmt::format("{},,,,,,,,{}\n", name, csv_text(plan.failure.reason));
      continue;
    }
    const Route& route = *plan.route;
    const Path positions = positions_of(dem, route);
    std::size_t next_stop = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const RoutePoint& point = route.points[i];
      std::string stop;
      for (; next_stop < route.stops.size() && snapped(route.stops[next_stop].point) == point.at;
           ++next_stop) {
        if (stop.empty()) stop = csv_text(route.stops[next_stop].name);
      }
      fmt::format_to(std::back_inserter(text),
                     "{},{:.{}f},{:.{}f},{:.3f},{:.3f},{:.2f},{:.3f},{}{}\n", name, positions[i][0],
                     decimals, positions[i][1], decimals, point.distance_m, point.height_m,
                     point.grade * 100, point.cost, stop, any_failed ? "," : "");
    }
  }
  return text;
}

std::string to_csv(const CostMatrix& matrix) {
  const auto names_of = [](const std::vector<Stop>& stops) {
    std::vector<std::string> names;
    names.reserve(stops.size());
    for (const Stop& stop : stops) names.push_back(csv_text(stop.name));
    return names;
  };
  const std::vector<std::string> destinations = names_of(matrix.to);
  std::string text = "from,to,cost\n";
  MemoryCharge charge;
  auto cost = matrix.costs.begin();
  for (const std::string& origin : names_of(matrix.from)) {
    const std::size_t before = text.size();
    for (const std::string& destination : destinations) {
      fmt::format_to(std::back_inserter(text), "{},{},{}\n", origin, destination,
                     *cost < infinity ? fmt::format("{:.8g}", *cost) : "");
      ++cost;
    }
    charge.add(2 * (text.size() - before));
  }
  return text;
}

}  // namespace switchback
