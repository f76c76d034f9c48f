#pragma once

#include <cstdint>

#include "switchback/analysis/regions.h"

namespace switchback {

/// Where a journey ends, having started at its first stop.
enum class Finish : std::uint8_t { anywhere, at_start, at_last };

struct StopOrder {
  /// Of the stops, in the order to visit them.
  std::vector<std::size_t> positions;
  /// No other order is cheaper; in free directions, unless a leg is far cheaper than its estimate.
  bool is_exact = false;
};

/// The cheapest order of up to 16 points for the planner, or a close one for more points and for
/// regions. `space` is its graph, or stands in for it. Throws InputError for over 2,000 stops.
StopOrder best_order(const SearchSpace& space, const Planner& planner,
                     const std::vector<StopChoices>& stops, Finish finish,
                     const Control& control = {});

}  // namespace switchback
