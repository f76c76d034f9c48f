#pragma once

#include <optional>

#include "gis/table.h"

namespace switchback {

/// Unset unless the file is a table with columns for a point, or for a start and a goal. One that
/// has only WKT is read as a vector file. Throws InputError for a table with neither.
std::optional<Table> read_point_table(const std::string& path);
std::optional<Table> read_pair_table(const std::string& path);

}  // namespace switchback
