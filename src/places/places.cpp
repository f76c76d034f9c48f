// Stops, journeys and tracks from files.

#include "switchback/places/places.h"

#include <fmt/format.h>

#include "dem/board.h"
#include "gis/table.h"
#include "gis/text_file.h"
#include "gis/vector/rasterize.h"
#include "gis/vector/vector_file.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// The points and the lines of a vector file.
struct Drawing {
  std::vector<Stop> points;
  std::vector<PlaceReader::Track> tracks;
};

/// Where a line was split at the 180th meridian, the split is no vertex of its own.
void append_line(std::vector<Polyline>& lines, Polyline line) {
  if (lines.empty() || lines.back().size() < 2 || line.size() < 2 ||
      grid_length(lines.back().back() - line.front()) > 1e-4) {
    lines.push_back(std::move(line));
    return;
  }
  Polyline& joined = lines.back();
  const GridPoint before = joined[joined.size() - 2];
  const double detour = grid_length(line[0] - before) + grid_length(line[1] - line[0]) -
                        grid_length(line[1] - before);
  if (detour < 1e-7) joined.pop_back();
  joined.insert(joined.end(), line.begin() + 1, line.end());
}

Drawing read_drawing(const std::string& path, const std::shared_ptr<const Georeference>& dem) {
  Drawing drawing;
  int number = 0;
  for (const auto& feature : VectorFile(path, dem).read_all()) {
    ++number;
    const auto inside = [&](const OGRPoint& vertex) {
      const GridPoint point{vertex.getX(), vertex.getY()};
      if (dem->size().contains(point)) return point;
      throw StopError(fmt::format("{}, feature {}: {} is outside the DEM, which covers {}", path,
                                  number, dem->describe(point), dem->describe_extent()));
    };
    PlaceReader::Track track{feature->name, {}};
    for_each_part(*feature->geometry, [&](const OGRGeometry& part) {
      if (part.getDimension() == 0)
        drawing.points.push_back({inside(*part.toPoint()), feature->name});
      if (part.getDimension() != 1) return;
      Polyline line;
      for (const OGRPoint& vertex : *part.toLineString()) line.push_back(inside(vertex));
      append_line(track.lines, std::move(line));
    });
    if (!track.lines.empty()) drawing.tracks.push_back(std::move(track));
  }
  return drawing;
}

template <class Item>
std::vector<Item> not_empty(std::vector<Item> items, const std::string& path,
                            std::string_view what) {
  if (items.empty()) throw InputError(fmt::format("{}: holds no {}", path, what));
  return items;
}

}  // namespace

std::vector<Stop> PlaceReader::stops(const std::string& path) const {
  if (is_table(path)) return not_empty(table_stops(path), path, "points");
  Drawing drawing = read_drawing(path, dem_);
  if (!drawing.points.empty()) return drawing.points;
  for (const Track& track : drawing.tracks) {
    for (const Polyline& line : track.lines) {
      for (const GridPoint vertex : line) drawing.points.push_back({vertex});
    }
  }
  return not_empty(std::move(drawing.points), path, "points or lines");
}

std::vector<Journey> PlaceReader::journeys(const std::string& path) const {
  if (extension_of(path) == ".scen")
    return not_empty(parse_scenario(read_text_file(path), dem_->size(), path), path, "scenarios");
  if (is_table(path)) return not_empty(table_journeys(path), path, "pairs");
  const Drawing drawing = read_drawing(path, dem_);
  std::vector<Journey> journeys;
  for (const Track& track : drawing.tracks) {
    journeys.push_back({track.name, {{track.lines.front().front()}, {track.lines.back().back()}}});
  }
  if (!journeys.empty()) return journeys;
  if (drawing.points.size() % 2 != 0) {
    throw InputError(
        fmt::format("{}: has {} points, which do not pair up as start, goal, start, goal", path,
                    drawing.points.size()));
  }
  for (std::size_t i = 0; i < drawing.points.size(); i += 2)
    journeys.push_back({{}, {drawing.points[i], drawing.points[i + 1]}});
  return not_empty(std::move(journeys), path, "points or lines");
}

std::vector<PlaceReader::Track> PlaceReader::tracks(const std::string& path) const {
  if (is_table(path)) return not_empty(table_tracks(path), path, "points");
  Drawing drawing = read_drawing(path, dem_);
  if (drawing.tracks.empty() && !drawing.points.empty()) {
    Polyline line;
    for (const Stop& stop : drawing.points) line.push_back(stop.point);
    drawing.tracks.push_back({{}, {line}});
  }
  return not_empty(std::move(drawing.tracks), path, "lines");
}

std::vector<Source> PlaceReader::sources(const std::string& path) const {
  std::vector<Source> sources;
  if (is_table(path)) {
    for (const Stop& stop : stops(path)) sources.push_back({stop.name, {cell_at(stop.point)}});
    return sources;
  }
  const Window whole = dem_->size().window();
  for (const auto& feature : VectorFile(path, dem_).near(whole)) {
    Source source{feature->name, cells_under(*feature->geometry, whole)};
    source.is_point = feature->geometry->getDimension() == 0 && source.cells.size() == 1;
    if (!source.cells.empty()) sources.push_back(std::move(source));
  }
  return not_empty(std::move(sources), path, "features inside the DEM");
}

}  // namespace switchback
