#pragma once

// What a flat map and a 3D page both show.

#include "map/frame.h"

namespace switchback {

inline constexpr Color no_ground_color{214, 216, 222};
inline constexpr Color violation_color{220, 0, 160, 120};
inline constexpr Color off_trail_color{150, 48, 184};

struct RampKey {
  std::string title;
  const Ramp* ramp = nullptr;
  std::string low, high;
};

/// The relief, with all that is painted on it.
struct Backdrop {
  Backdrop(const Frame& frame, double density, const Georeference& dem, const Terrain& terrain,
           const MapContent& content, const Control& control);

  /// Opaque.
  Picture picture;
  HeightGrid heights;
  double contour_interval_m = 0;  ///< 0 for none.
  /// What the isolines are lines of.
  HeightGrid costs;
  std::vector<RampKey> ramps;
};

struct Mark {
  GridPoint at;
  std::string name;  ///< May be empty.
  Color color;
};
/// Stops, sites and sources, each place once.
std::vector<Mark> marks_of(const MapContent& content);

/// True if the plans are routes to tell apart, and not the links of a network.
inline bool has_own_routes(const MapContent& content) {
  return content.sites.empty() && content.counts == nullptr;
}
std::string route_name(const MapContent& content, std::size_t index);
std::string title_of(const MapContent& content);

}  // namespace switchback
