#pragma once

#include "gis/point_locator.h"
#include "gis/table.h"

namespace switchback {

/// Rows of a table that make one line, or several parts of one.
struct TableTrack {
  struct Fix {
    GridPoint at;
    const Table::Row* row;
  };
  std::string name;
  std::vector<std::vector<Fix>> parts;
};

/// True if a table of points says which line each belongs to.
bool holds_tracks(const Table& table);

/// Unless `may_leave_dem`, throws StopError for a point off the DEM.
std::vector<TableTrack> tracks_in(const Table& table, const std::string& path,
                                  const Georeference& dem, const PointLocator& locator,
                                  bool may_leave_dem, std::vector<std::string>& notes);

}  // namespace switchback
