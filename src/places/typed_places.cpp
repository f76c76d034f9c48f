// Points that people type, on the command line or in a table.

#include <fmt/format.h>

#include "gis/vector/table_layer.h"
#include "switchback/places/places.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// from_lon, lon_from, start_x, x1 and the like.
ColumnNames joined(std::initializer_list<std::string> ends, const ColumnNames& axes) {
  ColumnNames names;
  for (const std::string& end : ends) {
    for (const std::string& axis : axes)
      names.insert(names.end(), {fmt::format("{}_{}", end, axis), axis + end});
  }
  return names;
}

}  // namespace

PlaceReader::PlaceReader(std::shared_ptr<const Georeference> dem, const std::string& crs)
    : dem_(std::move(dem)), crs_(crs), locator_(std::make_unique<PointLocator>(dem_, crs)) {}

PlaceReader::~PlaceReader() = default;

GridPoint PlaceReader::point(std::string_view text, std::string_view role) const {
  const auto typed = parse_point(text);
  if (!typed) {
    throw OptionError(fmt::format("{} is {}; give {}", role, excerpt(text),
                                  dem_->is_earth()
                                      ? "longitude,latitude, as in -121.76,46.85 or 46.85N,121.76W"
                                      : "x,y in the DEM's coordinates"));
  }
  return locator_->place(*typed, role);
}

std::vector<Stop> PlaceReader::table_stops(const std::string& path) const {
  const Table table = Table::read(path, {x_names, y_names});
  const std::size_t x = table.column(x_names);
  const std::size_t y = table.column(y_names);
  const auto name = table.find_column(name_names);
  std::vector<Stop> stops;
  for (const Table::Row& row : table.rows()) {
    stops.push_back(
        {locator_->place(point_in(table, row, x, y), table.place_of(row)), name_in(row, name)});
  }
  return stops;
}

std::vector<PlaceReader::Track> PlaceReader::table_tracks(const std::string& path) const {
  const Table table = Table::read(path, {x_names, y_names});
  const std::size_t x = table.column(x_names);
  const std::size_t y = table.column(y_names);
  const auto route = table.find_column({"route", "track"});
  const auto reason = table.find_column({"reason"});
  std::vector<Track> tracks;
  for (const Table::Row& row : table.rows()) {
    if (reason && row.cells[x].empty()) continue;  // A pair that had no route.
    const std::string name = name_in(row, route);
    if (tracks.empty() || tracks.back().name != name) tracks.push_back({name, {{}}});
    tracks.back().lines.back().push_back(
        locator_->place(point_in(table, row, x, y), table.place_of(row)));
  }
  return tracks;
}

std::vector<Journey> PlaceReader::table_journeys(const std::string& path) const {
  const std::initializer_list<std::string> from{"from", "start", "origin", "source", "1"};
  const std::initializer_list<std::string> to{"to",   "goal",   "end", "destination",
                                              "dest", "target", "2"};
  const std::vector<ColumnNames> required{joined(from, x_names), joined(from, y_names),
                                          joined(to, x_names), joined(to, y_names)};
  const Table table = Table::read(path, required);
  std::vector<std::size_t> columns;
  columns.reserve(required.size());
  for (const ColumnNames& names : required) columns.push_back(table.column(names));
  const auto name = table.find_column(name_names);
  const auto from_name = table.find_column(joined(from, {"name", ""}));
  const auto to_name = table.find_column(joined(to, {"name", ""}));
  std::vector<Journey> journeys;
  for (const Table::Row& row : table.rows()) {
    const auto stop = [&](std::size_t first, std::optional<std::size_t> name_column) {
      return Stop{locator_->place(point_in(table, row, columns[first], columns[first + 1]),
                                  table.place_of(row)),
                  name_in(row, name_column)};
    };
    journeys.push_back({name_in(row, name), {stop(0, from_name), stop(2, to_name)}});
  }
  return journeys;
}

}  // namespace switchback
