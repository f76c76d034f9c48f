// Points that people type, on the command line or in a table.

#include <fmt/format.h>

#include "gis/data_source.h"
#include "gis/vector/table_layer.h"
#include "gis/vector/table_tracks.h"
#include "gis/vector/vector_formats.h"
#include "places/place_tables.h"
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

const std::initializer_list<std::string> from_words{"from", "start", "origin", "source", "1"};
const std::initializer_list<std::string> to_words{"to",   "goal",   "end", "destination",
                                                  "dest", "target", "2"};

std::vector<ColumnNames> pair_columns() {
  return {joined(from_words, x_names), joined(from_words, y_names), joined(to_words, x_names),
          joined(to_words, y_names)};
}

std::optional<Table> read_table(const std::string& path, const std::vector<ColumnNames>& columns) {
  const auto [file, sheet, where] = DataSource::find(path);
  if (!is_table(file)) return std::nullopt;
  if (!where.empty() && columns.size() > 2)
    throw InputError(
        fmt::format("{}: `where` filters features, and a table of pairs has none", path));
  if (!where.empty()) return std::nullopt;
  Table table = Table::read(sheet.empty() ? file : file + ":" + sheet, columns, shape_names);
  const auto is_found = [&](const ColumnNames& names) {
    return table.find_column(names).has_value();
  };
  const bool has_shapes = columns.size() == 2 && shape_column(table);
  return std::ranges::all_of(columns, is_found) && !has_shapes ? std::optional(std::move(table))
                                                               : std::nullopt;
}

}  // namespace

std::optional<Table> read_point_table(const std::string& path) {
  return read_table(path, {x_names, y_names});
}
std::optional<Table> read_pair_table(const std::string& path) {
  return read_table(path, pair_columns());
}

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

std::vector<Stop> PlaceReader::stops_in(const Table& table) const {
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

std::vector<Track> PlaceReader::tracks_in(const Table& table, const std::string& path,
                                          Notes* notes) const {
  const auto height = table.find_column(
      {"ele", "elevation", "elevation_m", "height", "height_m", "altitude", "alt", "z"});
  const auto time = table.find_column({"time", "timestamp", "datetime", "time_utc"});
  const auto number_in = [](const Table::Row& row, std::optional<std::size_t> column) {
    return (column ? to_number(Table::with_decimal_point(row.cells[*column])) : std::nullopt)
        .value_or(Reading{}.height_m);
  };
  Notes unheard;
  std::vector<Track> tracks;
  for (const TableTrack& read : switchback::tracks_in(table, path, *dem_, *locator_, false,
                                                      notes != nullptr ? *notes : unheard)) {
    Track& track = tracks.emplace_back(Track{read.name, {}});
    for (const auto& part : read.parts) {
      Polyline& line = track.lines.emplace_back();
      for (const auto& [at, row] : part) {
        line.push_back(at);
        track.readings.push_back(
            {number_in(*row, height),
             time ? seconds_in(Table::with_decimal_point(row->cells[*time])) : Reading{}.time_s});
      }
    }
  }
  return tracks;
}

std::vector<Journey> PlaceReader::journeys_in(const Table& table) const {
  const std::vector<ColumnNames> required = pair_columns();
  std::vector<std::size_t> columns;
  columns.reserve(required.size());
  for (const ColumnNames& names : required) columns.push_back(table.column(names));
  const auto name = table.find_column(name_names);
  const auto from_name = table.find_column(joined(from_words, {"name", ""}));
  const auto to_name = table.find_column(joined(to_words, {"name", ""}));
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
