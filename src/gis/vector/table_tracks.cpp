#include "gis/vector/table_tracks.h"

#include "gis/vector/table_layer.h"
#include "gis/vector/vector_file.h"
#include "text/strings.h"

namespace switchback {
namespace {

const ColumnNames route_names{"route", "track", "track_fid", "track_id"};

bool is_blank(const std::string& cell) {
  const std::string text = lower_case(cell);
  return text.empty() || text == "nan" || text == "na" || text == "n/a" || text == "null";
}

/// In our own files, the distance starts again with each route and stands still over a gap.
bool is_our_own(const Table& table) {
  return table.find_column({"grade_pct"}) && table.find_column({"stop"}) &&
         table.find_column({"distance_m"});
}

}  // namespace

bool holds_tracks(const Table& table) {
  return table.find_column(route_names) || is_our_own(table);
}

std::vector<TableTrack> tracks_in(const Table& table, const std::string& path,
                                  const Georeference& dem, const PointLocator& locator,
                                  bool may_leave_dem, std::vector<std::string>& notes) {
  const std::size_t x = table.column(x_names);
  const std::size_t y = table.column(y_names);
  const auto route = table.find_column(route_names);
  const auto part = table.find_column({"part", "segment", "track_seg_id", "trkseg"});
  const bool is_ours = is_our_own(table);
  const std::size_t distance = table.find_column({"distance_m"}).value_or(0);
  const auto along = [&](const Table::Row& row) {
    return is_ours ? to_number(Table::with_decimal_point(row.cells[distance])).value_or(0) : 0;
  };
  const auto reason = table.find_column({"reason"});
  std::vector<TableTrack> tracks;
  const Table::Row* last = nullptr;
  int lost = 0;
  bool breaks = false;
  for (const Table::Row& row : table.rows()) {
    breaks = breaks || row.follows_header;
    if (reason && row.cells[x].empty()) {
      notes.push_back(table.place_of(row) + ": a pair that had no route is left out");
      continue;
    }
    const bool has_fix = !is_blank(row.cells[x]) || !is_blank(row.cells[y]);
    const TypedPoint typed = has_fix ? point_in(table, row, x, y) : TypedPoint{};
    if (!has_fix || (typed.x == 0 && typed.y == 0 && dem.is_earth() &&
                     !dem.size().contains(locator.find(typed, path)))) {
      ++lost;
      continue;
    }
    const GridPoint own = dem.to_grid(MapPoint{typed.x, typed.y});
    const GridPoint point = is_ours && !dem.is_earth() && dem.size().contains(own) ? own
                            : may_leave_dem ? locator.find(typed, table.place_of(row))
                                            : locator.place(typed, table.place_of(row));
    if (last == nullptr || name_in(row, route) != name_in(*last, route) ||
        along(row) < along(*last)) {
      tracks.push_back({name_in(row, route), {{}}});
    } else if (breaks || name_in(row, part) != name_in(*last, part) ||
               (is_ours && along(row) == along(*last) &&
                dem.metric_at(point).length(point - tracks.back().parts.back().back().at) >
                    0.005)) {
      tracks.back().parts.emplace_back();
    }
    tracks.back().parts.back().push_back({point, &row});
    last = &row;
    breaks = false;
  }
  if (lost > 0) notes.push_back(describe_lost_fixes(path, lost));
  return tracks;
}

}  // namespace switchback
