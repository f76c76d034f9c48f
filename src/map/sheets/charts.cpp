// The profile, the mass haul and cross-sections.

#include <fmt/format.h>

#include "map/sheets/drawings.h"
#include "switchback/base/units.h"
#include "switchback/render/roadbed.h"

namespace switchback {
namespace {

using Value = std::function<double(const Station&)>;

/// A value against the station, with its grid and axes.
class Chart {
 public:
  Chart(Canvas& pages, const Area& area, Stations shown, std::initializer_list<Value> values,
        const Unit& unit)
      : pages_(&pages),
        plot_{area.left + 62, area.top + 16, area.width - 80, area.height - 16},
        shown_(shown) {
    HeightRange range;
    for (const Value& value : values) {
      for (const Station& station : shown) range.add(static_cast<float>(value(station)));
    }
    const double step =
        unit.size * round_step(std::max(range.highest - range.lowest, 2.0) / unit.size,
                               static_cast<int>(plot_.height / 32));
    low_ = std::floor(range.lowest / step - 0.2) * step;
    high_ = std::ceil(range.highest / step + 0.5) * step;
    for (int i = 0; low_ + (i - 0.5) * step < high_; ++i) {
      const double level = low_ + i * step;
      pages.line({plot_.left, y(level)}, {plot_.right(), y(level)}, ink::grid, 0.3);
      pages.text({plot_.left - 4, y(level)},
                 with_thousands(level / unit.size, step < unit.size ? 1 : 0), {.align = 1});
    }
    const double spacing = round_length(span_m(), plot_.width / 60);
    for (double i = std::ceil(shown.front().station_m / spacing);
         i * spacing <= shown.back().station_m; ++i) {
      marks_.push_back(i * spacing);
      pages.line({x(i * spacing), plot_.top}, {x(i * spacing), plot_.bottom()}, ink::grid, 0.3);
    }
    pages.frame(plot_, ink::black, 0.5);
  }

  [[nodiscard]] const Area& plot() const { return plot_; }
  [[nodiscard]] double span_m() const { return shown_.back().station_m - shown_.front().station_m; }
  [[nodiscard]] double exaggeration() const {
    return plot_.height / (high_ - low_) * span_m() / plot_.width;
  }
  [[nodiscard]] double x(double station_m) const {
    return plot_.left +
           plot_.width * std::clamp((station_m - shown_.front().station_m) / span_m(), 0.0, 1.0);
  }
  [[nodiscard]] double station_at(double x) const {
    return shown_.front().station_m + span_m() * (x - plot_.left) / plot_.width;
  }
  [[nodiscard]] double y(double value) const {
    return plot_.bottom() - plot_.height * (value - low_) / (high_ - low_);
  }

  void title(const std::string& words) const {
    pages_->text({plot_.left, plot_.top - 8}, words, {.size = 8, .is_bold = true});
  }
  void line(const Value& value, Color color, double width) const {
    pages_->line(trace(value), color, width);
  }
  /// Shades where `upper` is above `lower`.
  void shade(const Value& upper, const Value& lower, Color color) const {
    std::vector<Pixel> points =
        trace([&](const Station& at) { return std::max(upper(at), lower(at)); });
    const std::vector<Pixel> back = trace(lower);
    points.insert(points.end(), back.rbegin(), back.rend());
    pages_->shape(points, color);
  }
  /// The `row`th line of figures under the plot.
  void band(int row, const std::string& name,
            const std::function<std::string(double)>& figure) const {
    const double middle = plot_.bottom() + 7 + 10 * row;
    pages_->text({plot_.left - 22, middle}, name, {.size = 6.5, .align = 1, .color = ink::grey});
    for (const double mark : marks_)
      pages_->text({x(mark), middle}, figure(mark), {.size = 6.5, .align = 0.5});
  }

 private:
  [[nodiscard]] std::vector<Pixel> trace(const Value& value) const {
    std::vector<Pixel> points;
    for (const Station& at : shown_) points.push_back({x(at.station_m), y(value(at))});
    return points;
  }

  Canvas* pages_;
  Area plot_;
  Stations shown_;
  double low_, high_;
  std::vector<double> marks_;
};

/// The straight grades that have room for a label.
void label_grades(Canvas& pages, const Chart& chart, const Profile& knots) {
  double free_from = chart.plot().left + 12;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    const double from = chart.x(knots[i - 1].station_m);
    const double to = chart.x(knots[i].station_m);
    if (to - from < 4 || std::abs(knots[i].grade - knots[i - 1].grade) > 1e-9 ||
        (from + to) / 2 < free_from)
      continue;
    const double station = chart.station_at((from + to) / 2);
    const double top = chart.y(knot_at(knots, station).height_m) - 13;
    if (!chart.plot().contains({chart.x(station), top}, 5)) continue;
    pages.text({chart.x(station), top}, fmt::format("{:+.1f}%", 100 * knots[i].grade),
               {.size = 6, .align = 0.5, .color = ink::line, .has_halo = true});
    free_from = chart.x(station) + 28;
  }
}

/// Arcs to the left stand above the line, and the tighter the taller.
void draw_curvature(Canvas& pages, const Chart& chart, const Design& design, double middle) {
  pages.text({chart.plot().left - 22, middle}, "Curves",
             {.size = 6.5, .align = 1, .color = ink::grey});
  std::vector<Pixel> points;
  for (const Element& element : design.alignment.elements) {
    const double from = chart.x(element.station_m);
    const double to = chart.x(element.station_m + element.length_m);
    const double share =
        element.is_arc() ? std::sqrt(design.total.min_radius_m / element.radius_m()) : 0;
    const double level = middle - 9 * std::copysign(share, element.curvature);
    if (to > from) points.insert(points.end(), {{from, level}, {to, level}});
  }
  pages.line({chart.plot().left, middle}, {chart.plot().right(), middle}, ink::grid, 0.3);
  pages.line(points, ink::black, 0.45);
}

}  // namespace

void draw_profile(Canvas& pages, const Area& area, const Design& design, Stations shown) {
  const Value ground = &Station::ground_m;
  const Value height = &Station::height_m;
  const Unit unit = length_unit();
  const Chart chart(pages, {area.left, area.top, area.width, area.height - 66}, shown,
                    {ground, height}, unit);
  chart.title(fmt::format("Profile, in {}; heights exaggerated {:.1f} times", unit.symbol,
                          chart.exaggeration()));
  chart.shade(ground, height, cut_color);
  chart.shade(height, ground, fill_color);
  chart.line(ground, ink::ground, 0.5);
  chart.line(height, ink::line, 0.9);
  label_grades(pages, chart, design.alignment.profile);
  const auto ground_at = [&](double station_m) {
    const auto after = std::ranges::lower_bound(shown.begin() + 1, shown.end() - 1, station_m, {},
                                                &Station::station_m);
    return std::lerp(after[-1].ground_m, after->ground_m,
                     (station_m - after[-1].station_m) / (after->station_m - after[-1].station_m));
  };
  const auto height_at = [&](double station_m) {
    return knot_at(design.alignment.profile, station_m).height_m;
  };
  chart.band(0, "Station", [](double at) { return format_station(at); });
  chart.band(1, "Ground", [&](double at) { return with_thousands(ground_at(at) / unit.size, 2); });
  chart.band(2, "Design", [&](double at) { return with_thousands(height_at(at) / unit.size, 2); });
  chart.band(3, "Cut, fill", [&](double at) {
    const double depth = (ground_at(at) - height_at(at)) / unit.size;
    return fmt::format("{} {:.2f}", depth < -0.005 ? "F" : "C", std::abs(depth));
  });
  draw_curvature(pages, chart, design, area.bottom() - 12);
}

void draw_mass_haul(Canvas& pages, const Area& area, Stations shown) {
  const Value surplus = [](const Station& at) { return at.cut_m3 - at.fill_m3; };
  const Value zero = [](const Station& /*at*/) { return 0.0; };
  const Chart chart(pages, {area.left, area.top, area.width, area.height - 14}, shown,
                    {surplus, zero}, volume_unit());
  chart.title(
      fmt::format("Mass haul: cut less fill from the start, in {}, with no swell or shrinkage",
                  volume_unit().symbol));
  chart.shade(surplus, zero, cut_color);
  chart.shade(zero, surplus, fill_color);
  chart.line(zero, ink::black, 0.4);
  chart.line(surplus, ink::black, 0.9);
  chart.band(0, "Station", [](double at) { return format_station(at); });
}

void draw_section(Canvas& pages, const Area& area, const Design& design, const Station& station,
                  Ground& ground, double half_m) {
  const double scale = scale_for(2 * half_m, area.width);
  const double per_metre = points_per_metre / scale;
  const double middle_m =
      (station.left.height_m + station.right.height_m + 2 * station.height_m) / 4;
  const auto pixel = [&](double left_m, double height_m) {
    return Pixel{area.left + area.width / 2 - left_m * per_metre,
                 area.top + area.height * 0.55 - (height_m - middle_m) * per_metre};
  };
  const double edge = design.standard.width_m / 2;
  std::vector<Pixel> surface, cut, fill;
  for (const SectionPoint& at : section_at(design, station, ground, area.width / 2 / per_metre,
                                           static_cast<int>(2 * area.width))) {
    surface.push_back(pixel(at.left_m, at.ground_m));
    cut.push_back(pixel(at.left_m, std::min(at.ground_m, at.built_m)));
    fill.push_back(pixel(at.left_m, std::max(at.ground_m, at.built_m)));
  }
  pages.clip(area);
  for (std::vector<Pixel>* side : {&cut, &fill}) {
    side->insert(side->end(), surface.rbegin(), surface.rend());
    pages.shape(*side, side == &cut ? cut_color : fill_color);
  }
  pages.line(surface, ink::ground, 0.6);
  pages.line(
      {{pixel(station.left.offset_m, station.left.height_m), pixel(edge, station.height_m),
        pixel(-edge, station.height_m), pixel(-station.right.offset_m, station.right.height_m)}},
      ink::line, 0.9);
  for (const auto& [end, side] : {std::pair(station.left, 1), {station.right, -1}}) {
    pages.line(pixel(side * end.offset_m, end.height_m),
               pixel(side * end.offset_m, end.height_m + (end.is_cut ? end.wall_m : -end.wall_m)),
               wall_color, 1.6);
  }
  pages.text({area.left + 5, area.top + 8},
             fmt::format("{}   1:{}   cut {}, fill {}", format_station(station.station_m),
                         with_thousands(scale), area_unit().format(station.cut_m2, 1),
                         area_unit().format(station.fill_m2, 1)),
             {.size = 6.5, .has_halo = true});
  const Pixel middle = pixel(0, station.height_m);
  pages.line({{{middle.x, middle.y - 9}, {middle.x, middle.y + 9}}}, ink::black, 0.3, true);
  pages.text({area.left + 5, area.bottom() - 8},
             fmt::format("Design {}; slopes end {} left, {} right",
                         length_unit().format(station.height_m, 2),
                         length_unit().format(station.left.offset_m, 1),
                         length_unit().format(station.right.offset_m, 1)),
             {.size = 6.5, .has_halo = true});
  pages.unclip();
  pages.frame(area, ink::black, 0.5);
}

}  // namespace switchback
