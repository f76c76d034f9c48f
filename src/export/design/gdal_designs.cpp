// Designs as GeoPackage, KML, GPX and DXF.

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "export/design/parts.h"
#include "export/vector_writer.h"
#include "gis/text_file.h"
#include "switchback/base/units.h"
#include "switchback/text/design_summary.h"

namespace switchback {
namespace {

std::unique_ptr<OGRGeometry> geometry_of(const PlainFeature& feature) {
  if (!feature.paths.empty()) return lines_from(feature.paths, feature.paths.size() > 1);
  auto polygons = std::make_unique<OGRMultiPolygon>();
  for (const std::vector<Path>& rings : feature.polygons) {
    OGRPolygon polygon;
    for (const Path& path : rings) {
      OGRLinearRing ring;
      for (const Position& at : path) ring.addPoint(at[0], at[1], at[2]);
      polygon.addRing(&ring);
    }
    polygons->addGeometry(&polygon);
  }
  return polygons;
}

OGRPoint point_of(const DesignSet& set, const Station& stake, Coordinates coordinates) {
  const Position at = written(set, {{stake.at.x, stake.at.y, stake.height_m}}, coordinates).front();
  return {at[0], at[1], at[2]};
}

const char* color_of(const PlainFeature& feature) {
  const auto& kind = std::get<std::string>(feature.properties.front().value);
  return kind == "cut"         ? "#D9603B"
         : kind == "fill"      ? "#3B7FD9"
         : kind == "wall"      ? "#FF00FF"
         : kind == "formation" ? "#808080"
                               : "#FF0000";
}

std::string stake_name(const Station& stake) {
  const double in_units = stake.station_m / length_unit().size;
  const bool is_round = std::abs(in_units - std::round(in_units)) < 1e-6;
  return format_station(stake.station_m, is_round ? 0 : 2);
}

void add_lines_and_footprint(VectorWriter& writer, const DesignSet& set) {
  const Coordinates coordinates = writer.coordinates();
  for (const Design& design : set.designs) {
    const PlainFeature line = centre_line_of(set, design, coordinates);
    if (&design == set.designs.data())
      writer.begin_layer("centre_line", wkbLineString25D, line.properties);
    writer.add(geometry_of(line).get(), line.properties,
               fmt::format("PEN(c:{},w:2px)", color_of(line)));
  }
  writer.begin_layer("footprint", wkbMultiPolygon25D,
                     {{"kind", ""},
                      {"name", ""},
                      {"area_m2", 0.0},
                      {"face_m2", 0.0},
                      {"station_m", 0.0},
                      {"length_m", 0.0},
                      {"height_m", 0.0},
                      {"side", ""},
                      {"holds", ""}});
  for (const Design& design : set.designs) {
    for (const auto parts_of : {footprint_of, walls_of}) {
      for (const PlainFeature& area : parts_of(set, design, coordinates)) {
        writer.add(geometry_of(area).get(), area.properties,
                   fmt::format("PEN(c:{0},w:1px);BRUSH(fc:{0}A0)", color_of(area)));
      }
    }
  }
}

void add_curves_and_stakes(VectorWriter& writer, const DesignSet& set) {
  const Design& first = set.designs.front();
  writer.begin_layer("curves", wkbLineString25D, curve_properties(first, {.curvature = 1}, 0));
  for (const Design& design : set.designs) {
    int number = 0;
    for (const Element& arc : design.alignment.elements) {
      if (!arc.is_arc()) continue;
      Path path;
      for (int i = 0, count = 2 + static_cast<int>(20 * std::abs(arc.turn())); i <= count; ++i) {
        const double along = arc.length_m * i / count;
        const PlanePoint at = arc.point_after(along);
        path.push_back(
            {at.x, at.y, knot_at(design.alignment.profile, arc.station_m + along).height_m});
      }
      writer.add(lines_from({written(set, path, writer.coordinates())}, false).get(),
                 curve_properties(design, arc, ++number));
    }
  }
  writer.begin_layer("stakes", wkbPoint25D, stake_properties(first, {}));
  for (const Design& design : set.designs) {
    for (const Station& stake : design.stakes) {
      const OGRPoint point = point_of(set, stake, writer.coordinates());
      writer.add(&point, stake_properties(design, stake));
    }
  }
}

/// A waypoint for each stake, landing and reversal, and a track of under the 10,000 points that
/// many devices allow.
void add_flagging(VectorWriter& writer, const DesignSet& set) {
  writer.begin_layer("waypoints", wkbPoint25D, {{"ele", 0.0}, {"name", ""}, {"desc", ""}});
  for (const Design& design : set.designs) {
    for (const Station& stake : design.stakes) {
      const double depth = stake.ground_m - stake.height_m;
      const OGRPoint point = point_of(set, stake, writer.coordinates());
      const std::string prefix =
          set.designs.size() > 1
              ? fmt::format("{:c} ", static_cast<char>('A' + (&design - set.designs.data())))
              : "";
      writer.add(&point, {{"ele", stake.height_m},
                          {"name", prefix + stake_name(stake)},
                          {"desc", fmt::format("{} {}, grade {:+.1f}%, bearing {:.0f}",
                                               depth < 0 ? "fill" : "cut",
                                               length_unit().format(std::abs(depth), 2),
                                               stake.grade * 100, bearing_of(stake.heading))}});
    }
  }
  for (const Design& design : set.designs) {
    for (const auto& [kind, places] :
         {std::pair("Landing", &design.landings), {"Reversal", &design.reversals}}) {
      for (const Station& place : *places) {
        const OGRPoint point = point_of(set, place, writer.coordinates());
        writer.add(&point, {{"ele", place.height_m},
                            {"name", fmt::format("{} {}", kind, format_station(place.station_m))},
                            {"desc", name_of(design)}});
      }
    }
  }
  writer.begin_layer("tracks", wkbMultiLineString25D, {{"name", ""}, {"desc", ""}});
  for (const Design& design : set.designs) {
    Route route = design.as_route();
    for (RoutePoint& point : route.points)
      point.is_cut = &point != route.points.data() && &point != &route.points.back();
    writer.add(lines_from(gpx_paths_of(set.dem, route), true).get(),
               {{"name", name_of(design)}, {"desc", headline(design)}});
  }
}

void add_drawing(VectorWriter& writer, const DesignSet& set) {
  writer.begin_layer("entities", wkbUnknown, {{"Layer", ""}});
  for (const Design& design : set.designs) {
    const std::string suffix =
        &design == set.designs.data() ? "" : fmt::format("_{}", &design - set.designs.data() + 1);
    std::vector<PlainFeature> features = footprint_of(set, design, Coordinates::survey);
    std::ranges::move(walls_of(set, design, Coordinates::survey), std::back_inserter(features));
    features.push_back(centre_line_of(set, design, Coordinates::survey));
    for (PlainFeature& feature : features) {
      std::string layer =
          CPLString(std::get<std::string>(feature.properties.front().value)).toupper();
      std::ranges::replace(layer, ' ', '_');
      for (const std::vector<Path>& rings : feature.polygons) feature.paths.append_range(rings);
      for (const Path& path : feature.paths)
        writer.add(lines_from({path}, false).get(), {{"Layer", layer + suffix}},
                   fmt::format("PEN(c:{})", color_of(feature)));
    }
    for (const Station& stake : design.stakes) {
      const OGRPoint point = point_of(set, stake, Coordinates::survey);
      writer.add(&point, {{"Layer", "STAKES" + suffix}});
      Station aside = stake;
      aside.at = stake.beside(-design.standard.width_m);
      const OGRPoint label = point_of(set, aside, Coordinates::survey);
      writer.add(&label, {{"Layer", "STATIONS" + suffix}},
                 fmt::format(R"(LABEL(t:"{}",s:{:.2f}g,a:{:.1f},p:4))", stake_name(stake),
                             std::min(design.standard.width_m / 3, design.stakes[1].station_m / 2) /
                                 set.system.unit_m,
                             360 - bearing_of(stake.heading)));
    }
  }
}

/// GDAL's own template says that a drawing is in inches. This copy gives the true unit.
class DrawingHeader {
 public:
  explicit DrawingHeader(double unit_m)
      : path_(fmt::format("/vsimem/switchback-{}.dxf", fmt::ptr(this))) {
    register_gdal_drivers();
    const char* original = CPLFindFile("gdal", "header.dxf");
    if (original == nullptr)
      throw ResourceError("GDAL's header.dxf is missing; check GDAL_DATA", ErrorCode::unavailable);
    text_ = read_whole_file(original);
    const char code = unit_m == 1 ? '6' : is_a_foot(unit_m) ? '2' : '0';
    if (const std::size_t name = text_.find("$INSUNITS"); name != std::string::npos)
      text_.at(text_.find_first_of("0123456789", text_.find("70", name) + 2)) = code;
    VSIFCloseL(VSIFileFromMemBuffer(path_.c_str(), reinterpret_cast<GByte*>(text_.data()),
                                    text_.size(), FALSE));
  }
  DrawingHeader(const DrawingHeader&) = delete;
  DrawingHeader& operator=(const DrawingHeader&) = delete;
  ~DrawingHeader() { VSIUnlink(path_.c_str()); }

  [[nodiscard]] std::string option() const { return "HEADER=" + path_; }

 private:
  std::string path_;
  std::string text_;
};

}  // namespace

void write_designs_through_gdal(const OutputFile& file, const DesignSet& set) {
  const std::string_view driver = format_of(file).driver;
  std::optional<DrawingHeader> header;
  if (driver == "DXF") header.emplace(set.system.unit_m);
  VectorWriter writer(file, set.dem, false,
                      header ? std::vector{header->option()} : std::vector<std::string>{});
  if (driver == "DXF") add_drawing(writer, set);
  if (driver == "GPX") add_flagging(writer, set);
  if (driver == "GPKG" || driver == "LIBKML") add_lines_and_footprint(writer, set);
  if (driver == "GPKG") add_curves_and_stakes(writer, set);
  writer.finish();
}

}  // namespace switchback
