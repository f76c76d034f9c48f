#pragma once

// The places in a table, for stops and layers alike.

#include "gis/point_locator.h"
#include "gis/table.h"

namespace switchback {

extern const ColumnNames x_names, y_names, name_names, shape_names;

/// Empty if there is no such column.
std::string name_in(const Table::Row& row, std::optional<std::size_t> column);
TypedPoint point_in(const Table& table, const Table::Row& row, std::size_t x, std::size_t y);

/// The column of WKT, if it has one.
std::optional<std::size_t> shape_column(const Table& table);
/// The system of a .prj file that belongs to the table at `path`, or else `otherwise`.
std::string table_crs(const std::string& path, const Georeference& dem,
                      const std::string& otherwise);

/// A table of x and y, or of WKT, as one layer with a field for each column. Its coordinates are in
/// `crs`, as for a PointLocator, or in the system of a .prj file beside it. With `joins_rows`,
/// points that say which line they belong to become that line, with the fields of its first. With
/// `has_numbers`, a column that holds only numbers is a numeric field.
Dataset open_table_layer(const std::string& path, const std::shared_ptr<const Georeference>& dem,
                         std::string crs, bool joins_rows, bool has_numbers,
                         std::vector<std::string>& notes);

}  // namespace switchback
