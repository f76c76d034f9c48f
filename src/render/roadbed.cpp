#include "switchback/render/roadbed.h"

#include "render/stencil.h"

namespace switchback {
namespace {

/// Between two offsets to the left, wherever `band` gives any.
using Band = std::optional<std::pair<double, double>>;

void add_strips(const Design& design, const std::function<Band(const Station&)>& band,
                std::vector<Polyline>& rings) {
  // A longer ring could cross itself in a hairpin.
  constexpr std::size_t most_stations = 12;
  const std::vector<Station>& all = design.stations;
  for (std::size_t first = 0; first + 1 < all.size(); ++first) {
    const Band start = band(all[first]);
    if (!start) continue;
    Polyline ring, way_back;
    std::size_t i = std::max<std::size_t>(first, 1) - 1;
    for (Band last = start; i < all.size() && ring.size() < most_stations; ++i) {
      const Band here = band(all[i]);
      if (here) last = here;
      ring.push_back(design.plane.to_grid(all[i].beside(last.value().first)));
      way_back.push_back(design.plane.to_grid(all[i].beside(last.value().second)));
      if (!here && i > first) break;
    }
    first = std::max(first, i - 2);
    ring.insert(ring.end(), way_back.rbegin(), way_back.rend());
    ring.push_back(ring.front());
    rings.push_back(std::move(ring));
  }
}

}  // namespace

std::vector<RoadbedPart> roadbed_of(const Design& design) {
  std::vector<RoadbedPart> parts{{{"cut", cut_color}},
                                 {{"fill", fill_color}},
                                 {{"formation", formation_color}},
                                 {{"retaining wall", wall_color}}};
  const double half = design.standard.width_m / 2;
  for (const double side : {1, -1}) {
    const auto end_of = [side](const Station& at) { return side > 0 ? at.left : at.right; };
    for (const bool is_cut : {true, false}) {
      const auto slope = [&](const Station& at) {
        return end_of(at).is_cut == is_cut ? Band({0, side * end_of(at).offset_m}) : Band();
      };
      add_strips(design, slope, parts[is_cut ? 0 : 1].rings);
    }
    const auto wall = [&](const Station& at) {
      const double offset = side * end_of(at).offset_m;
      return end_of(at).wall_m > 0 ? Band({offset - half / 3, offset + half / 3}) : Band();
    };
    add_strips(design, wall, parts[3].rings);
  }
  add_strips(design, [half](const Station& /*at*/) { return Band({-half, half}); }, parts[2].rings);
  return parts;
}

void paint_roadbed(Picture& picture, const std::vector<RoadbedPart>& roadbed) {
  Stencil stencil(picture);
  for (const RoadbedPart& part : roadbed) {
    for (const Polyline& ring : part.rings) {
      stencil.fill({ring});
      stencil.stroke(ring, 0.3);  // It smooths the edge.
    }
    stencil.paint(part.key);
  }
}

std::vector<SectionPoint> section_at(const Design& design, const Station& station, Ground& ground,
                                     double half_m, int count) {
  const double edge = design.standard.width_m / 2;
  std::vector<SectionPoint> points;
  for (int i = 0; i < count; ++i) {
    const double left_m = half_m * (2.0 * i / (count - 1) - 1);
    const double height = ground.height(design.plane.to_grid(station.beside(left_m)));
    if (std::isnan(height)) continue;
    const Catch& end = left_m > 0 ? station.left : station.right;
    const double out = std::abs(left_m);
    points.push_back({left_m, height,
                      out >= end.offset_m ? height
                      : out <= edge       ? station.height_m
                                          : std::lerp(station.height_m, end.height_m,
                                                      (out - edge) / (end.offset_m - edge))});
  }
  return points;
}

}  // namespace switchback
