#include <fmt/format.h>

#include "export/escaping.h"
#include "export/route_formats.h"
#include "switchback/base/units.h"
#include "switchback/render/relief.h"
#include "switchback/text/summary.h"
#include "text/strings.h"

namespace switchback {
namespace {

constexpr double width = 960;
constexpr double height = 380;
constexpr double left = 72;
constexpr double right = width - 28;
constexpr double top = 72;
constexpr double bottom = height - 48;

std::string hex(Color color) {
  return fmt::format("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue);
}

std::string label(double x, double y, std::string_view attributes, const std::string& text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes,
                     xml_text(text));
}

class Chart {
 public:
  explicit Chart(std::span<const Plan> plans) {
    for (const Plan& plan : plans) {
      if (!plan.route) continue;
      length_ = std::max(length_, plan.route->total.length_m);
      for (const RoutePoint& point : plan.route->points)
        range_.add(static_cast<float>(point.height_m));
    }
    if (range_.empty()) range_ = {0, 0};
    height_step_ =
        up_.size * round_step(std::max(range_.highest - range_.lowest, 1.0) / up_.size, 5);
    range_ = {std::floor(range_.lowest / height_step_ - 0.1) * height_step_,
              std::ceil(range_.highest / height_step_ + 0.1) * height_step_};
  }

  [[nodiscard]] double x(double metres) const { return std::lerp(left, right, metres / length_); }
  [[nodiscard]] double y(double metres) const {
    return std::lerp(bottom, top, (metres - range_.lowest) / (range_.highest - range_.lowest));
  }

  [[nodiscard]] std::string axes() const {
    std::string svg;
    for (int i = 0; range_.lowest + (i - 0.5) * height_step_ < range_.highest; ++i) {
      const double level = range_.lowest + i * height_step_;
      svg += fmt::format("<path d=\"M{} {:.1f}H{}\" stroke=\"#e2e2e2\"/>\n", left, y(level), right);
      svg += label(left - 8, y(level) + 4, "text-anchor=\"end\"",
                   fmt::format("{:g} {}", level / up_.size, up_.symbol));
    }
    const Unit along = unit_for_scale(length_ / 2);
    const double step = along.size * round_step(length_ / along.size, 8);
    for (int i = 0; i * step <= length_; ++i) {
      svg += fmt::format("<path d=\"M{:.1f} {}v5\" stroke=\"#888\"/>\n", x(i * step), bottom);
      svg += label(x(i * step), bottom + 20, "text-anchor=\"middle\"",
                   fmt::format("{:g} {}", i * step / along.size, along.symbol));
    }
    return svg;
  }

  [[nodiscard]] std::string profile(const Route& route, Color color, bool filled) const {
    std::string points;
    for (const RoutePoint& point : route.points)
      points += fmt::format("{:.1f},{:.1f} ", x(point.distance_m), y(point.height_m));
    std::string svg;
    if (filled) {
      svg = fmt::format(
          "<polygon points=\"{0},{1} {2}{3:.1f},{1}\" fill=\"{4}\" fill-opacity=\"0.12\"/>\n", left,
          bottom, points, x(route.total.length_m), hex(color));
    }
    return svg + fmt::format(
                     "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\" "
                     "stroke-linejoin=\"round\"/>\n",
                     points, hex(color));
  }

  [[nodiscard]] std::string stops(const Route& route) const {
    std::string svg;
    double metres = 0;
    for (std::size_t i = 0; i < route.stops.size(); ++i) {
      const RoutePoint& point = *std::ranges::lower_bound(
          route.points.begin(), route.points.end() - 1, metres - 1e-6, {}, &RoutePoint::distance_m);
      const bool is_last = i + 1 == route.stops.size();
      svg += fmt::format(
          "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"4.5\" fill=\"{}\" stroke=\"#fff\" "
          "stroke-width=\"1.5\"/>\n",
          x(metres), y(point.height_m), hex(stop_color(i, route.stops.size())));
      svg += label(x(metres), y(point.height_m) - 11,
                   i == 0    ? ""
                   : is_last ? "text-anchor=\"end\""
                             : "text-anchor=\"middle\"",
                   route.stops[i].name);
      if (!is_last) metres += route.legs[i].length_m;
    }
    return svg;
  }

 private:
  Unit up_ = length_unit();
  double length_ = 1;
  HeightRange range_;
  double height_step_ = 1;
};

}  // namespace

std::string to_profile_svg(std::span<const Plan> plans, const Recipe& recipe) {
  constexpr std::size_t most_named = 6;
  const Chart chart(plans);
  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" font-family=\"sans-serif\" "
      "font-size=\"12\" fill=\"#444\">\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n",
      width, height);
  svg += fmt::format("<desc>{}</desc>\n", xml_text(recipe.text()));
  const bool is_single = plans.size() == 1;
  svg += label(left, 28, R"(font-size="17" font-weight="bold" fill="#222")",
               is_single && !plans[0].name.empty() ? plans[0].name : "Elevation profile");
  svg += chart.axes();
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const std::optional<Route>& route = plans[i].route;
    if (!route) continue;
    svg += chart.profile(*route, route_color(i), is_single);
    if (is_single) {
      svg += label(left, 50, "font-size=\"13\"", headline(*route)) + chart.stops(*route);
    } else if (i < most_named) {
      svg += label(left + 145 * static_cast<double>(i), 50,
                   fmt::format("fill=\"{}\"", hex(route_color(i))), route_name(plans[i], i));
    }
  }
  return svg + "</svg>\n";
}

}  // namespace switchback
