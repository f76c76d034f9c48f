#include <fmt/format.h>

#include <iterator>
#include <utility>

#include "export/escaping.h"
#include "export/route_formats.h"
#include "switchback/text/summary.h"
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

/// Costs between named places, a pair to a row.
class PairTable {
 public:
  PairTable(const std::vector<Stop>& from, const std::vector<Stop>& to, bool with_times)
      : from_(names_of(from)),
        to_(names_of(to)),
        with_times_(with_times),
        text_(with_times ? "from,to,cost,time_s\n" : "from,to,cost\n") {}

  void add(std::size_t from, std::size_t to, double cost, double time) {
    fmt::format_to(std::back_inserter(text_), "{},{},{}{}\n", from_[from], to_[to], number(cost),
                   with_times_ ? "," + number(time) : "");
    if (text_.capacity() > charged_)
      charge_.add(text_.capacity() - std::exchange(charged_, text_.capacity()));
  }
  std::string take() { return std::move(text_); }

 private:
  static std::vector<std::string> names_of(const std::vector<Stop>& stops) {
    std::vector<std::string> names;
    names.reserve(stops.size());
    for (const Stop& stop : stops) names.push_back(csv_text(stop.name));
    return names;
  }
  static std::string number(double value) {
    return value < infinity ? fmt::format("{:.8g}", value) : "";
  }

  std::vector<std::string> from_;
  std::vector<std::string> to_;
  bool with_times_;
  std::string text_;
  std::size_t charged_ = 0;
  MemoryCharge charge_;
};

}  // namespace

std::unique_ptr<RouteStream> stream_vertex_csv(const Georeference& dem, RouteColumns columns,
                                               TextSink sink) {
  return std::make_unique<VertexCsv>(dem, columns, std::move(sink));
}

std::string to_csv(const CostMatrix& matrix) {
  PairTable table(matrix.from, matrix.to, !matrix.times.empty());
  for (std::size_t i = 0; i < matrix.costs.size(); ++i) {
    table.add(i / matrix.to.size(), i % matrix.to.size(), matrix.costs[i],
              matrix.times.empty() ? infinity : matrix.times[i]);
  }
  return table.take();
}

std::string to_csv(const Network& network, bool with_times) {
  PairTable table(network.sites, network.sites, with_times);
  for (const Link& link : network.links) table.add(link.from, link.to, link.cost, link.time);
  return table.take();
}

std::string to_csv(const CoverageTable& table, std::string_view unit) {
  std::string text = fmt::format("{}source,name,band,cost_from,cost_to,{}area_m2\n",
                                 table.has_zones ? "zone," : "", table.has_people ? "people," : "");
  for (const CoverageRow& row : table.rows) {
    const auto number = [&](double value) {
      return row.source != 0 && value < infinity ? fmt::format("{:.10g}", value) : "";
    };
    fmt::format_to(std::back_inserter(text), "{}{},{},{},{},{},{}{:.12g}\n",
                   table.has_zones ? csv_text(row.zone) + "," : "", number(row.source),
                   csv_text(row.source_name), csv_text(band_name(row, unit)), number(row.cost_from),
                   number(row.cost_to), table.has_people ? fmt::format("{:.10g},", row.people) : "",
                   row.area_m2);
  }
  return text;
}

}  // namespace switchback
