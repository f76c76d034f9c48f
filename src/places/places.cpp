// Stops, journeys and tracks from files.

#include "switchback/places/places.h"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <utility>

#include "dem/board.h"
#include "gis/data_source.h"
#include "gis/text_file.h"
#include "gis/vector/table_layer.h"
#include "gis/vector/vector_file.h"
#include "places/place_tables.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// The points and the lines of a vector file.
struct Drawing {
  std::vector<Stop> points;
  std::vector<Track> tracks;
  std::size_t polygons = 0;
  /// For each point, as Feature::track.
  std::vector<std::pair<int, int>> track_numbers{};
  std::vector<Reading> readings{};
};

Reading reading_at(const OGRPoint& point) {
  return {point.Is3D() != 0 ? point.getZ() : Reading{}.height_m,
          point.IsMeasured() != 0 ? point.getM() : Reading{}.time_s};
}

/// Says what a file holds beside the features that are used.
void note_unused(const std::string& path, std::string_view used, const Drawing& unused,
                 PlaceReader::Notes* notes) {
  for (const auto& [count, kind] : {std::pair(unused.points.size(), "point"),
                                    {unused.tracks.size(), "line"},
                                    {unused.polygons, "polygon"}}) {
    if (count > 0)
      add_note(notes, fmt::format("{}: its {} used, and {} {}{} left out", path, used, count, kind,
                                  count == 1 ? " is" : "s are"));
  }
}

/// Where a line was split at the 180th meridian, the split is no vertex of its own.
void append_line(Track& track, Polyline line, std::span<const Reading> readings) {
  std::vector<Polyline>& lines = track.lines;
  if (lines.empty() || lines.back().size() < 2 || line.size() < 2 ||
      grid_length(lines.back().back() - line.front()) > 1e-4) {
    lines.push_back(std::move(line));
    track.readings.append_range(readings);
    return;
  }
  Polyline& joined = lines.back();
  const GridPoint before = joined[joined.size() - 2];
  const double detour = grid_length(line[0] - before) + grid_length(line[1] - line[0]) -
                        grid_length(line[1] - before);
  if (detour < 1e-7) {
    joined.pop_back();
    track.readings.pop_back();
  }
  track.readings.insert(track.readings.end(), readings.begin() + 1, readings.end());
  joined.insert(joined.end(), line.begin() + 1, line.end());
}

Drawing read_drawing(const VectorFile& file, const Georeference& dem, PlaceReader::Notes* notes) {
  const std::string& path = file.path();
  for (const std::string& note : file.notes()) add_note(notes, note);
  Drawing drawing;
  for (const auto& feature : file.read_all()) {
    const auto inside = [&](const OGRPoint& vertex) {
      const GridPoint point{vertex.getX(), vertex.getY()};
      if (dem.size().contains(point)) return point;
      throw StopError(fmt::format("{}, feature {}: {} is outside the DEM, which covers {}", path,
                                  feature->number, dem.describe(point), dem.describe_extent()));
    };
    Track track{feature->name, {}};
    for_each_part(*feature->geometry, [&](const OGRGeometry& part) {
      if (part.getDimension() == 0) {
        drawing.points.push_back({inside(*part.toPoint()), feature->name});
        drawing.readings.push_back(reading_at(*part.toPoint()));
      }
      drawing.track_numbers.resize(drawing.points.size(), feature->track);
      drawing.polygons += part.getDimension() == 2 ? 1 : 0;
      if (part.getDimension() != 1) return;
      Polyline line;
      std::vector<Reading> readings;
      int strays = 0;
      for (const OGRPoint& vertex : *part.toLineString()) {
        // A few fixes of a recording may be wild.
        if (vertex.IsMeasured() != 0 && vertex.getM() > 0 &&
            !dem.size().contains(GridPoint{vertex.getX(), vertex.getY()}) &&
            ++strays <= std::min(5, part.toLineString()->getNumPoints() / 50))
          continue;
        line.push_back(inside(vertex));
        readings.push_back(reading_at(vertex));
      }
      if (strays > 0)
        add_note(notes,
                 fmt::format("{}: {} of its fixes, outside the DEM, left out", path, strays));
      append_line(track, std::move(line), readings);
    });
    if (!track.lines.empty()) drawing.tracks.push_back(std::move(track));
  }
  return drawing;
}

/// A missing stop would change the route, or shift every pair after it.
void require_every_shape(const VectorFile& file) {
  if (!file.shapeless().empty())
    throw InputError(
        fmt::format("{}, feature {}: has no geometry", file.path(), file.shapeless().front()));
}

/// The path of the layer that lists the points of a GPX file's route, if it has one.
std::optional<std::string> gpx_route_points(const std::string& path) {
  const DataSource source = DataSource::find(path);
  if (source.file != path || extension_of(path) != ".gpx") return std::nullopt;
  const Dataset gpx = try_open_dataset(path, GDAL_OF_VECTOR);
  OGRLayer* routes = gpx ? gpx->GetLayerByName("routes") : nullptr;
  const GIntBig count = routes == nullptr ? 0 : routes->GetFeatureCount();
  if (count > 1) {
    throw InputError(fmt::format(
        "{0}: has {1} routes, and stops come from one; keep that one, or give {0}:waypoints", path,
        count));
  }
  return count == 1 ? std::optional(path + ":route_points") : std::nullopt;
}

}  // namespace

std::vector<Stop> PlaceReader::stops(const std::string& path, Notes* notes) const {
  if (const auto crs = table_crs(path, *dem_, crs_); crs != crs_)
    return PlaceReader(dem_, crs).stops(path, notes);
  if (const auto table = read_point_table(path)) return not_empty(stops_in(*table), path, "points");
  if (const auto route = gpx_route_points(path)) {
    if (VectorFile(path, dem_).size() > 1)
      add_note(notes, path + ": its route is used, and its waypoints and tracks are left out");
    return stops(*route, notes);
  }
  const VectorFile file(path, dem_, {.table_crs = crs_});
  require_every_shape(file);
  Drawing drawing = read_drawing(file, *dem_, notes);
  std::vector<Stop> stops = std::exchange(drawing.points, {});
  if (!stops.empty()) {
    note_unused(path, "points are", drawing, notes);
    return stops;
  }
  if (drawing.tracks.size() > 1) {
    throw InputError(fmt::format(
        "{}: has {} lines and no points; keep one line for its vertices, or give it as `pairs` "
        "for a route between the ends of each",
        path, drawing.tracks.size()));
  }
  for (const Track& track : std::exchange(drawing.tracks, {})) {
    for (const Polyline& line : track.lines) {
      for (const GridPoint vertex : line) stops.push_back({vertex});
    }
  }
  note_unused(path, "line is", drawing, notes);
  return not_empty(std::move(stops), path, "points or lines");
}

std::vector<Journey> PlaceReader::journeys(const std::string& path, Notes* notes) const {
  if (const auto crs = table_crs(path, *dem_, crs_); crs != crs_)
    return PlaceReader(dem_, crs).journeys(path, notes);
  if (extension_of(path) == ".scen")
    return not_empty(parse_scenario(read_text_file(path), dem_->size(), path), path, "scenarios");
  if (const auto table = read_pair_table(path))
    return not_empty(journeys_in(*table), path, "pairs");
  const VectorFile file(path, dem_, {.table_crs = crs_});
  Drawing drawing = read_drawing(file, *dem_, notes);
  std::vector<Journey> journeys;
  for (const Track& track : std::exchange(drawing.tracks, {}))
    journeys.push_back({track.name, {{track.lines.front().front()}, {track.lines.back().back()}}});
  if (!journeys.empty()) {
    note_unused(path, "lines are", drawing, notes);
    return journeys;
  }
  require_every_shape(file);
  const std::vector<Stop> points = std::exchange(drawing.points, {});
  if (points.size() % 2 != 0) {
    throw InputError(
        fmt::format("{}: has {} points, which do not pair up as start, goal, start, goal", path,
                    points.size()));
  }
  for (std::size_t i = 0; i < points.size(); i += 2)
    journeys.push_back({{}, {points[i], points[i + 1]}});
  note_unused(path, "points are", drawing, notes);
  return not_empty(std::move(journeys), path, "points or lines");
}

std::vector<Track> PlaceReader::tracks(const std::string& path, Notes* notes) const {
  if (const auto crs = table_crs(path, *dem_, crs_); crs != crs_)
    return PlaceReader(dem_, crs).tracks(path, notes);
  if (const auto table = read_point_table(path))
    return not_empty(tracks_in(*table, path, notes), path, "points");
  Drawing drawing = read_drawing(
      VectorFile(path, dem_, {.table_crs = crs_, .keeps_readings = true}), *dem_, notes);
  std::vector<Track> tracks = std::exchange(drawing.tracks, {});
  const bool has_lines = !tracks.empty();
  const std::vector<Stop> points =
      has_lines ? std::vector<Stop>{} : std::exchange(drawing.points, {});
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& numbers = drawing.track_numbers;
    if (i == 0 || numbers[i].first != numbers[i - 1].first) tracks.emplace_back();
    if (i == 0 || numbers[i] != numbers[i - 1]) tracks.back().lines.emplace_back();
    tracks.back().lines.back().push_back(points[i].point);
    tracks.back().readings.push_back(drawing.readings[i]);
  }
  note_unused(path, has_lines ? "lines are" : "points are", drawing, notes);
  return not_empty(std::move(tracks), path, "lines");
}

}  // namespace switchback
