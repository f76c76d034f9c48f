#pragma once

#include <optional>
#include <string_view>

namespace switchback {

/// A pair of coordinates as typed, before it is known what they are in.
struct TypedPoint {
  double x = 0;
  double y = 0;
  /// Hemisphere letters showed that x is a longitude and y a latitude.
  bool is_lettered = false;
  /// From 1 to 60 if x and y are in UTM.
  int utm_zone = 0;
  bool is_south = false;
  /// An S after the zone is the southern hemisphere, or else the band from 32 to 40 degrees north.
  bool may_be_north = false;
  /// x and y are a column and a row of the grid.
  bool is_cell = false;
};

/// Reads "-121.76,46.85", "46.85N,121.76W" "46°51'N 121°45'W", UTM as "10T 594500 5189200", MGRS as
/// "10TES9450089200", or "row=7,col=12". Unset if it is no such pair.
std::optional<TypedPoint> parse_point(std::string_view text);

}  // namespace switchback
