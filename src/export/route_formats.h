#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "switchback/export/writers.h"

namespace switchback {

/// A named value of a feature. NaN and the empty string stand for null.
struct Property {
  std::string name;
  std::variant<double, int, std::string> value;
};

/// Which of the optional properties the plans of a file all have.
struct RouteColumns {
  bool named = false;
  bool has_ends = false;
  bool failed = false;
  bool compared = false;
  bool in_parts = false;
  bool has_trails = false;
  bool timed = false;
  bool spread = false;
  bool deviates = false;
  bool has_recipes = false;

  /// Where more plans follow these, any of them may have a name or have failed.
  RouteColumns(std::span<const Plan> plans, bool more_follow, bool has_trails = false);
};

std::vector<Property> properties_of(const Plan& plan, const RouteColumns& columns);
std::vector<Property> properties_of(const RouteFigures& figures, const CostModel& model);

/// x, y and height, which is NaN in a flat shape.
using Position = std::array<double, 3>;
using Path = std::vector<Position>;

/// As Georeference::to_user, but throws InputError for a place that has no coordinates.
std::vector<std::array<double, 2>> written_places(const Georeference& dem,
                                                  std::span<const GridPoint> points);

/// A position for each of the route's points.
Path positions_of(const Georeference& dem, const Route& route,
                  Coordinates coordinates = Coordinates::user);
/// The same, in parts that break at gaps and at the 180th meridian.
std::vector<Path> paths_of(const Georeference& dem, const Route& route,
                           Coordinates coordinates = Coordinates::user);

/// Many devices cut a track off at 10,000 points, so a longer one loses cuts, which keeps its line.
std::vector<Path> gpx_paths_of(const Georeference& dem, const Route& route);

/// Written coordinates resolve this share of a cell, so that even the shortest piece keeps its
/// grade.
inline constexpr double written_precision = 1e-6;

/// A line in one or more parts, or else polygons, each a list of rings.
struct PlainFeature {
  std::vector<Property> properties;
  std::vector<Path> paths{};
  std::vector<std::vector<Path>> polygons{};
};
std::string to_geojson(const Georeference& dem, std::span<const PlainFeature> features,
                       const Recipe& recipe, const std::string& layer = {});

std::string to_czml(const Georeference& dem, std::span<const Plan> plans, const Recipe& recipe);
std::string to_profile_svg(std::span<const Plan> plans, const Recipe& recipe);

/// Takes the plans of one file, some at a time.
class RouteStream {
 public:
  virtual ~RouteStream() = default;
  virtual void add(std::span<const Plan> plans) = 0;
  virtual void finish() = 0;
};
using TextSink = std::function<void(std::string_view)>;

std::unique_ptr<RouteStream> stream_geojson(const Georeference& dem, RouteColumns columns,
                                            TextSink sink, const Recipe& recipe);
std::unique_ptr<RouteStream> stream_vertex_csv(const Georeference& dem, RouteColumns columns,
                                               TextSink sink);
/// For GeoPackage and Shapefile, straight to the disk.
std::unique_ptr<RouteStream> stream_through_gdal(const OutputFile& file, const Georeference& dem,
                                                 RouteColumns columns);
void write_routes_through_gdal(const OutputFile& file, const Georeference& dem,
                               std::span<const Plan> plans);

}  // namespace switchback
