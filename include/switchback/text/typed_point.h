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
};

/// Reads "-121.76,46.85", "46.85N,121.76W" or "46°51'N 121°45'W". Unset if it is no such pair.
std::optional<TypedPoint> parse_point(std::string_view text);

}  // namespace switchback
