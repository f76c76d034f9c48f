#include <fmt/format.h>

#include <iterator>

#include "export/escaping.h"
#include "export/route_formats.h"
#include "text/strings.h"

namespace switchback {
namespace {

class VertexCsv final : public RouteStream {
 public:
  VertexCsv(const Georeference& dem, RouteColumns columns, TextSink sink)
      : dem_(&dem), columns_(columns), sink_(std::move(sink)) {
    sink_(fmt::format("route,{},distance_m,height_m,grade_pct,cost,stop{}{}\n",
                      dem.is_earth() ? "lon,lat" : "x,y", columns.failed ? ",reason" : "",
                      columns.in_parts ? ",part" : ""));
  }

  void add(std::span<const Plan> plans) override {
    for (const Plan& plan : plans) {
      ++count_;
      const std::string name = csv_text(plan.name.empty() ? std::to_string(count_) : plan.name);
      sink_(plan.route ? rows_of(*plan.route, name)
                       : fmt::format("{},,,,,,,,{}{}\n", name, csv_text(plan.failure.reason),
                                     columns_.in_parts ? "," : ""));
    }
  }
  void finish() override {}

 private:
  [[nodiscard]] std::string rows_of(const Route& route, const std::string& name) const {
    const int decimals = dem_->user_decimals(written_precision);
    const Path positions = positions_of(*dem_, route);
    std::string text;
    std::size_t next_stop = 0;
    int part = 1;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const RoutePoint& point = route.points[i];
      std::string stop;
      for (; next_stop < route.stops.size() && snapped(route.stops[next_stop].point) == point.at;
           ++next_stop) {
        if (stop.empty()) stop = csv_text(route.stops[next_stop].name);
      }
      part += point.after_gap ? 1 : 0;
      fmt::format_to(std::back_inserter(text),
                     "{},{:.{}f},{:.{}f},{:.3f},{:.3f},{:.2f},{:.3f},{}{}{}\n", name,
                     positions[i][0], decimals, positions[i][1], decimals, point.distance_m,
                     point.height_m, point.grade * 100, point.cost, stop,
                     columns_.failed ? "," : "", columns_.in_parts ? fmt::format(",{}", part) : "");
    }
    return text;
  }

  const Georeference* dem_;
  RouteColumns columns_;
  TextSink sink_;
  std::size_t count_ = 0;
};

}  // namespace

std::unique_ptr<RouteStream> stream_vertex_csv(const Georeference& dem, RouteColumns columns,
                                               TextSink sink) {
  return std::make_unique<VertexCsv>(dem, columns, std::move(sink));
}

std::string to_csv(const CostMatrix& matrix) {
  const auto names_of = [](const std::vector<Stop>& stops) {
    std::vector<std::string> names;
    names.reserve(stops.size());
    for (const Stop& stop : stops) names.push_back(csv_text(stop.name));
    return names;
  };
  const std::vector<std::string> destinations = names_of(matrix.to);
  std::string text = matrix.times.empty() ? "from,to,cost\n" : "from,to,cost,time_s\n";
  const auto number = [](double value) {
    return value < infinity ? fmt::format("{:.8g}", value) : "";
  };
  MemoryCharge charge;
  auto cost = matrix.costs.begin();
  for (const std::string& origin : names_of(matrix.from)) {
    const std::size_t before = text.size();
    for (const std::string& destination : destinations) {
      fmt::format_to(
          std::back_inserter(text), "{},{},{}{}\n", origin, destination, number(*cost),
          matrix.times.empty() ? "" : "," + number(matrix.times[cost - matrix.costs.begin()]));
      ++cost;
    }
    charge.add(2 * (text.size() - before));
  }
  return text;
}

}  // namespace switchback
