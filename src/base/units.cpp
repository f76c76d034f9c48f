#include "switchback/base/units.h"

#include <fmt/format.h>

#include <cmath>

#include "switchback/base/resources.h"

namespace switchback {
namespace {

constexpr double foot = 0.3048;

bool is_imperial() { return Resources::current().units == Units::imperial; }

}  // namespace

Unit length_unit() { return is_imperial() ? Unit{foot, "ft", "ft"} : Unit{1, "m", "m"}; }
Unit long_length_unit() {
  return is_imperial() ? Unit{5280 * foot, "mi", "mi"} : Unit{1000, "km", "km"};
}
Unit area_unit() { return is_imperial() ? Unit{foot * foot, "ft²", "ft2"} : Unit{1, "m²", "m2"}; }
Unit volume_unit() {
  return is_imperial() ? Unit{std::pow(3 * foot, 3), "yd³", "yd3"} : Unit{1, "m³", "m3"};
}
Unit unit_for_scale(double metres) {
  return metres < long_length_unit().size ? length_unit() : long_length_unit();
}

std::string with_thousands(double value, int decimals) {
  std::string text = fmt::format("{:.{}f}", std::abs(value), decimals);
  for (auto at = std::ssize(text) - (decimals > 0 ? decimals + 1 : 0) - 3;
       at > 0 && std::abs(value) >= 9999.5; at -= 3)
    text.insert(at, ",");
  return value < 0 && text.find_first_of("123456789") != std::string::npos ? "-" + text : text;
}

std::string Unit::format(double metric, int decimals) const {
  return fmt::format("{} {}", with_thousands(metric / size, decimals), symbol);
}

std::string format_distance(double metres) {
  const double small = metres / length_unit().size;
  if (metres >= long_length_unit().size - length_unit().size / 2) {
    const double large = metres / long_length_unit().size;
    return long_length_unit().format(metres, large < 100 ? 2 : 0);
  }
  return length_unit().format(metres,
                              small < 100 && std::abs(small - std::round(small)) >= 0.05 ? 1 : 0);
}

std::string format_height(double metres) {
  return length_unit().format(metres, metres > 0 && metres < 10 * length_unit().size ? 1 : 0);
}

std::string format_station(double metres, int decimals) {
  const int digits = is_imperial() ? 2 : 3;
  const int width = digits + (decimals > 0 ? decimals + 1 : 0);
  std::string text =
      fmt::format("{:0{}.{}f}", std::abs(metres) / length_unit().size, width + 1, decimals);
  return text.insert(text.size() - width, "+");
}

}  // namespace switchback
