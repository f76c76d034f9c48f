#include "export/design/parts.h"

#include <fmt/format.h>
#include <ogr_geometry.h>

#include <numbers>

#include "switchback/base/units.h"

namespace switchback {
namespace {

constexpr double null = std::numeric_limits<double>::quiet_NaN();
constexpr double degrees = 180 / std::numbers::pi;

double rounded(double value, double parts = 1000) {
  return std::round(value * parts) / parts + 0.0;
}

Property measured(std::string_view name, double metric, const Unit& unit = length_unit()) {
  return {fmt::format("{}_{}", name, unit.ascii), rounded(metric / unit.size)};
}

Position beside(const Station& station, double offset_m, double height_m) {
  const PlanePoint at = station.beside(offset_m);
  return {at.x, at.y, height_m};
}

void add_ring(OGRMultiPolygon& strips, const Path& path) {
  OGRLinearRing ring;
  for (const Position& at : path) ring.addPoint(at[0], at[1], at[2]);
  ring.closeRings();
  OGRPolygon polygon;
  polygon.addRing(&ring);
  strips.addGeometry(&polygon);
}

/// Appends the points after `first` that keep the line within a centimetre of them all.
void append_thinned(const Position* first, const Position* last, Path& path) {
  const Position* farthest = nullptr;
  double most = 0.01 * 0.01;
  for (const Position* at = first + 1; at < last; ++at) {
    const double share = static_cast<double>(at - first) / static_cast<double>(last - first);
    double squared = 0;
    for (std::size_t axis = 0; axis < at->size(); ++axis)
      squared +=
          std::pow((*at)[axis] - (*first)[axis] - share * ((*last)[axis] - (*first)[axis]), 2);
    if (squared > most) std::tie(most, farthest) = std::pair(squared, at);
  }
  if (farthest == nullptr) return path.push_back(*last);
  append_thinned(first, farthest, path);
  append_thinned(farthest, last, path);
}

/// From the stations `first` to `last`, between two of their points.
template <class Near, class Far>
void add_strip(OGRMultiPolygon& strips, const Station* first, const Station* last, Near near,
               Far far) {
  constexpr std::size_t at_a_time = 256;
  Path all;
  for (const Station* at = first; at <= last; ++at) all.push_back(near(*at));
  for (const Station* at = last + 1; at-- > first;) all.push_back(far(*at));
  Path path{all.front()};
  for (std::size_t i = 0; i + 1 < all.size(); i += at_a_time)
    append_thinned(&all[i], &all[std::min(i + at_a_time, all.size() - 1)], path);
  add_ring(strips, path);
}

/// Inside a tight curve a strip folds over itself, and two may overlap; a buffer of 0 mends both.
PlainFeature area_from(const DesignSet& set, const Design& design, const char* kind,
                       const OGRMultiPolygon& strips, Coordinates coordinates) {
  const std::unique_ptr<OGRGeometry> whole(
      OGRGeometryFactory::forceToMultiPolygon(strips.Buffer(0)));
  if (!whole)
    throw ResourceError("this build of GDAL has no GEOS, which a footprint needs",
                        ErrorCode::unavailable);
  PlainFeature feature{{{"kind", kind},
                        {"name", name_of(design)},
                        {"area_m2", rounded(whole->toMultiPolygon()->get_Area())}}};
  for (OGRPolygon* polygon : *whole->toMultiPolygon()) {
    if (polygon->IsEmpty() != 0 || polygon->get_Area() < 0.01) continue;
    std::vector<Path>& rings = feature.polygons.emplace_back();
    for (OGRLinearRing* ring : *polygon) {
      if ((ring->isClockwise() != 0) == rings.empty()) ring->reversePoints();
      Path path;
      for (const OGRPoint& point : *ring) {  // Where two edges crossed, GEOS may give no height.
        const double last = path.empty() ? design.stations.front().height_m : path.back()[2];
        path.push_back(
            {point.getX(), point.getY(), std::isnan(point.getZ()) ? last : point.getZ()});
      }
      path.back() = path.front();
      rings.push_back(written(set, std::move(path), coordinates));
    }
  }
  return feature;
}

}  // namespace

std::string name_of(const Design& design) { return design.name.empty() ? "design" : design.name; }

double bearing_of(double heading) { return 180 + std::remainder(-90 - heading * degrees, 360); }

std::string describe(const SurveySystem& system) {
  return fmt::format("{}{}, in {}", system.name,
                     system.epsg_code.empty() ? "" : " (EPSG:" + system.epsg_code + ")",
                     system.unit_m == 1         ? "metres"
                     : is_a_foot(system.unit_m) ? "feet"
                                                : "its own unit");
}

Path written(const DesignSet& set, Path on_plane, Coordinates coordinates) {
  Polyline points;
  for (Position& at : on_plane) {
    points.push_back(set.system.plane.to_grid({at[0], at[1]}));
    const MapPoint mapped = set.dem.to_map(points.back());
    const double unit = set.system.unit_m;
    at = coordinates == Coordinates::survey ? Position{at[0] / unit, at[1] / unit, at[2] / unit}
                                            : Position{mapped.x, mapped.y, at[2]};
  }
  if (coordinates == Coordinates::survey || coordinates == Coordinates::map) return on_plane;
  const auto places = written_places(set.dem, points);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double east = places[i][0] - places[0][0];  // A ring across 180 degrees stays whole.
    on_plane[i] = {places[i][0] - (set.dem.is_earth() ? 360 * std::round(east / 360) : 0),
                   places[i][1], on_plane[i][2]};
  }
  return on_plane;
}

PlainFeature centre_line_of(const DesignSet& set, const Design& design, Coordinates coordinates) {
  const DesignFigures& total = design.total;
  PlainFeature feature{{{"kind", "centre line"},
                        {"name", name_of(design)},
                        {"standard", design.standard.name},
                        {"cost", total.cost},
                        {"length_m", rounded(total.length_m)},
                        {"cut_m3", rounded(total.cut_m3)},
                        {"fill_m3", rounded(total.fill_m3)},
                        {"wall_m2", rounded(total.wall_m2)},
                        {"min_radius_m", total.curves == 0 ? null : rounded(total.min_radius_m)},
                        {"max_grade_pct", rounded(total.max_grade * 100)},
                        {"max_cut_m", rounded(total.max_cut_m)},
                        {"max_fill_m", rounded(total.max_fill_m)},
                        {"ascent_m", rounded(total.ascent_m)},
                        {"descent_m", rounded(total.descent_m)},
                        {"mean_side_slope_pct", rounded(total.mean_side_slope * 100)},
                        {"max_side_slope_pct", rounded(total.max_side_slope * 100)},
                        {"full_bench_m", rounded(total.full_bench_m)},
                        {"curves", total.curves},
                        {"hairpins", total.hairpins},
                        {"reversals", static_cast<int>(design.reversals.size())},
                        {"landings", static_cast<int>(design.landings.size())}}};
  if (design.comparison) {
    feature.properties.push_back({"extra_cost_pct", rounded(design.comparison->extra_cost * 100)});
    feature.properties.push_back({"shared_pct", rounded(design.comparison->shared * 100)});
  }
  if (coordinates != Coordinates::survey) {
    feature.paths = paths_of(set.dem, design.as_route(), coordinates);
    return feature;
  }
  Path path;
  for (const Station& station : design.stations)
    path.push_back(beside(station, 0, station.height_m));
  feature.paths = {written(set, std::move(path), coordinates)};
  return feature;
}

std::vector<PlainFeature> footprint_of(const DesignSet& set, const Design& design,
                                       Coordinates coordinates) {
  const double half = design.standard.width_m / 2;
  const auto edge = [half](double side) {
    return [=](const Station& at) { return beside(at, side * half, at.height_m); };
  };
  const Station* const end = &design.stations.back();
  OGRMultiPolygon formation, cut, fill;
  add_strip(formation, design.stations.data(), end, edge(-1), edge(1));
  for (const double side : {1, -1}) {
    const auto catch_of = side > 0 ? &Station::left : &Station::right;
    for (const Station* first = design.stations.data(); first < end;) {
      const bool is_cut = (first->*catch_of).is_cut;
      const Station* last = first + 1;
      while (last < end && (last->*catch_of).is_cut == is_cut) ++last;
      const auto toe = [&](const Station& at) {
        const Catch& own = at.*catch_of;
        const double offset = own.is_cut == is_cut ? own.offset_m : half;
        return beside(at, side * (std::max(offset, half + 0.002)), own.height_m);
      };
      add_strip(is_cut ? cut : fill, first, last, edge(side), toe);
      first = last;
    }
  }
  std::vector<PlainFeature> features{area_from(set, design, "formation", formation, coordinates),
                                     area_from(set, design, "cut", cut, coordinates),
                                     area_from(set, design, "fill", fill, coordinates)};
  std::erase_if(features, [](const PlainFeature& feature) { return feature.polygons.empty(); });
  return features;
}

std::vector<PlainFeature> walls_of(const DesignSet& set, const Design& design,
                                   Coordinates coordinates) {
  constexpr double thickness_m = 0.3;
  std::vector<PlainFeature> features;
  for (const Wall& wall : design.walls) {
    const double half_step = design.stations[1].station_m / 2;
    const double side = wall.is_left ? 1 : -1;
    std::array<Path, 2> faces;
    for (auto at =
             std::ranges::lower_bound(design.stations, wall.station_m, {}, &Station::station_m);
         at != design.stations.end() && at->station_m <= wall.station_m + wall.length_m + 1e-6;
         ++at) {
      const Catch& end = wall.is_left ? at->left : at->right;
      for (const double along : {-half_step, half_step}) {
        for (int face = 0; face < 2 && (along > 0 || faces[1].empty()); ++face) {
          const PlanePoint point =
              at->beside(side * (end.offset_m + face * thickness_m)) + towards(at->heading) * along;
          faces[face].push_back({point.x, point.y, end.height_m});
        }
      }
    }
    faces[0].insert(faces[0].end(), faces[1].rbegin(), faces[1].rend());
    OGRMultiPolygon strip;
    add_ring(strip, faces[0]);
    std::vector<Property>& properties =
        features.emplace_back(area_from(set, design, "wall", strip, coordinates)).properties;
    properties.insert(properties.end(), {{"face_m2", rounded(wall.area_m2)},
                                         {"station_m", rounded(wall.station_m)},
                                         {"length_m", rounded(wall.length_m)},
                                         {"height_m", rounded(wall.height_m)},
                                         {"side", wall.is_left ? "left" : "right"},
                                         {"holds", wall.holds_cut ? "cut" : "fill"}});
  }
  std::erase_if(features, [](const PlainFeature& feature) { return feature.polygons.empty(); });
  return features;
}

std::vector<Property> stake_properties(const Design& design, const Station& stake) {
  return {{"design", name_of(design)},
          measured("station", stake.station_m),
          {"bearing_deg", rounded(bearing_of(stake.heading))},
          {"grade_pct", rounded(stake.grade * 100)},
          measured("ground", stake.ground_m),
          measured("design", stake.height_m),
          measured("depth", stake.ground_m - stake.height_m),
          {"side_slope_pct", rounded(stake.side_slope * 100, 10)},
          measured("left_catch", stake.left.offset_m),
          measured("right_catch", stake.right.offset_m),
          measured("wall", std::max(stake.left.wall_m, stake.right.wall_m)),
          measured("cut", stake.cut_m2, area_unit()),
          measured("fill", stake.fill_m2, area_unit()),
          measured("cut", stake.cut_m3, volume_unit()),
          measured("fill", stake.fill_m3, volume_unit())};
}

std::vector<Property> curve_properties(const Design& design, const Element& arc, int number) {
  return {
      {"design", name_of(design)},
      {"curve", number},
      measured("start", arc.station_m),
      measured("end", arc.station_m + arc.length_m),
      {"turns", arc.curvature > 0 ? "left" : "right"},
      measured("radius", arc.radius_m()),
      {"deflection_deg", rounded(std::abs(arc.turn()) * degrees)},
      measured("length", arc.length_m),
      measured("tangent", arc.radius_m() * std::tan(std::abs(arc.turn()) / 2)),
      {"bearing_in_deg", rounded(bearing_of(arc.heading))},
      {"grade_pct",
       rounded(knot_at(design.alignment.profile, arc.station_m + arc.length_m / 2).grade * 100)}};
}

std::string to_geojson(const DesignSet& set, const Recipe& recipe) {
  std::vector<PlainFeature> features;
  for (const Design& design : set.designs)
    features.push_back(centre_line_of(set, design, Coordinates::user));
  for (const Design& design : set.designs) {
    for (const auto parts_of : {footprint_of, walls_of})
      std::ranges::move(parts_of(set, design, Coordinates::user), std::back_inserter(features));
  }
  return to_geojson(set.dem, features, recipe);
}

}  // namespace switchback
