#pragma once

#include <vector>

#include "switchback/base/control.h"

namespace switchback {

/// From each place to each other, row by row. They are finite, and may differ with direction.
struct TourCosts {
  std::size_t size = 0;
  std::vector<double> costs;

  double& at(std::size_t from, std::size_t to) { return costs[from * size + to]; }
  [[nodiscard]] double at(std::size_t from, std::size_t to) const {
    return costs[from * size + to];
  }
};

/// Every place once, from place 0, to which it returns.
using Tour = std::vector<std::size_t>;

inline constexpr std::size_t most_for_exact_tour = 16;

/// The cheapest, by Held and Karp's recurrence over sets of places.
Tour exact_tour(const TourCosts& costs);
/// A cheap one, by local search from seeded kicks. It needs 8 places or more.
Tour good_tour(const TourCosts& costs, const Control& control = {});

}  // namespace switchback
