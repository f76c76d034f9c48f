#include <fmt/format.h>

#include "gis/placement.h"
#include "map/canvas.h"
#include "switchback/export/formats.h"
#include "switchback/map/map.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

constexpr Color white{255, 255, 255};
constexpr Color no_ground{200, 202, 208};
constexpr Color violation_color{220, 0, 160, 120};
constexpr Color off_trail_color{150, 48, 184};
constexpr Color ink{34, 34, 34};
constexpr int footer = 72;

/// The part of the ground that the map shows, with grid north up and square pixels.
class Frame {
 public:
  Frame(const Georeference& dem, const MapContent& content)
      : origin_(anchor(dem, content)),
        compass_(dem.compass_at(origin_)),
        metric_(dem.metric_at(origin_)) {
    constexpr double longest_side = 1200;
    Bounds wanted;
    Bounds whole;
    for (const GridPoint corner : outline_of(dem.size().window(), 1)) add(whole, corner);
    for (const Plan& plan : content.plans) {
      if (!plan.route) continue;
      for (const RoutePoint& point : plan.route->points) add(wanted, point.at);
    }
    for (const CellValues* wash :
         std::array<const CellValues*, 3>{content.costs, content.counts, content.catchments}) {
      if (wash == nullptr) continue;
      for (const GridPoint corner : outline_of(wash->extent().grown(-tile_side / 2), 1))
        add(wanted, corner);
    }
    for (const Stop& site : content.sites) add(wanted, site.point);
    for (const Polyline& line : content.known_lines) {
      for (const GridPoint point : line) add(wanted, point);
    }
    if (wanted.min_x > wanted.max_x) wanted = whole;
    const double span = std::max(
        {wanted.max_x - wanted.min_x, wanted.max_y - wanted.min_y, 24 * metric_.cell_size()});
    const auto widen = [span](double& low, double& high, double least, double outer_low,
                              double outer_high) {
      const double size =
          std::min(std::max(high - low + 0.2 * span, least * span), outer_high - outer_low);
      low = std::max(outer_low, std::min((low + high - size) / 2, outer_high - size));
      high = low + size;
    };
    widen(wanted.min_x, wanted.max_x, 1.2, whole.min_x, whole.max_x);
    widen(wanted.min_y, wanted.max_y, 0.7, whole.min_y, whole.max_y);
    metres_per_pixel_ =
        std::max(wanted.max_x - wanted.min_x, wanted.max_y - wanted.min_y) / longest_side;
    width_ = std::max(900, static_cast<int>((wanted.max_x - wanted.min_x) / metres_per_pixel_));
    height_ = std::max(120, static_cast<int>((wanted.max_y - wanted.min_y) / metres_per_pixel_));
    west_ = (wanted.min_x + wanted.max_x - width_ * metres_per_pixel_) / 2;
    north_ = (wanted.min_y + wanted.max_y + height_ * metres_per_pixel_) / 2;
  }

  [[nodiscard]] Picture picture() const {
    const GridPoint per_x = compass_.east * metres_per_pixel_;
    const GridPoint per_y = compass_.north * -metres_per_pixel_;
    return {width_, height_,
            origin_ + compass_.east * west_ + compass_.north * north_ + (per_x + per_y) * 0.5,
            per_x, per_y};
  }
  [[nodiscard]] Pixel pixel_of(GridPoint point) const {
    return {(metric_.dot(point - origin_, compass_.east) - west_) / metres_per_pixel_,
            (north_ - metric_.dot(point - origin_, compass_.north)) / metres_per_pixel_};
  }
  [[nodiscard]] const Compass& compass() const { return compass_; }
  [[nodiscard]] GridPoint origin() const { return origin_; }
  [[nodiscard]] double metres_per_pixel() const { return metres_per_pixel_; }

 private:
  static GridPoint anchor(const Georeference& dem, const MapContent& content) {
    for (const Plan& plan : content.plans) {
      if (plan.route) return plan.route->points[plan.route->points.size() / 2].at;
    }
    const Window shown = content.costs != nullptr ? content.costs->extent() : dem.size().window();
    return {shown.col + shown.cols / 2.0, shown.row + shown.rows / 2.0};
  }
  void add(Bounds& bounds, GridPoint point) const {
    bounds.add(metric_.dot(point - origin_, compass_.east),
               metric_.dot(point - origin_, compass_.north));
  }

  GridPoint origin_;
  Compass compass_;
  Metric metric_;
  double metres_per_pixel_ = 1, west_ = 0, north_ = 0;
  int width_ = 0, height_ = 0;
};

/// With no `color`, each piece shows its grade.
void draw_route(Canvas& canvas, const Frame& frame, const Route& route,
                std::optional<Color> color) {
  std::vector<std::vector<Pixel>> parts(1);
  for (const RoutePoint& point : route.points) {
    if (point.after_gap) parts.emplace_back();
    parts.back().push_back(frame.pixel_of(point.at));
  }
  const RoutePoint* point = route.points.data();
  for (const std::vector<Pixel>& part : parts) {
    canvas.line(part, color ? white : ink, color ? 5 : 5.6);
    for (std::size_t i = 1; i < part.size() && !route.stretches.empty(); ++i) {
      if (!point[i].on_trail) canvas.line({&part[i - 1], 2}, off_trail_color, 7.5);
    }
    if (color) canvas.line(part, *color, 2.8);
    for (std::size_t i = 1; i < part.size() && !color; ++i)
      canvas.line({&part[i - 1], 2}, grade_ramp(std::abs(point[i].grade)), 3.4);
    point += part.size();
  }
}

void draw_marks(Canvas& canvas, const Frame& frame, const Route& route) {
  for (const Violation& violation : route.violations)
    canvas.disc(frame.pixel_of(violation.at), 7, violation_color);
  for (std::size_t i = route.stops.size(); i-- > 0;) {
    const Pixel at = frame.pixel_of(route.stops[i].point);
    canvas.disc(at, 9, white);
    canvas.disc(at, 6.5, stop_color(i, route.stops.size()));
    canvas.text({at.x, at.y - 14}, route.stops[i].name, 14, 0.5);
  }
}

void draw_network(Canvas& canvas, const Frame& frame, const MapContent& content) {
  const bool is_sparse = content.sites.size() <= 40;
  for (const auto& [color, width] : {std::pair(white, 4.4), {route_color(0), 2.2}}) {
    for (const Plan& plan : content.plans) {
      if (!plan.route) continue;
      std::vector<Pixel> line;
      for (const RoutePoint& point : plan.route->points) line.push_back(frame.pixel_of(point.at));
      canvas.line(line, color, is_sparse ? width : 0.7 * width);
    }
  }
  for (const Stop& site : content.sites) {
    const Pixel at = frame.pixel_of(site.point);
    canvas.disc(at, is_sparse ? 7 : 3.5, white);
    canvas.disc(at, is_sparse ? 5 : 2.3, ink);
    if (is_sparse) canvas.text({at.x, at.y - 12}, site.name, 14, 0.5);
  }
}

void draw_ramp(Canvas& canvas, Pixel corner, const Ramp& ramp, const std::string& low,
               const std::string& high) {
  constexpr int width = 220;
  for (int x = 0; x < width; ++x)
    canvas.box({corner.x + x, corner.y}, 1, 10, ramp(ramp.steps.back().value * x / width));
  canvas.text({corner.x - 8, corner.y + 10}, low, 13, 1);
  canvas.text({corner.x + width + 8, corner.y + 10}, high, 13);
}

/// In a row that ends at `end`.
void draw_keys(Canvas& canvas, Pixel end, const std::vector<std::pair<std::string, Color>>& keys) {
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    end.x -= 28 + 7.0 * static_cast<double>(key->first.size());
    canvas.box({end.x, end.y - 11}, 12, 12, key->second);
    canvas.text({end.x + 16, end.y}, key->first, 13);
  }
}

void draw_scale_and_north(Canvas& canvas, const Frame& frame, const Picture& picture,
                          const Georeference& dem) {
  const double across = picture.width * frame.metres_per_pixel();
  const Unit unit = unit_for_scale(across / 6);
  const double metres = unit.size * round_step(across / unit.size, 8);
  const double length = metres / frame.metres_per_pixel();
  const double y = picture.height + 54;
  const std::array<Pixel, 4> bar{{{16, y - 6}, {16, y}, {16 + length, y}, {16 + length, y - 6}}};
  canvas.line(bar, ink, 1.5);
  canvas.text({24 + length, y + 2}, fmt::format("{:g} {}", metres / unit.size, unit.symbol), 13);
  if (dem.is_flat()) return;
  const double angle = dem.true_north_at(frame.origin());
  const auto at = [&](double across, double up) {
    return Pixel{picture.width - 34 + across * std::cos(angle) + up * std::sin(angle),
                 48 + across * std::sin(angle) - up * std::cos(angle)};
  };
  const std::array arrow{at(0, -16), at(0, 14), at(-6, 4), at(0, 14), at(6, 4)};
  canvas.line(arrow, white, 5);
  canvas.line(arrow, ink, 2);
  canvas.text(at(0, 21), "N", 14, 0.5);
}

}  // namespace

void write_map(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
               const MapContent& content, const Control& control) {
  check_format(file, dem, {Content::map});
  const Frame frame(dem, content);
  Picture picture = frame.picture();
  const HeightGrid heights = HeightGrid::read(
      terrain.elevation(), picture.cells().grown(3 * picture.step()), picture.step(), control);
  ReliefStyle style = ReliefStyle::fitted(heights, frame.compass(), dem);
  style.has_sea = style.has_sea && terrain.elevation().source().has_heights();
  const bool has_wash =
      content.costs != nullptr || content.counts != nullptr || content.catchments != nullptr;
  if (has_wash || style.range.lowest == style.range.highest) style.tint = Tint::plain;
  if (!has_wash)
    style.contour_interval_m =
        length_unit().size *
        round_step((style.range.highest - style.range.lowest) / length_unit().size, 16);
  paint_relief(picture, heights, style);
  if (has_cover(terrain)) paint_cover(picture, terrain, false, control);
  HeightRange costs;
  if (content.costs != nullptr) {
    costs = value_range(picture, *content.costs);
    if (content.plans.empty()) costs.lowest = 0;
    if (content.costs->limit() < infinity) costs.highest = content.costs->limit();
    paint_costs(picture, *content.costs, costs);
    if (has_cover(terrain)) paint_outlines(picture, terrain);
    paint_isolines(picture, content.costs->with_fringe(), content.isolines);
  }

  if (content.catchments != nullptr) paint_patches(picture, *content.catchments);
  if (content.counts != nullptr) paint_counts(picture, *content.counts, content.counts->most());

  Canvas canvas(picture, footer, no_ground);
  const auto plans = content.sites.empty() ? content.plans : std::span<const Plan>{};
  const Route* only = plans.size() == 1 && plans[0].route ? &*plans[0].route : nullptr;
  const bool by_grade = only != nullptr && !has_wash && only->total.max_grade > 0;
  for (const Polyline& line : content.known_lines) {
    std::vector<Pixel> pixels(line.size());
    std::ranges::transform(line, pixels.begin(), [&](GridPoint at) { return frame.pixel_of(at); });
    canvas.line(pixels, white, 5);
    canvas.line(pixels, ink, 2.6);
  }
  if (!content.sites.empty()) draw_network(canvas, frame, content);
  for (std::size_t i = content.counts == nullptr ? plans.size() : 0; i-- > 0;) {
    if (const auto& route = plans[i].route)
      draw_route(canvas, frame, *route, by_grade ? std::nullopt : std::optional(route_color(i)));
  }
  for (const Plan& plan : plans) {
    if (plan.route) draw_marks(canvas, frame, *plan.route);
  }
  const double below = picture.height;
  canvas.box({0, below}, picture.width, footer, white);
  const Pixel legend{picture.width - 350.0, below + 46};
  if (by_grade)
    draw_ramp(canvas, legend, grade_ramp, "grade 0%",
              fmt::format("{:.0f}% or more", grade_ramp.steps.back().value * 100));
  if (!costs.empty())
    draw_ramp(canvas, legend, cost_ramp, format_cost(costs.lowest, content.cost_unit),
              format_cost(costs.highest, content.cost_unit));
  if (content.counts != nullptr)
    draw_ramp(canvas, legend, count_ramp, "1 (log scale)",
              fmt::format("{} {}", content.counts->most(), content.count_unit));
  if (!content.title.empty() || only != nullptr)
    canvas.text({16, below + 26}, content.title.empty() ? headline(*only) : content.title, 15);
  for (std::size_t i = 0; plans.size() > 1 && plans.size() <= 4 && i < plans.size(); ++i) {
    const Plan& plan = plans[i];
    const std::string name = plan.name.empty() ? fmt::format("route {}", i + 1) : plan.name;
    canvas.text({16 + 220 * static_cast<double>(i), below + 26},
                fmt::format("{}: {}", name,
                            plan.route ? main_cost(plan.route->total, plan.route->model) : "none"),
                15, 0, route_color(i));
  }
  auto keys = has_legend(terrain) && style.range.lowest < style.range.highest
                  ? cover_legend()
                  : decltype(cover_legend()){};
  if (terrain.has_trails() && !plans.empty()) keys.emplace_back("off trail", off_trail_color);
  if (!content.known_lines.empty()) keys.emplace_back("known line", ink);
  if (only != nullptr && !only->violations.empty())
    keys.emplace_back("breaks a rule", violation_color);
  draw_keys(canvas, {picture.width - 16.0, below + 26}, keys);
  draw_scale_and_north(canvas, frame, picture, dem);
  file.write(canvas.to_png());
}

}  // namespace switchback
