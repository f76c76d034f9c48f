#pragma once

// Quantities as people read them, in the units of the current Resources.

#include <cstdint>
#include <string>
#include <string_view>

#include "switchback/base/names.h"

namespace switchback {

enum class Units : std::uint8_t { metric, imperial };
inline constexpr Names<Units, 2> unit_systems{
    {{Units::metric, "metric"}, {Units::imperial, "imperial"}}};

struct Unit {
  double size = 1;  ///< In metres, square metres or cubic metres.
  std::string_view symbol;
  std::string_view ascii;  ///< For the name of a column.

  /// "12.5 m", with commas between thousands from 10,000 on.
  [[nodiscard]] std::string format(double metric, int decimals = 0) const;
};

Unit length_unit();       ///< Metres or feet.
Unit long_length_unit();  ///< Kilometres or miles.
Unit area_unit();
Unit volume_unit();  ///< Cubic metres or yards.
/// The one of the first two that suits a scale of this length.
Unit unit_for_scale(double metres);

/// "3.40 km", "12.5 m", "2.11 mi".
std::string format_distance(double metres);
/// "820 m", "2.5 m".
std::string format_height(double metres);
/// As surveyors write it: "1+240.0" in metres, "40+68.2" in feet.
std::string format_station(double metres, int decimals = 0);
std::string with_thousands(double value, int decimals = 0);

}  // namespace switchback
