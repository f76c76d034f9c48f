#pragma once

#include <array>

#include "design/ground/site.h"
#include "design/rules.h"
#include "switchback/design/design.h"

namespace switchback {

/// Fills in the ground and the cross-section of a station that has its place, heading and height.
void cut_section(Site& site, const Rules& rules, Station& station);

/// What the earthwork and walls of a section cost for each metre of line.
double earthwork_cost(const Standard& standard, const Station& station);

/// A quick and smooth stand-in for that cost, from the ground's height above the design at five
/// offsets, right to left: a probe beyond the edge, the edge, the centre, and their mirror images.
class SectionEstimate {
 public:
  using Five = std::array<double, 5>;
  struct Priced {
    double cost = 0;
    Five by_depth{};
    /// Roughly the second derivative by the design's height.
    double stiffness = 0;
  };

  explicit SectionEstimate(const Rules& rules);

  [[nodiscard]] const Five& offsets() const { return offsets_; }
  [[nodiscard]] Priced price(const Five& depths) const;

 private:
  void add_formation(const Five& depths, Priced& priced) const;
  void add_slope(const Five& depths, int edge, int probe, bool is_cut, Priced& priced) const;

  const Rules* rules_;
  Five offsets_;
};

/// That estimate with the cost of length, tabulated for ground that is a plane.
class SectionTable {
 public:
  explicit SectionTable(const Rules& rules);

  /// `depth_m` is the ground's height above the design.
  [[nodiscard]] double cost_per_m(double side_slope, double depth_m) const {
    const double place = std::clamp(depth_m * per_depth_ + depths / 2.0, 0.0, depths - 1.001);
    const float* pair = &costs_[row_of(side_slope) * depths + static_cast<int>(place)];
    return pair[0] + (pair[1] - pair[0]) * (place - static_cast<int>(place));
  }
  /// The depth that costs least.
  [[nodiscard]] double best_depth_m(double side_slope) const { return best_[row_of(side_slope)]; }
  /// The greatest depth that a line is likely to have.
  [[nodiscard]] double deepest_m() const { return deepest_m_; }

 private:
  static constexpr int slopes = 80;
  static constexpr int depths = 128;
  static constexpr double rows_per_slope = 50;
  static int row_of(double side_slope) {
    return static_cast<int>(std::min(std::abs(side_slope) * rows_per_slope + 0.5, slopes - 1.0));
  }

  double deepest_m_, per_depth_;
  std::vector<float> costs_;
  std::array<double, slopes> best_{};
};

}  // namespace switchback
