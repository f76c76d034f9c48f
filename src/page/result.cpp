#include <fmt/format.h>

#include <ranges>

#include "map/labels.h"
#include "page/model.h"
#include "switchback/render/grades.h"
#include "switchback/render/roadbed.h"
#include "switchback/text/design_summary.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

using nlohmann::json;

/// So many routes can be chosen. The rest are only lines.
constexpr std::size_t most_choices = 20;

std::string css(Color color) {
  return fmt::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue);
}

json ramp_key(const RampKey& key) {
  json colors;
  for (int i = 0; i <= 10; ++i) colors.push_back(css((*key.ramp)(i / 10.0)));
  return {{"title", key.title}, {"low", key.low}, {"high", key.high}, {"colors", colors}};
}

class ResultModel {
 public:
  ResultModel(const Frame& frame, const MapContent& content, std::size_t most_points)
      : frame_(&frame), content_(&content), most_points_(most_points) {
    std::size_t points = 0;
    for (const Plan& plan : content.plans) points += plan.route ? plan.route->points.size() : 0;
    for (const Polyline& line : content.known_lines) points += line.size();
    stride_ = points / most_points + 1;
  }

  [[nodiscard]] json place(Pixel at) const {
    const auto metres = [this](double pixels) {
      return std::round(pixels * frame_->metres_per_pixel() * 100) / 100;
    };
    return {metres(at.x - frame_->area().width / 2), metres(frame_->area().height / 2 - at.y)};
  }
  [[nodiscard]] json place(GridPoint at) const { return place(frame_->pixel_of(at)); }

  [[nodiscard]] json choice(std::size_t index) {
    const Plan& plan = content_->plans[index];
    json choice{{"name", route_name(*content_, index)},
                {"color", css(route_color(index))},
                {"reason", plan.failure.reason}};
    if (!plan.route) return choice;
    const Route& route = *plan.route;
    const GradeScale grades(route);
    const bool is_graded = route.total.max_grade > 0;
    const auto color_of = [&](double grade) {
      return is_graded ? grades.in_steps(grade) : route_color(index);
    };
    const Design* design = content_->designs.empty() ? nullptr : &content_->designs[index];
    choice["cost"] = main_cost(route.total, route.model);
    choice["figures"] = design != nullptr ? quantities_of(*design) : figures_of(route);
    choice["notes"] = route.notes;
    choice["strokes"] = strokes(route, color_of);
    choice["profile"] = profile(route, design, color_of);
    choice["roadbed"] = design != nullptr ? roadbed(*design) : json::array();
    choice["ramps"] = json::array();
    if (is_graded)
      choice["ramps"].push_back(ramp_key({"grade", &grade_ramp, "0%", grades.top_label()}));
    return choice;
  }

  /// All the lines that are no choice.
  [[nodiscard]] json other_lines(std::size_t first) const {
    json lines = json::array();
    for (const Polyline& line : content_->known_lines) lines.push_back(stroke(line, ink::black));
    for (std::size_t i = first; i < content_->plans.size() && lines.size() < most_points_ / 4;
         ++i) {
      const std::optional<Route>& route = content_->plans[i].route;
      if (!route) continue;
      for (json& part : strokes(*route, [](double /*grade*/) { return route_color(0); }))
        lines.push_back(std::move(part));
    }
    return lines;
  }

 private:
  using ColorOf = std::function<Color(double grade)>;

  [[nodiscard]] json stroke(const Polyline& line, Color color) const {
    json points;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (i % stride_ == 0 || i + 1 == line.size()) points.push_back(place(line[i]));
    }
    return {{"color", css(color)}, {"points", points}};
  }

  /// Runs of one colour.
  [[nodiscard]] json strokes(const Route& route, const ColorOf& color_of) const {
    const std::size_t least_run = std::max(stride_, route.points.size() / 1500);
    json all = json::array();
    Polyline run;
    Color color;
    for (const RoutePoint& point : route.points) {
      if (point.after_gap || (run.size() > least_run && color_of(point.grade) != color)) {
        all.push_back(stroke(run, color));
        run.erase(run.begin(), run.end() - (point.after_gap ? 0 : 1));
      }
      run.push_back(point.at);
      if (run.size() <= 2) color = color_of(point.grade);
    }
    all.push_back(stroke(run, color));
    return all;
  }

  [[nodiscard]] json profile(const Route& route, const Design* design,
                             const ColorOf& color_of) const {
    constexpr int steps = 400;
    json samples;
    HeightRange range;
    for (int i = 0; i <= steps; ++i) {
      const RoutePoint point = point_along(route, route.total.length_m * i / steps);
      const double ground_m =
          design != nullptr ? design->station_near(point.distance_m).ground_m : point.height_m;
      for (const double height : {point.height_m, ground_m}) range.add(static_cast<float>(height));
      samples.push_back(
          {{"at", place(point.at)},
           {"height", static_cast<float>(point.height_m)},
           {"ground", static_cast<float>(ground_m)},
           {"color", css(color_of(point.grade))},
           {"text", design != nullptr ? describe(design->station_near(point.distance_m))
                                      : describe(point, route.model)}});
    }
    return {
        {"samples", samples},
        {"text", fmt::format("{} to {}, over {}", format_height(range.lowest),
                             format_height(range.highest), format_distance(route.total.length_m))}};
  }

  [[nodiscard]] json roadbed(const Design& design) {
    json parts = json::array();
    roadbed_points_ += 6 * design.stations.size();
    if (roadbed_points_ > most_points_) return parts;
    for (const RoadbedPart& part : roadbed_of(design)) {
      json rings = json::array();
      for (const Polyline& ring : part.rings) {
        json& points = rings.emplace_back();
        for (const GridPoint at : ring) points.push_back(place(at));
      }
      if (!rings.empty())
        parts.push_back(
            {{"name", part.key.name}, {"color", css(part.key.color)}, {"rings", rings}});
    }
    return parts;
  }

  const Frame* frame_;
  const MapContent* content_;
  std::size_t most_points_;
  std::size_t stride_ = 1;
  std::size_t roadbed_points_ = 0;
};

}  // namespace

json describe_result(const Frame& frame, const Backdrop& backdrop, const MapContent& content,
                     std::size_t most_points) {
  constexpr std::size_t most_marks = 300;
  ResultModel model(frame, content, most_points);
  json result;
  for (const char* list : {"choices", "marks", "labels", "ramps", "keys"})
    result[list] = json::array();
  const std::size_t choices =
      has_own_routes(content) ? std::min(content.plans.size(), most_choices) : 0;
  for (std::size_t i = 0; i < choices; ++i) result["choices"].push_back(model.choice(i));
  result["lines"] = model.other_lines(content.counts == nullptr ? choices : content.plans.size());
  Labels labels(frame);
  for (const Mark& mark : marks_of(content) | std::views::take(most_marks)) {
    const Pixel at = frame.pixel_of(mark.at);
    result["marks"].push_back(
        {{"at", model.place(at)}, {"text", mark.name}, {"color", css(mark.color)}});
    labels.keep_clear({at.x - 90, at.y - 70, 180, 70});  // Where its name will stand.
  }
  if (content.plans.empty()) labels.add_isolines(backdrop, content);
  for (const Label& label : labels.placed())
    result["labels"].push_back(
        {{"at", model.place(label.at)}, {"text", label.words}, {"color", css(label.style.color)}});
  for (const RampKey& ramp : backdrop.ramps) result["ramps"].push_back(ramp_key(ramp));
  for (const Key& key : backdrop.picture.keys)
    result["keys"].push_back({{"name", key.name}, {"color", css(key.color)}});
  return result;
}

}  // namespace switchback
