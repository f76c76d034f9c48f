#include "map/linework.h"

#include <fmt/format.h>

#include "switchback/base/units.h"
#include "switchback/render/grades.h"
#include "switchback/render/roadbed.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

constexpr std::size_t most_listed_routes = 6;  // As many as have a colour of their own.

/// The route that is coloured by its grades, if one is.
const Route* graded_route(const MapContent& content) {
  if (content.plans.size() != 1 || !has_own_routes(content) || content.costs != nullptr)
    return nullptr;
  const std::optional<Route>& route = content.plans[0].route;
  return route && route->total.max_grade > 0 ? &*route : nullptr;
}

std::vector<std::vector<Pixel>> parts_of(const Frame& frame, const Route& route) {
  std::vector<std::vector<Pixel>> parts(1);
  for (const RoutePoint& point : route.points) {
    if (point.after_gap) parts.emplace_back();
    parts.back().push_back(frame.pixel_of(point.at));
  }
  return parts;
}

/// True if it is wide enough on the map to show its cut and fill.
bool shows_roadbed(const Frame& frame, const MapContent& content) {
  return content.designs.size() == 1 &&
         content.designs[0].standard.width_m > 2.5 * frame.metres_per_pixel();
}

/// With no `color`, each piece shows its grade.
void draw_route(Canvas& canvas, Labels& labels, const Frame& frame, const Route& route,
                std::optional<Color> color, bool is_thin) {
  const GradeScale grades(route);
  const RoutePoint* point = route.points.data();
  for (const std::vector<Pixel>& part : parts_of(frame, route)) {
    labels.keep_clear(part, 5);
    if (!is_thin) canvas.line(part, color ? ink::paper : ink::black, color ? 5 : 5.6);
    for (std::size_t i = 1; i < part.size() && !route.stretches.empty(); ++i) {
      if (!point[i].on_trail) canvas.line({&part[i - 1], 2}, off_trail_color, 7.5);
    }
    if (color) canvas.line(part, *color, 2.8);
    for (std::size_t i = 1; i < part.size() && !color; ++i)
      canvas.line({&part[i - 1], 2}, grades(point[i].grade), is_thin ? 2 : 3.4);
    point += part.size();
  }
}

void draw_lines(Canvas& canvas, Labels& labels, const Frame& frame, const MapContent& content) {
  const auto draw_cased = [&](const Polyline& line) {
    canvas.line(frame.pixels_of(line), ink::paper, 5);
    canvas.line(frame.pixels_of(line), ink::black, 2.4);
  };
  std::ranges::for_each(content.known_lines, draw_cased);
  for (const Source& source : content.sources) {
    for (const Outline& shape : source.outline) std::ranges::for_each(shape.lines, draw_cased);
  }
  if (shows_roadbed(frame, content)) {
    for (const RoadbedPart& part : roadbed_of(content.designs[0])) {
      for (const Polyline& ring : part.rings) canvas.shape(frame.pixels_of(ring), part.key.color);
    }
  }
  for (std::size_t i = has_own_routes(content) ? content.plans.size() : 0; i-- > 0;) {
    if (const auto& route = content.plans[i].route)
      draw_route(canvas, labels, frame, *route,
                 &*route == graded_route(content) ? std::nullopt : std::optional(route_color(i)),
                 shows_roadbed(frame, content));
  }
  for (const auto& [color, width] : {std::pair(ink::paper, 4.4), {route_color(0), 2.2}}) {
    for (const Plan& link : content.plans) {
      if (!link.route || content.sites.empty()) continue;
      for (const std::vector<Pixel>& part : parts_of(frame, *link.route)) {
        canvas.line(part, color, content.sites.size() <= 40 ? width : 0.7 * width);
        labels.keep_clear(part, 2);
      }
    }
  }
  for (const Plan& plan : content.plans) {
    if (!plan.route) continue;
    for (const Violation& violation : plan.route->violations)
      canvas.disc(frame.pixel_of(violation.at), 7, violation_color);
  }
}

void mark_distances(Canvas& canvas, Labels& labels, const Frame& frame, const Route& route,
                    Color color) {
  const double wanted_m = std::max(110 * frame.metres_per_pixel(), route.total.length_m / 16);
  const Unit unit = unit_for_scale(route.total.length_m / 2);
  const double step = round_step(wanted_m / unit.size, 1);
  for (double i = 1; (i + 0.15) * step * unit.size < route.total.length_m; ++i) {
    const Pixel at = frame.pixel_of(point_along(route, i * step * unit.size).at);
    canvas.disc(at, 4.6, color);
    canvas.disc(at, 3, ink::paper);
    labels.add_beside(at, 2, fmt::format("{:g} {}", i * step, unit.symbol),
                      {.size = 12, .color = color}, false);
  }
}

void draw_north(Canvas& canvas, Labels& labels, Pixel hub, double angle) {
  const auto at = [&](double across, double up) {
    return Pixel{hub.x + across * std::cos(angle) + up * std::sin(angle),
                 hub.y + across * std::sin(angle) - up * std::cos(angle)};
  };
  canvas.disc(hub, 25, {255, 255, 255, 215});
  canvas.shape({{at(0, 7), at(6, -18), at(0, -13), at(-6, -18)}}, ink::black);
  canvas.text(at(0, 15), "N", {.size = 13, .align = 0.5, .is_bold = true});
  labels.keep_clear({hub.x - 25, hub.y - 25, 50, 50});
}

}  // namespace

void draw_linework(Canvas& canvas, const Frame& frame, const Backdrop& backdrop,
                   const MapContent& content, std::optional<double> north) {
  Labels labels(frame);
  if (north) draw_north(canvas, labels, {frame.area().right() - 36, 36}, *north);
  draw_lines(canvas, labels, frame, content);
  const std::vector<Mark> marks = marks_of(content);
  const bool is_sparse = marks.size() <= 40;
  const double radius = is_sparse ? 8 : 3.5;
  for (const Mark& mark : marks) {
    const Pixel at = frame.pixel_of(mark.at);
    labels.keep_clear({at.x - 0.7 * radius, at.y - 0.7 * radius, 1.4 * radius, 1.4 * radius});
  }
  for (std::size_t i = 0; i < marks.size() && marks.size() <= 300; ++i)
    labels.add_beside(frame.pixel_of(marks[i].at), radius, marks[i].name,
                      {.size = is_sparse ? 15.0 : 11.0, .is_bold = is_sparse}, is_sparse);
  if (content.plans.empty()) labels.add_isolines(backdrop, content);
  for (std::size_t i = 0; i < content.plans.size() && content.plans.size() <= most_listed_routes &&
                          has_own_routes(content);
       ++i) {
    if (const auto& route = content.plans[i].route)
      mark_distances(canvas, labels, frame, *route,
                     content.plans.size() == 1 ? ink::black : route_color(i));
  }
  labels.add_contours(backdrop);
  for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
    canvas.disc(frame.pixel_of(mark->at), radius, ink::paper);
    canvas.disc(frame.pixel_of(mark->at), 0.72 * radius, mark->color);
  }
  for (const Label& label : labels.placed()) canvas.text(label.at, label.words, label.style);
}

void explain_linework(const Frame& frame, const MapContent& content, std::vector<RampKey>& ramps,
                      std::vector<Key>& keys) {
  std::vector<Key> own;
  const Route* graded = graded_route(content);
  if (graded != nullptr)
    ramps.push_back({"grade", &grade_ramp, "0%", GradeScale(*graded).top_label()});
  for (std::size_t i = 0; i < content.plans.size() && has_own_routes(content); ++i) {
    const std::optional<Route>& route = content.plans[i].route;
    if (graded == nullptr && content.plans.size() <= most_listed_routes) {
      own.push_back({route ? fmt::format("{}: {}, {}", route_name(content, i),
                                         main_cost(route->total, route->model),
                                         format_distance(route->total.length_m))
                           : route_name(content, i) + ": no route",
                     route ? route_color(i) : Color{0, 0, 0, 0}, true});
    }
    if (route && !route->stretches.empty() && route->total.off_trail_m > 0)
      add_key(keys, {"off trail", off_trail_color, true});
    if (route && !route->violations.empty()) add_key(keys, {"breaks a rule", violation_color});
  }
  if (shows_roadbed(frame, content)) {
    for (const RoadbedPart& part : roadbed_of(content.designs[0])) {
      if (!part.rings.empty()) own.push_back(part.key);
    }
  }
  if (!content.sites.empty() && !content.plans.empty())
    own.push_back({"link", route_color(0), true});
  if (!content.known_lines.empty()) own.push_back({"known line", ink::black, true});
  if (!content.isolines.empty() && !content.plans.empty())
    own.push_back({"edge of the corridor", isoline_color(0), true});
  keys.insert(keys.begin(), own.begin(), own.end());
}

}  // namespace switchback
