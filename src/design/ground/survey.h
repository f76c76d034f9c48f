#pragma once

// What an alignment is on the ground, and where it breaks its standard.

#include <span>

#include "design/ground/section.h"
#include "design/track.h"

namespace switchback {

/// With its cross-section, but no running totals.
Station station_at(Site& site, const Rules& rules, const Alignment& alignment, double station_m);

/// Evenly spaced, no more than `spacing_m` apart, with their running totals.
std::vector<Station> survey(Site& site, const Rules& rules, const Alignment& alignment,
                            double spacing_m);

/// A station, and the nearest of a part of the line that has doubled back.
struct Neighbours {
  const Station* station;
  const Station* other;
  /// Between their slopes; below 0 where those overlap.
  double gap_m;
};
/// Those whose gap is under `within_m`.
std::vector<Neighbours> find_neighbours(std::span<const Station> stations, double within_m);

struct Breach {
  Limit limit;
  double station_m;
  /// In metres, or rise over run.
  double excess;
};
/// `drawn` may be null.
std::vector<Breach> find_breaches(Site& site, const Rules& rules, const Alignment& alignment,
                                  std::span<const Station> stations, DrawnLine* drawn);

}  // namespace switchback
