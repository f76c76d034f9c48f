#pragma once

#include <array>

#include "switchback/cost/model.h"
#include "switchback/terrain/terrain.h"

namespace switchback {

/// A lower bound on the cost of any route, from its ends alone.
///
/// If pace(s) >= a + b s at every allowed grade, with a >= 0, then a route costs at least
/// a x distance + b x rise, whatever way it takes. This keeps a few such lines.
class LeastCost {
 public:
  LeastCost(const Terrain& terrain, const Traveller& traveller);

  /// Both in metres; the rise is signed.
  [[nodiscard]] double operator()(double distance, double rise) const {
    double least = per_metre() * distance;
    for (const PaceLine& line : sloped_) {
      least = std::max(least, line.per_metre * distance + line.per_rise * rise);
    }
    return least;
  }
  /// The line that gives that.
  [[nodiscard]] PaceLine best_line(double distance, double rise) const;
  /// The least pace times the least friction.
  [[nodiscard]] double per_metre() const { return per_metre_; }
  /// The model's own, without friction.
  [[nodiscard]] double least_pace() const { return least_pace_; }

 private:
  double per_metre_ = 0;
  double least_pace_ = 0;
  std::array<PaceLine, 5> sloped_{};
};

}  // namespace switchback
