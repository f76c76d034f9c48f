#pragma once

#include "design/rules.h"
#include "switchback/design/alignment.h"

namespace switchback {

/// A step, as seen from its start heading east.
struct Arc {
  static constexpr int most_samples = 8;

  Arc(double turn, double length_m, const Rules& rules)
      : turn(turn),
        length_m(length_m),
        tightness(rules.tightness(turn / length_m)),
        samples(
            std::clamp(static_cast<int>(length_m / (2 * rules.sample_m) + 0.9), 1, most_samples)) {
    const Element element{.length_m = length_m, .curvature = turn / length_m};
    for (int i = 0; i < samples; ++i) {
      places[i] = element.point_after(length_m * (i + 1) / samples);
      ways[i] = towards(turn * (i + 1) / samples);
    }
  }

  double turn, length_m, tightness;
  int samples;
  std::array<PlanePoint, most_samples> places, ways;
};

inline PlanePoint turned(PlanePoint offset, PlanePoint way) {
  return way * offset.x + left_of(way) * offset.y;
}

/// Straight on, then ever sharper turns to the left, then the same to the right.
inline std::vector<Arc> arcs_for(const Rules& rules) {
  const double sharpest = rules.step_m / rules.radius_m;
  const double widest = std::min(sharpest, 1.4);
  std::vector<Arc> arcs{Arc(0, rules.step_m, rules)};
  for (const double side : {1, -1}) {
    for (const double share : {0.18, 0.48, 1.0})
      arcs.emplace_back(side * share * widest, rules.step_m, rules);
    if (sharpest > 1.2 * widest)
      arcs.emplace_back(side * std::numbers::pi / 2, rules.radius_m * std::numbers::pi / 2, rules);
  }
  return arcs;
}

}  // namespace switchback
