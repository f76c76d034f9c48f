// The stake-out table and the list of curves.

#include <fmt/format.h>

#include "export/design/parts.h"
#include "export/escaping.h"

namespace switchback {
namespace {

std::string header_of(const std::vector<Property>& row) {
  std::string text;
  for (const Property& property : row)
    text += property.name + (&property == &row.back() ? "\n" : ",");
  return text;
}

std::string line_of(const std::vector<Property>& row) {
  std::string text;
  for (const Property& property : row) {
    const auto* words = std::get_if<std::string>(&property.value);
    text += words != nullptr ? csv_text(*words)
                             : std::visit([](const auto& number) { return fmt::to_string(number); },
                                          property.value);
    text += &property == &row.back() ? "\n" : ",";
  }
  return text;
}

std::vector<Property> coordinates_of(const DesignSet& set, const std::string& prefix,
                                     PlanePoint at) {
  const auto in_units = [&](double metres) {
    return std::round(metres / set.system.unit_m * 1000) / 1000 + 0.0;
  };
  return {{prefix + "easting", in_units(at.x)}, {prefix + "northing", in_units(at.y)}};
}

std::vector<Property> curve_row(const DesignSet& set, const Design& design, const Element& arc,
                                int number) {
  std::vector<Property> row = curve_properties(design, arc, number);
  for (const auto& [prefix, at] :
       {std::pair("start_", arc.start), {"centre_", arc.centre()}, {"end_", arc.end()}})
    std::ranges::move(coordinates_of(set, prefix, at), std::back_inserter(row));
  return row;
}

}  // namespace

std::string to_stakes_csv(const DesignSet& set) {
  std::string text;
  for (const Design& design : set.designs) {
    for (const Station& stake : design.stakes) {
      std::vector<Property> place = coordinates_of(set, "", stake.at);
      if (set.dem.is_earth()) {
        const Position degrees =
            written(set, {{stake.at.x, stake.at.y}}, Coordinates::user).front();
        place.push_back({"lon", std::round(degrees[0] * 1e8) / 1e8});
        place.push_back({"lat", std::round(degrees[1] * 1e8) / 1e8});
      }
      std::vector<Property> row = stake_properties(design, stake);
      row.insert(row.begin() + 2, place.begin(), place.end());
      text += (text.empty() ? header_of(row) : "") + line_of(row);
    }
  }
  return text;
}

std::string to_curves_csv(const DesignSet& set) {
  std::string text = header_of(curve_row(set, set.designs.front(), {.curvature = 1}, 0));
  for (const Design& design : set.designs) {
    int number = 0;
    for (const Element& element : design.alignment.elements) {
      if (element.is_arc()) text += line_of(curve_row(set, design, element, ++number));
    }
  }
  return text;
}

}  // namespace switchback
