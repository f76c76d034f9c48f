#include "gis/vector/table_layer.h"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <filesystem>

#include "gis/text_file.h"
#include "gis/vector/table_tracks.h"
#include "text/strings.h"

namespace switchback {
namespace {

std::unique_ptr<OGRGeometry> shape_in(const Table& table, const Table::Row& row,
                                      std::size_t column) {
  OGRGeometry* parsed = nullptr;
  const char* text = row.cells[column].c_str();
  OGRGeometryFactory::createFromWkt(&text, nullptr, &parsed);
  std::unique_ptr<OGRGeometry> shape(parsed);
  if (!shape || !trimmed(text).empty())
    table.fail(row, fmt::format("{} is not a shape in WKT", excerpt(row.cells[column])));
  return shape;
}

}  // namespace

const ColumnNames x_names{"lon",     "longitude", "lng", "long",  "x",
                          "easting", "point_x",   "col", "column"};
const ColumnNames y_names{"lat", "latitude", "y", "northing", "point_y", "row"};
const ColumnNames name_names{"name", "label", "title", "id"};
const ColumnNames shape_names{"WKT", "geometry", "geom", "the_geom", "wkt_geom"};

// Undoes the apostrophe that keeps a name from running as a formula.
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

std::optional<std::size_t> shape_column(const Table& table) {
  const auto column = table.find_column(shape_names);
  const bool has_points = table.find_column(x_names) && table.find_column(y_names);
  const auto is_shape = [&](const Table::Row& row) { return row.cells[*column].ends_with(')'); };
  return column && has_points && std::ranges::none_of(table.rows(), is_shape) ? std::nullopt
                                                                              : column;
}

std::string table_crs(const std::string& path, const Georeference& dem,
                      const std::string& otherwise) {
  const auto beside = [&](const char* extension) {
    return std::filesystem::path(path).replace_extension(extension);
  };
  std::error_code error;
  const bool has_own = is_table(path) && !dem.is_flat() &&
                       std::filesystem::exists(beside(".prj"), error) &&
                       !std::filesystem::exists(beside(".shp"), error);
  return has_own ? read_text_file(beside(".prj")) : otherwise;
}

Dataset open_table_layer(const std::string& path, const std::shared_ptr<const Georeference>& dem,
                         std::string crs, bool joins_rows, bool has_numbers,
                         std::vector<std::string>& notes) {
  const Table table = Table::read(path, {x_names, y_names}, shape_names);
  crs = table_crs(path, *dem, crs);
  const PointLocator locator(dem, crs);
  const std::optional<std::size_t> shape = shape_column(table);
  const Crs system = !shape || lower_case(crs) == "dem" ? dem->crs()
                     : crs.empty()                      ? nullptr
                                                        : parse_crs(crs, "`crs`");
  Dataset dataset = vectors_in_memory();
  OGRLayer& layer = *dataset->CreateLayer("table", const_cast<OGRSpatialReference*>(system.get()));
  const auto name = table.find_column(name_names);
  std::vector<std::string> fields = table.header();
  fields.emplace_back("name");
  const auto as_number = [&](const std::string& cell) -> std::optional<std::string> {
    std::string pointed = Table::with_decimal_point(cell);
    if (table.could_be_thousands(cell) || !to_number(pointed)) return std::nullopt;
    return pointed;
  };
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto is_number = [&](const Table::Row& row) {
      return row.cells[i].empty() || as_number(row.cells[i]);
    };
    const bool is_numeric = has_numbers && i + 1 < fields.size() &&
                            lower_case(fields[i]) != "name" &&
                            std::ranges::all_of(table.rows(), is_number);
    add_field(layer, fields[i], is_numeric ? OFTReal : OFTString);
  }
  const auto add = [&](const Table::Row& row, const std::string& title,
                       const OGRGeometry& geometry) {
    OGRFeature feature(layer.GetLayerDefn());
    for (std::size_t i = 0; i < row.cells.size(); ++i)
      if (!row.cells[i].empty())
        feature.SetField(static_cast<int>(i),
                         as_number(row.cells[i]).value_or(row.cells[i]).c_str());
    feature.SetField("name", title.c_str());
    feature.SetGeometry(&geometry);
    if (layer.CreateFeature(&feature) != OGRERR_NONE) throw std::bad_alloc();
  };
  const auto on_map = [&](const Table::Row& row, GridPoint point) {
    const MapPoint at = dem->to_map(point);
    if (!std::isfinite(at.x + at.y)) table.fail(row, "the point cannot be placed on the DEM's map");
    return OGRPoint(at.x, at.y);
  };
  if (!shape && joins_rows && holds_tracks(table)) {
    notes.push_back(path + ": its rows are joined into lines, one for each route or track");
    for (const TableTrack& track : tracks_in(table, path, *dem, locator, true, notes)) {
      for (const auto& part : track.parts) {
        OGRLineString line;
        for (const auto& [at, row] : part) {
          const OGRPoint vertex = on_map(*row, at);
          line.addPoint(&vertex);
        }
        const Table::Row& first = *part.front().row;
        part.size() > 1 ? add(first, track.name, line)
                        : add(first, track.name, on_map(first, part.front().at));
      }
    }
    return dataset;
  }
  const auto x = table.find_column(x_names);
  const auto y = table.find_column(y_names);
  for (const Table::Row& row : table.rows()) {
    if (shape) {
      add(row, name_in(row, name), *shape_in(table, row, *shape));
    } else {
      const TypedPoint typed = point_in(table, row, x.value(), y.value());
      add(row, name_in(row, name), on_map(row, locator.find(typed, table.place_of(row))));
    }
  }
  return dataset;
}

}  // namespace switchback
