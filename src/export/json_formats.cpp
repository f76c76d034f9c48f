// GeoJSON and CZML. GDAL's GeoJSON writer cannot nest legs and stops in a feature's properties at
// the speed that thousands of routes need, and it has no CZML.

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "base/parallel.h"
#include "export/escaping.h"
#include "export/route_formats.h"
#include "switchback/render/color.h"
#include "switchback/text/summary.h"
#include "text/strings.h"

namespace switchback {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// It comes last, since readers tell GeoJSON by its first bytes.
std::string end_of_collection(const Recipe& recipe) {
  return recipe.command.empty() ? "\n]}\n" : "\n],\"description\":" + dump(recipe.text()) + "}\n";
}

Json to_json(const std::vector<Property>& properties) {
  Json object = Json::object();
  for (const Property& property : properties) {
    Json& value = object[property.name] =
        std::visit([](const auto& held) { return Json(held); }, property.value);
    if (value.is_string() && value.get_ref<const std::string&>().empty()) value = nullptr;
  }
  return object;
}

class Rounding {
 public:
  explicit Rounding(const Georeference& dem)
      : across_(std::pow(10, dem.user_decimals(written_precision))),
        up_(std::pow(10, std::ceil(-std::log10(dem.metric_at(dem.size().centre()).cell_size() *
                                               written_precision)))) {}

  [[nodiscard]] double across(double value) const {
    return std::round(value * across_) / across_ + 0.0;
  }
  [[nodiscard]] double up(double value) const { return std::round(value * up_) / up_ + 0.0; }

 private:
  double across_, up_;
};

/// Formatted directly: a JSON value for each number would take most of a batch's time.
void append_paths(std::string& text, const std::vector<Path>& paths, const Rounding& round) {
  fmt::memory_buffer buffer;
  for (const Path& path : paths) {
    if (&path != paths.data()) buffer.push_back(',');
    for (const Position& at : path) {
      fmt::format_to(fmt::appender(buffer), "{}[{},{}", &at == path.data() ? '[' : ',',
                     round.across(at[0]), round.across(at[1]));
      if (!std::isnan(at[2])) fmt::format_to(fmt::appender(buffer), ",{}", round.up(at[2]));
      buffer.push_back(']');
    }
    buffer.push_back(']');
  }
  text.append(buffer.data(), buffer.size());
}

void append_geometry(std::string& text, const std::vector<Path>& paths, const Rounding& round) {
  text += paths.size() == 1 ? R"({"type":"LineString","coordinates":)"
                            : R"({"type":"MultiLineString","coordinates":[)";
  append_paths(text, paths, round);
  text += paths.size() == 1 ? "}" : "]}";
}

void add_details(Json& properties, const Georeference& dem, const Route& route,
                 const Rounding& round) {
  const auto place = [&](GridPoint point) {
    const auto [x, y] = written_places(dem, {&point, 1}).front();
    return Json{round.across(x), round.across(y)};
  };
  const bool has_names =
      std::ranges::any_of(route.stops, [](const Stop& stop) { return !stop.name.empty(); });
  for (std::size_t i = 0; i < route.legs.size() && route.legs.size() > 1; ++i) {
    properties["legs"].push_back(to_json(properties_of(route.legs[i], route.model)));
  }
  for (std::size_t i = 0; i < route.stops.size() && (has_names || route.stops.size() > 2); ++i) {
    properties["stops"].push_back(
        {{"name", route.stops[i].name}, {"at", place(route.stops[i].point)}});
  }
  for (const Stretch& stretch : route.stretches) {
    properties["stretches"].push_back({{"name", stretch.name.empty() ? Json() : Json(stretch.name)},
                                       {"off_trail", stretch.off_trail},
                                       {"distance_m", round.up(stretch.distance_m)},
                                       {"length_m", round.up(stretch.length_m)},
                                       {"cost", stretch.cost}});
  }
  for (const ClassShare& share : route.classes)
    properties["classes"].push_back(
        {{"class", share.label},
         {"length_m", round.up(share.length_m)},
         {"cost", share.cost},
         {"time_s", route.model.is_time() ? Json(share.cost - share.penalty) : Json()}});
  if (route.stops.empty()) {
    properties["cleaned"] = route.recording.has_value();
    properties["violations"] = Json::array();
  }
  for (const Violation& violation : route.violations) {
    properties["violations"].push_back(
        {{"kind", violation.obstacle == Obstacle::none ? "grade" : "blocked"},
         {"what", violation.what},
         {"at", place(violation.at)},
         {"distance_m", violation.distance_m},
         {"length_m", violation.length_m}});
  }
}

Json czml_color(Color color) {
  return {{"rgba", {color.red, color.green, color.blue, color.alpha}}};
}

Json czml_point(Color color, int pixels) {
  return {{"pixelSize", pixels},
          {"color", czml_color(color)},
          {"outlineColor", czml_color({255, 255, 255})},
          {"outlineWidth", 2},
          {"heightReference", "CLAMP_TO_GROUND"},
          {"disableDepthTestDistance", 1e12}};
}

std::string czml_time(double seconds) {
  constexpr std::time_t epoch = 946'728'000;  // Noon on 1 January 2000.
  return fmt::format(
      "{:%FT%TZ}",
      fmt::gmtime(epoch + static_cast<std::time_t>(std::ceil(std::min(seconds, 1e11)))));
}

/// A model that is no time has its marker walk at this speed.
double seconds_at(const Route& route, const RoutePoint& point) {
  constexpr double metres_per_second = 1.4;
  return route.model.is_time() ? point.cost - point.penalty : point.distance_m / metres_per_second;
}

// Everything is clamped to Cesium's own ground: a DEM's heights are above sea level, and Cesium's
// above the ellipsoid.
void add_czml_route(Json& packets, const Georeference& dem, const Plan& plan, const Route& route,
                    std::size_t index) {
  const std::string id = fmt::format("route-{}", index + 1);
  const std::string name = route_name(plan, index);
  const Rounding round(dem);
  const Path positions = positions_of(dem, route);
  std::vector<Json> lines;
  Json timed = Json::array();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Json place{round.across(positions[i][0]), round.across(positions[i][1]),
                     round.up(positions[i][2])};
    if (i == 0 || route.points[i].after_gap) lines.push_back(Json::array());
    lines.back().insert(lines.back().end(), place.begin(), place.end());
    timed.push_back(seconds_at(route, route.points[i]));
    timed.insert(timed.end(), place.begin(), place.end());
  }
  for (std::size_t part = 0; part < lines.size(); ++part) {
    packets.push_back(
        {{"id", part == 0 ? id : fmt::format("{}-part-{}", id, part + 1)},
         {"name", name},
         {"description", xml_text(headline(route))},
         {"polyline",
          {{"positions", {{"cartographicDegrees", lines[part]}}},
           {"clampToGround", true},
           {"width", 4},
           {"material", {{"solidColor", {{"color", czml_color(route_color(index))}}}}}}}});
    if (part > 0) packets.back()["parent"] = id;
  }
  packets.push_back(
      {{"id", id + "-traveller"},
       {"name", name},
       {"availability", czml_time(0) + "/" + czml_time(seconds_at(route, route.points.back()))},
       {"position",
        {{"epoch", czml_time(0)},
         {"forwardExtrapolationType", "HOLD"},
         {"cartographicDegrees", timed}}},
       {"point", czml_point({255, 200, 0}, 14)}});
  for (std::size_t i = 0; i < route.stops.size(); ++i) {
    const Stop& stop = route.stops[i];
    const auto [lon, lat] = written_places(dem, {&stop.point, 1}).front();
    const Color color = stop_color(i, route.stops.size());
    packets.push_back({{"id", fmt::format("{}-stop-{}", id, i + 1)},
                       {"name", stop_name(route.stops, i)},
                       {"position", {{"cartographicDegrees", {lon, lat, 0}}}},
                       {"point", czml_point(color, 10)}});
  }
}

class GeoJson final : public RouteStream {
 public:
  GeoJson(const Georeference& dem, RouteColumns columns, TextSink sink, const Recipe& recipe)
      : dem_(&dem),
        round_(dem),
        columns_(columns),
        sink_(std::move(sink)),
        end_(end_of_collection(recipe)) {}

  void add(std::span<const Plan> plans) override {
    constexpr std::size_t most_at_once = 256;
    for (; !plans.empty(); plans = plans.subspan(std::min(plans.size(), most_at_once))) {
      std::vector<std::string> features(std::min(plans.size(), most_at_once));
      share_out(features.size(), [&](std::size_t i) { features[i] = feature_of(plans[i]); });
      sink_(fmt::format("{}{}", std::exchange(before_, ",\n"), fmt::join(features, ",\n")));
    }
  }
  void finish() override { sink_(fmt::format("{}{}", before_ == opening ? opening : "", end_)); }

 private:
  static constexpr std::string_view opening = "{\"type\":\"FeatureCollection\",\"features\":[\n";

  [[nodiscard]] std::string feature_of(const Plan& plan) const {
    Json object = to_json(properties_of(plan, columns_));
    if (plan.route) add_details(object, *dem_, *plan.route, round_);
    std::string text = R"({"type":"Feature","properties":)" + dump(object) + R"(,"geometry":)";
    if (plan.route) append_geometry(text, paths_of(*dem_, *plan.route), round_);
    return text + (plan.route ? "}" : "null}");
  }

  const Georeference* dem_;
  Rounding round_;
  RouteColumns columns_;
  TextSink sink_;
  std::string end_;
  std::string_view before_ = opening;
};

}  // namespace

std::unique_ptr<RouteStream> stream_geojson(const Georeference& dem, RouteColumns columns,
                                            TextSink sink, const Recipe& recipe) {
  return std::make_unique<GeoJson>(dem, columns, std::move(sink), recipe);
}

std::string to_geojson(const Georeference& dem, std::span<const Plan> plans) {
  std::string text;
  GeoJson stream(dem, {plans, false}, [&](std::string_view more) { text += more; }, {});
  stream.add(plans);
  stream.finish();
  return text;
}

std::string to_geojson(const Georeference& dem, std::span<const PlainFeature> features,
                       const Recipe& recipe, const std::string& layer) {
  const Rounding round(dem);
  std::string text = fmt::format(R"({{"type":"FeatureCollection",{}"features":[)",
                                 layer.empty() ? "" : "\"name\":" + dump(layer) + ",");
  for (const PlainFeature& feature : features) {
    text +=
        fmt::format(R"({}{{"type":"Feature","properties":{},"geometry":)",
                    &feature == features.data() ? "\n" : ",\n", dump(to_json(feature.properties)));
    if (!feature.paths.empty()) {
      append_geometry(text, feature.paths, round);
    } else {
      text += R"({"type":"MultiPolygon","coordinates":[)";
      for (const std::vector<Path>& rings : feature.polygons) {
        text += &rings == feature.polygons.data() ? "[" : ",[";
        append_paths(text, rings, round);
        text += "]";
      }
      text += "]}";
    }
    text += "}";
  }
  return text + end_of_collection(recipe);
}

std::string to_czml(const Georeference& dem, std::span<const Plan> plans, const Recipe& recipe) {
  Json packets = Json::array({Json::object()});
  double longest = 1;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (const std::optional<Route>& route = plans[i].route) {
      add_czml_route(packets, dem, plans[i], *route, i);
      longest = std::max(longest, seconds_at(*route, route->points.back()));
    }
  }
  constexpr double playing_seconds = 30;
  packets[0] = {{"id", "document"},
                {"name", "Switchback"},
                {"version", "1.0"},
                {"clock",
                 {{"interval", czml_time(0) + "/" + czml_time(longest)},
                  {"currentTime", czml_time(0)},
                  {"multiplier", std::ceil(longest / playing_seconds)},
                  {"range", "LOOP_STOP"}}}};
  if (!recipe.command.empty()) packets[0]["description"] = xml_text(recipe.text());
  return dump(packets) + "\n";
}

}  // namespace switchback
