#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "switchback/export/writers.h"

namespace switchback {

/// A named value of a feature. NaN and the empty string stand for null.
struct Property {
  std::string name;
  std::variant<double, int, std::string> value;
};

/// The same names in the same order for every plan of a list.
std::vector<std::vector<Property>> properties_of(std::span<const Plan> plans);
std::vector<Property> properties_of(const RouteFigures& figures, const CostModel& model);

/// x, y and height.
using Position = std::array<double, 3>;
using Path = std::vector<Position>;

/// A position for each of the route's points.
Path positions_of(const Georeference& dem, const Route& route,
                  Coordinates coordinates = Coordinates::user);
/// The same, in parts that break at gaps and at the 180th meridian.
std::vector<Path> paths_of(const Georeference& dem, const Route& route,
                           Coordinates coordinates = Coordinates::user);

/// Written coordinates resolve this share of a cell, so that even the shortest piece keeps its
/// grade.
inline constexpr double written_precision = 1e-6;

std::string to_czml(const Georeference& dem, std::span<const Plan> plans);
std::string to_profile_svg(std::span<const Plan> plans);
std::string to_vertex_csv(const Georeference& dem, std::span<const Plan> plans);
void write_routes_through_gdal(const OutputFile& file, const Georeference& dem,
                               std::span<const Plan> plans);

}  // namespace switchback
