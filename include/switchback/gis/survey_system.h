#pragma once

#include <memory>
#include <string>

#include "switchback/design/plane.h"
#include "switchback/gis/georeference.h"

namespace switchback {

/// International or US survey.
inline bool is_a_foot(double unit_m) { return std::abs(unit_m - 0.3048) < 1e-5; }

/// True if the DEM's own coordinates are metres or feet there, and true to scale within 0.2%.
bool measures_ground(const Georeference& dem, GridPoint place);

/// The coordinates that a design is drawn and set out in. They are the DEM's own where those are
/// true to scale within 0.2%; else the UTM zone's, or a local projection's near a pole or off
/// Earth.
struct SurveySystem {
  /// Its coordinates are these, in metres.
  Plane plane;
  std::string name;
  std::string epsg_code{};  ///< Or empty.
  double unit_m = 1;

  /// For a design near these places.
  static SurveySystem around(const Georeference& dem, std::span<const GridPoint> places);
};

}  // namespace switchback
