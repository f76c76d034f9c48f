#pragma once

#include "switchback/route/route.h"

namespace switchback {

/// What a device stores with a position. NaN where it has none.
struct Reading {
  double height_m = std::numeric_limits<double>::quiet_NaN();
  double time_s = std::numeric_limits<double>::quiet_NaN();
};

/// A line from a file: recorded, planned or drawn.
struct Track {
  std::string name;
  std::vector<Polyline> lines;
  /// One for each point of the lines, in order; or none.
  std::vector<Reading> readings{};
};

/// Whether to measure a track as a recording; unset, is_recording() decides.
inline constexpr Names<std::optional<bool>, 3> cleanings{
    {{std::nullopt, "auto"}, {true, "always"}, {false, "never"}}};

/// True if it has times, or the close, unsteady fixes of a receiver. A line that was planned on
/// this terrain has neither.
bool is_recording(const Terrain& terrain, const Track& track);

/// As measure(), of the track with its stray fixes dropped, its rests collapsed and the receiver's
/// wander smoothed away. Where it keeps within 20 m of a trail, it moves onto that.
Route measure_recording(const Terrain& terrain, const Traveller& traveller, const Track& track);

}  // namespace switchback
