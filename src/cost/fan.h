#pragma once

#include <array>

#include "switchback/cost/pricer.h"

namespace switchback {

/// Four floats that are worked on at once.
using Four = float __attribute__((vector_size(16)));

inline Four lesser(Four a, Four b) { return a < b ? a : b; }
inline Four greater(Four a, Four b) { return a > b ? a : b; }
inline bool any(decltype(Four{} < Four{}) holds) {
  return (holds[0] | holds[1] | holds[2] | holds[3]) != 0;
}
inline Four four_of(float value) { return Four{value, value, value, value}; }

/// Three lines that take about the same way under a grade limit. Each holds its own grade for as
/// long as the ground lets it, so together they say what any height costs at that place.
struct Fan {
  static Fan from_point(float height, float cost) { return {four_of(height), four_of(cost)}; }
  [[nodiscard]] float least() const { return std::min({costs[0], costs[1], costs[2]}); }

  /// Takes the lines of `other` that have a gain.
  void merge(const Fan& other, Four gains) {
    heights = gains > 0 ? other.heights : heights;
    costs = gains > 0 ? other.costs : costs;
    const int low = heights[1] < heights[0] ? 1 : 0;
    const int high = heights[1] > heights[2] ? 1 : 2;
    heights = Four{heights[low], heights[1], heights[high], heights[high]};
    costs = Four{costs[low], costs[1], costs[high], costs[high]};
  }

  /// From the lowest line to the highest, which comes twice. Heights are times rise_sign().
  Four heights{};
  Four costs{};
};

/// The grades of a fan's lines: the best for zigzags down, one between, and the best for zigzags
/// up.
class FanRule {
 public:
  /// `zigzagging` is `real` with zigzags, up and down.
  FanRule(const CostModel& real, const CostModel& zigzagging);

  [[nodiscard]] Four grades() const { return grades_; }
  /// The cost of a metre along each line.
  [[nodiscard]] Four paces(const Going& going) const;

  /// The cost of a metre of height along each line.
  [[nodiscard]] Four per_rise(Four paces) const { return paces * run_per_rise_; }

  /// The costs of four places, each so many metres on: between two lines by a mix of their grades,
  /// and beyond them by zigzags.
  [[nodiscard, gnu::always_inline]] Four costs_at(const Fan& fan, Four paces, Four runs,
                                                  Four heights) const {
    const auto above = [&](int line) { return heights - fan.heights[line] - runs * grades_[line]; };
    const auto cost = [&](int line) { return fan.costs[line] + runs * paces[line]; };
    const auto is_low = above(1) < 0;
    const Four outer = is_low ? above(0) : above(2);
    const Four outer_cost = is_low ? cost(0) : cost(2);
    const Four zigzag =
        outer * (is_low ? four_of(per_rise(paces)[0]) : four_of(per_rise(paces)[2]));
    return outer_cost +
           (zigzag >= 0 ? zigzag : (cost(1) - outer_cost) * outer / (outer - above(1)));
  }

  /// Of its lines so many metres on, where the ground has only heights from `low` to `high`.
  [[nodiscard]] Four heights_after(const Fan& fan, float run, float low, float high) const {
    return lesser(greater(fan.heights + run * grades_, four_of(low)), four_of(high));
  }

  /// What each line of `other` saves over that of `held`: the low one for going down, and the high
  /// one for going up.
  [[nodiscard]] Four gains(const Fan& held, const Fan& other, Four paces) const {
    // Height is worth a little less than its zigzags cost, so that a line without them wins a tie.
    Four worth = per_rise(paces) * 0.75F;
    worth[1] = (paces[2] - paces[0]) / (grades_[2] - grades_[0]);
    return held.costs - other.costs + worth * (other.heights - held.heights);
  }

 private:
  Four grades_{};
  Four paces_{};
  Four run_per_rise_{};
};

}  // namespace switchback
