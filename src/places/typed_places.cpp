// Points that people type, on the command line or in a table.

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <mutex>

#include "gis/gdal_support.h"
#include "gis/table.h"
#include "gis/text_file.h"
#include "switchback/places/places.h"
#include "text/strings.h"

namespace switchback {
namespace {

const ColumnNames x_names{"lon",     "longitude", "lng", "long",  "x",
                          "easting", "point_x",   "col", "column"};
const ColumnNames y_names{"lat", "latitude", "y", "northing", "point_y", "row"};
const ColumnNames name_names{"name", "label", "title", "id"};

/// from_lon, lon_from, start_x, x1 and the like.
ColumnNames joined(std::initializer_list<std::string> ends, const ColumnNames& axes) {
  ColumnNames names;
  for (const std::string& end : ends) {
    for (const std::string& axis : axes)
      names.insert(names.end(), {fmt::format("{}_{}", end, axis), axis + end});
  }
  return names;
}

/// Undoes the apostrophe that keeps a name from running as a formula.
std::string name_in(const Table::Row& row, std::optional<std::size_t> column) {
  const std::string name = column ? row.cells[*column] : "";
  return name.starts_with('\'') && name.find_first_of("=+-@") == 1 ? name.substr(1) : name;
}

TypedPoint point_in(const Table& table, const Table::Row& row, std::size_t x, std::size_t y) {
  const auto point = parse_point(Table::with_decimal_point(row.cells[x]) + ";" +
                                 Table::with_decimal_point(row.cells[y]));
  if (!point)
    table.fail(row, fmt::format("{} and {} are not a pair of coordinates", excerpt(row.cells[x]),
                                excerpt(row.cells[y])));
  return *point;
}

}  // namespace

struct PlaceReader::TypedCrs {
  std::mutex mutex;
  Transformation to_dem;  ///< Null for the DEM's own.
};

PlaceReader::PlaceReader(std::shared_ptr<const Georeference> dem, const std::string& crs)
    : dem_(std::move(dem)) {
  if (crs.empty()) return;
  crs_ = std::make_unique<TypedCrs>();
  if (lower_case(crs) == "dem") return;
  const Crs typed = parse_crs(crs, "`crs`");
  if (dem_->is_flat())
    throw OptionError("`crs` needs a DEM with a coordinate system; give `dem_crs` too");
  crs_->to_dem = transformation_between(typed, dem_->crs());
}

PlaceReader::~PlaceReader() = default;

GridPoint PlaceReader::point(std::string_view text, std::string_view role) const {
  const auto typed = parse_point(text);
  if (!typed) {
    throw OptionError(fmt::format("{} is {}; give {}", role, excerpt(text),
                                  dem_->is_earth()
                                      ? "longitude,latitude, as in -121.76,46.85 or 46.85N,121.76W"
                                      : "x,y in the DEM's coordinates"));
  }
  return locate(*typed, role);
}

GridPoint PlaceReader::locate(const TypedPoint& point, std::string_view role) const {
  const auto lock = crs_ ? std::unique_lock(crs_->mutex) : std::unique_lock<std::mutex>();
  const GridPoint nowhere{infinity, infinity};
  const auto in_degrees = [&](double lon, double lat) {
    return dem_->is_earth() && std::abs(lon) <= 360 && std::abs(lat) <= 90
               ? dem_->to_grid(LonLat{lon, lat})
               : nowhere;
  };
  const auto in_map = [&](double x, double y) {
    const GdalErrors ignored;
    return crs_ && crs_->to_dem && crs_->to_dem->Transform(1, &x, &y) == FALSE
               ? nowhere
               : dem_->to_grid(MapPoint{x, y});
  };
  const auto inside = [&](GridPoint place) { return dem_->size().contains(place); };
  const bool typed_crs_is_angular =
      crs_ && crs_->to_dem && crs_->to_dem->GetSourceCS()->IsGeographic() != 0;
  const bool could_be_degrees = std::abs(point.x) <= 180 && std::abs(point.y) <= 90;
  const bool is_degrees = dem_->is_earth() && (crs_ ? point.is_lettered && !typed_crs_is_angular
                                                    : point.is_lettered || could_be_degrees);
  if (point.is_lettered && !dem_->is_earth() && !typed_crs_is_angular &&
      (dem_->is_flat() || dem_->crs()->IsGeographic() == 0)) {
    throw InputError(fmt::format("{} is in degrees, but this DEM takes its own coordinates: {}",
                                 role, dem_->describe_extent()));
  }
  GridPoint place = is_degrees ? in_degrees(point.x, point.y) : in_map(point.x, point.y);
  if (!inside(place) && !crs_) place = in_degrees(point.x, point.y);  // Longitudes up to 360.
  if (inside(place)) return place;

  std::string_view hint;
  if (inside(in_degrees(point.y, point.x))) {
    hint = "; did you swap longitude and latitude?";
  } else if (inside(in_map(point.y, point.x))) {
    hint = "; did you swap x and y?";
  } else if (inside(in_map(point.x, point.y))) {
    hint = "; if these are the DEM's own coordinates, add `crs` dem";
  } else if (crs_ && !is_degrees) {
    hint = "; the point was read in the system of `crs`";
  } else if (dem_->is_earth() && !is_degrees) {
    hint = "; these are not degrees, so name their system with `crs`";
  }
  throw StopError(fmt::format("{}: {:.12g},{:.12g} is outside the DEM, which covers {}{}", role,
                              point.x, point.y, dem_->describe_extent(), hint));
}

std::vector<Stop> PlaceReader::table_stops(const std::string& path) const {
  const Table table(read_text_file(path), path, {x_names, y_names});
  const std::size_t x = table.column(x_names);
  const std::size_t y = table.column(y_names);
  const auto name = table.find_column(name_names);
  std::vector<Stop> stops;
  for (const Table::Row& row : table.rows()) {
    stops.push_back({locate(point_in(table, row, x, y), table.place_of(row)), name_in(row, name)});
  }
  return stops;
}

std::vector<PlaceReader::Track> PlaceReader::table_tracks(const std::string& path) const {
  const Table table(read_text_file(path), path, {x_names, y_names});
  const std::size_t x = table.column(x_names);
  const std::size_t y = table.column(y_names);
  const auto route = table.find_column({"route", "track"});
  const auto reason = table.find_column({"reason"});
  std::vector<Track> tracks;
  for (const Table::Row& row : table.rows()) {
    if (reason && row.cells[x].empty()) continue;  // A pair that had no route.
    const std::string name = name_in(row, route);
    if (tracks.empty() || tracks.back().name != name) tracks.push_back({name, {{}}});
    tracks.back().lines.back().push_back(locate(point_in(table, row, x, y), table.place_of(row)));
  }
  return tracks;
}

std::vector<Journey> PlaceReader::table_journeys(const std::string& path) const {
  const std::initializer_list<std::string> from{"from", "start", "origin", "source", "1"};
  const std::initializer_list<std::string> to{"to",   "goal",   "end", "destination",
                                              "dest", "target", "2"};
  const std::vector<ColumnNames> required{joined(from, x_names), joined(from, y_names),
                                          joined(to, x_names), joined(to, y_names)};
  const Table table(read_text_file(path), path, required);
  std::vector<std::size_t> columns;
  columns.reserve(required.size());
  for (const ColumnNames& names : required) columns.push_back(table.column(names));
  const auto name = table.find_column(name_names);
  const auto from_name = table.find_column(joined(from, {"name", ""}));
  const auto to_name = table.find_column(joined(to, {"name", ""}));
  std::vector<Journey> journeys;
  for (const Table::Row& row : table.rows()) {
    const auto stop = [&](std::size_t first, std::optional<std::size_t> name_column) {
      return Stop{
          locate(point_in(table, row, columns[first], columns[first + 1]), table.place_of(row)),
          name_in(row, name_column)};
    };
    journeys.push_back({name_in(row, name), {stop(0, from_name), stop(2, to_name)}});
  }
  return journeys;
}

}  // namespace switchback
