#include <fmt/format.h>
#include <gdal_alg.h>

#include "cost/straighten.h"
#include "map/sheets/drawings.h"
#include "switchback/base/units.h"

namespace switchback {
namespace {

struct Contour {
  double height_m;
  std::vector<Pixel> points;
};

/// To within the width of a thin line. Writing numbers is most of a sheet's time and size.
std::vector<Pixel> thinned(const std::vector<Pixel>& points) {
  Polyline line;
  for (const Pixel at : points) line.push_back({at.x, at.y});
  std::vector<Pixel> kept;
  for (const GridPoint at : simplified(line, 0.2)) kept.push_back({at.col, at.row});
  return kept;
}

class PlanDrawing {
 public:
  /// Turns the plan so that the stations run from left to right, unless north up fits them as well.
  PlanDrawing(Canvas& pages, const Area& area, const Design& design, Stations shown)
      : pages_(&pages), area_(area), design_(&design), shown_(shown) {
    const double along = heading_of(shown.back().at - shown.front().at);
    for (const double heading : {0.0, along, along + 0.3, along - 0.3}) {
      const PlanePoint right = towards(heading);
      PlanePoint low{infinity, infinity};
      PlanePoint high = low * -1;
      for (const Station& station : shown) {
        const PlanePoint at{dot(station.at, right), cross(right, station.at)};
        low = {std::min(low.x, at.x), std::min(low.y, at.y)};
        high = {std::max(high.x, at.x), std::max(high.y, at.y)};
      }
      const double scale = std::max(scale_for(high.x - low.x, area.width - 110),
                                    scale_for(high.y - low.y, area.height - 110));
      if (scale >= scale_) continue;
      std::tie(scale_, right_) = std::pair(scale, right);
      centre_ = right * ((low.x + high.x) / 2) + left_of(right) * ((low.y + high.y) / 2);
    }
    per_metre_ = points_per_metre / scale_;
  }

  /// Also washes blocked ground grey. Returns their interval.
  double draw_contours(Ground& ground) {
    constexpr double spacing = 3;
    const int cols = static_cast<int>(area_.width / spacing) + 1;
    const int rows = static_cast<int>(area_.height / spacing) + 1;
    std::vector<double> heights;
    double rises = 0;
    int counted = 1;
    for (int row = 0; row < rows; ++row) {
      for (int col = 0, blocked = 0; col < cols; ++col) {
        const GridPoint at = design_->plane.to_grid(
            place_of({area_.left + (col + 0.5) * spacing, area_.top + (row + 0.5) * spacing}));
        const double height = ground.terrain().size().contains(at) ? ground.height(at) : NAN;
        if (col > 0 && std::abs(height - heights.back()) < 1e5)
          std::tie(rises, counted) =
              std::pair(rises + std::abs(height - heights.back()), counted + 1);
        heights.push_back(std::isnan(height) ? no_height : height);
        if (ground.blocked(cell_at(at)) && ++blocked > 0 && col + 1 < cols) continue;
        if (blocked > 0)
          pages_->box({area_.left + (col - blocked) * spacing, area_.top + row * spacing,
                       blocked * spacing, spacing + 0.2},
                      {226, 226, 230});
        blocked = 0;
      }
    }
    const double interval = round_length(std::max(0.1, 4.5 * rises / counted), 1);
    std::vector<Contour> contours;
    const auto keep = [](double level, int count, double* x, double* y, void* list) {
      Contour& contour = static_cast<std::vector<Contour>*>(list)->emplace_back(Contour{level, {}});
      for (int i = 0; i < count; ++i) contour.points.push_back({x[i] * spacing, y[i] * spacing});
      return CE_None;
    };
    GDALContourGeneratorH generator =
        GDAL_CG_Create(cols, rows, TRUE, no_height, interval, 0, keep, &contours);
    for (int row = 0; row < rows; ++row) GDAL_CG_FeedLine(generator, &heights[row * cols]);
    GDAL_CG_Destroy(generator);
    for (Contour& contour : contours) draw_contour(contour, interval);
    return interval;
  }

  void draw_footprint() {
    const double half = design_->standard.width_m / 2;
    const std::vector<Station>& all = design_->stations;
    const auto is_seen = [&](const Station& at) { return area_.contains(pixel_of(at.at), -30); };
    for (auto first = all.begin();
         (first = std::find_if(first, all.end(), is_seen)) != all.end();) {
      const Stations run(first, std::find_if_not(first, all.end(), is_seen));
      first += std::ssize(run);
      for (const double side : {1, -1}) {
        for (const bool is_cut : {true, false}) {
          pages_->shape(strip(run, 0,
                              [&](const Station& at) {
                                const Catch& end = side > 0 ? at.left : at.right;
                                return side * (end.is_cut == is_cut ? end.offset_m : 0);
                              }),
                        is_cut ? cut_color : fill_color);
        }
      }
      const std::vector<Pixel> formation =
          strip(run, -half, [&](const Station& /*at*/) { return half; });
      pages_->shape(formation, ink::paper);
      if (half * per_metre_ > 1) pages_->line(formation, ink::black, 0.3);
      pages_->line(trace(run, [](const Station& /*at*/) { return 0; }), ink::grey, 0.5, true);
    }
    pages_->line(trace(shown_, [](const Station& /*at*/) { return 0; }), ink::line,
                 half * per_metre_ > 1 ? 0.6 : 1.1);
    for (const Wall& wall : design_->walls) {
      const auto from = std::ranges::lower_bound(all, wall.station_m, {}, &Station::station_m);
      const auto to = std::ranges::upper_bound(all, wall.station_m + wall.length_m + 1e-6, {},
                                               &Station::station_m);
      for (const Pixel at : trace({from, to}, [&](const Station& one) {
             return wall.is_left ? one.left.offset_m : -one.right.offset_m;
           }))
        pages_->disc(at, 1.3, wall_color);
    }
  }

  void draw_stations() {
    const double step = round_length(110 / per_metre_, 1);
    for (double i = std::ceil(shown_.front().station_m / step - 0.05);
         i * step <= shown_.back().station_m + 1; ++i) {
      const Element& element = design_->alignment.element_at(i * step);
      const double along = i * step - element.station_m;
      const PlanePoint at = element.point_after(along);
      const PlanePoint left = left_of(towards(element.heading_after(along)));
      const double tick = design_->standard.width_m / 2 + 3 / per_metre_;
      pages_->line(pixel_of(at - left * tick), pixel_of(at + left * tick), ink::black, 0.6);
      label(at, left * (element.curvature > 0 ? -1 : 1), format_station(i * step), {.size = 6.5});
    }
  }

  void draw_stops() {
    for (std::size_t i = 0; i < design_->stops.size(); ++i) {
      const Stop& stop = design_->stops[i];
      const Pixel at = pixel_of(design_->plane.to_plane(stop.point));
      pages_->disc(at, 3.6, ink::paper);
      pages_->disc(at, 2.6, stop_color(i, design_->stops.size()));
      const auto is_above = [&](const Station& one) {
        return Area{at.x - 15, at.y - 16, 30, 11}.contains(pixel_of(one.at));
      };
      const double y = at.y + (std::ranges::any_of(shown_, is_above) ? 10 : -10);
      for (int x = -15; x <= 15; x += 5) lettered_.push_back(place_of({at.x + x, y}));
      const std::string role = i == 0                           ? "Start"
                               : i + 1 == design_->stops.size() ? "End"
                                                                : fmt::format("Via {}", i);
      pages_->text({at.x, y}, stop.name.empty() ? role : stop.name,
                   {.size = 8, .align = 0.5, .is_bold = true, .has_halo = true});
    }
  }

  void number_curves() {
    int number = 0;
    for (const Element& arc : design_->alignment.elements) {
      if (!arc.is_arc()) continue;
      ++number;
      if (arc.station_m + arc.length_m < shown_.front().station_m ||
          arc.station_m > shown_.back().station_m)
        continue;
      for (const PlanePoint end : {arc.start, arc.end()})
        pages_->disc(pixel_of(end), 0.9, ink::black);
      label(arc.point_after(arc.length_m / 2),
            left_of(towards(arc.heading_after(arc.length_m / 2))) * (arc.curvature > 0 ? -1 : 1),
            fmt::format("C{} R{:.0f}", number, arc.radius_m() / length_unit().size),
            {.size = 5.5, .color = ink::line});
    }
  }

  void draw_key(double contour_interval_m) {
    const Area key{area_.left, area_.bottom() - 20, 520, 20};
    const double y = key.top + 10;
    pages_->box(key, ink::paper);
    pages_->frame(key, ink::black, 0.4);
    const double bar_m = round_length(80 / per_metre_, 1);
    pages_->box({key.left + 8, y - 1.5, bar_m * per_metre_, 3}, ink::black);
    pages_->text(
        {key.left + 12 + bar_m * per_metre_, y},
        fmt::format("{:g} {}     1:{} at A3     Contours {:g} {}", bar_m / length_unit().size,
                    length_unit().symbol, with_thousands(scale_),
                    contour_interval_m / length_unit().size, length_unit().symbol));
    double x = key.right() - 190;
    for (const auto& [name, color] : {std::pair("cut", cut_color),
                                      {"fill", fill_color},
                                      {"wall", wall_color},
                                      {"blocked", Color{226, 226, 230}}}) {
      pages_->box({x, y - 4, 10, 8}, color);
      pages_->text({x + 13, y}, name);
      x += 44;
    }
    const Pixel hub{area_.right() - 28, area_.top + 28};
    const auto at = [&](double east, double north) {
      return Pixel{hub.x + dot({east, north}, right_), hub.y - cross(right_, {east, north})};
    };
    pages_->disc(hub, 22, ink::paper);
    pages_->shape({{at(0, 9), at(4.5, -14), at(0, -10), at(-4.5, -14)}}, ink::black);
    pages_->text(at(0, 15), "N", {.size = 8, .align = 0.5, .is_bold = true});
  }

 private:
  static constexpr double no_height = -1e9;

  [[nodiscard]] Pixel pixel_of(PlanePoint at) const {
    return {area_.left + area_.width / 2 + dot(at - centre_, right_) * per_metre_,
            area_.top + area_.height / 2 - cross(right_, at - centre_) * per_metre_};
  }
  [[nodiscard]] PlanePoint place_of(Pixel at) const {
    return centre_ + (right_ * (at.x - area_.left - area_.width / 2) +
                      left_of(right_) * (area_.top + area_.height / 2 - at.y)) *
                         (1 / per_metre_);
  }

  template <class Offset>
  [[nodiscard]] std::vector<Pixel> trace(Stations run, const Offset& offset) const {
    std::vector<Pixel> points;
    for (const Station& at : run) points.push_back(pixel_of(at.beside(offset(at))));
    return points;
  }
  template <class Offset>
  [[nodiscard]] std::vector<Pixel> strip(Stations run, double near, const Offset& far) const {
    std::vector<Pixel> points = trace(run, far);
    for (auto at = run.rbegin(); at != run.rend(); ++at)
      points.push_back(pixel_of(at->beside(near)));
    points.push_back(points.front());
    return points;
  }

  void draw_contour(Contour& contour, double interval) {
    for (Pixel& point : contour.points) point = {point.x + area_.left, point.y + area_.top};
    const bool is_index = std::lround(contour.height_m / interval) % 5 == 0;
    pages_->line(thinned(contour.points), is_index ? Color{176, 152, 120} : Color{210, 195, 175},
                 is_index ? 0.55 : 0.25);
    for (std::size_t i = 40; is_index && i + 20 < contour.points.size(); i += 260) {
      const Pixel from = contour.points[i - 3];
      const Pixel to = contour.points[i + 3];
      pages_->text(
          contour.points[i], fmt::format("{:g}", contour.height_m / length_unit().size),
          {5.5, 0.5, ink::ground, upright(std::atan2(from.y - to.y, to.x - from.x)), false, true});
    }
  }

  /// Square to the line, on the side `outward` unless the other has more room. Left out if it would
  /// lie on another label.
  void label(PlanePoint at, PlanePoint outward, const std::string& words, Lettering style) {
    const double gap = design_->standard.width_m + 5 / per_metre_;
    const double span = 0.62 * style.size * static_cast<double>(words.size()) / per_metre_;
    for (const PlanePoint way : {outward, outward * -1}) {
      const auto is_under = [&](PlanePoint point) {
        return length(point - nearest_on_segment(point, at + way * gap, at + way * (gap + span))) *
                   per_metre_ <
               0.8 * style.size;
      };
      const auto is_line_under = [&](const Station& station) { return is_under(station.at); };
      if (std::ranges::any_of(lettered_, is_under) || std::ranges::any_of(shown_, is_line_under))
        continue;
      for (int i = 0; i <= 6; ++i) lettered_.push_back(at + way * (gap + span * i / 6));
      const double angle = turn_between(right_, way);
      style.angle = upright(angle);
      style.align = std::abs(style.angle - angle) > 1 ? 1 : 0;
      style.has_halo = true;
      return pages_->text(pixel_of(at + way * gap), words, style);
    }
  }

  Canvas* pages_;
  Area area_;
  const Design* design_;
  Stations shown_;
  PlanePoint centre_, right_;
  double scale_ = infinity;
  double per_metre_ = 1;  ///< Points.
  std::vector<PlanePoint> lettered_;
};

}  // namespace

void draw_plan(Canvas& pages, const Area& area, const Design& design, Stations shown,
               Ground& ground, bool numbers_curves) {
  PlanDrawing plan(pages, area, design, shown);
  pages.clip(area);
  const double interval = plan.draw_contours(ground);
  plan.draw_footprint();
  plan.draw_stops();
  plan.draw_stations();
  if (numbers_curves) plan.number_curves();
  plan.draw_key(interval);
  pages.unclip();
  pages.frame(area, ink::black, 0.6);
}

}  // namespace switchback
