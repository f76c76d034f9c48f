#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <optional>

#include "switchback/design/standard.h"

namespace switchback {

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// What a line can break.
enum class Limit : std::uint8_t {
  grade,
  half_rule,
  radius,
  overlap,  ///< Of one curve with the next.
  vertical_curve,
  cut,
  fill,
  barrier,
  other_leg,
  track,
  via,
  straight,  ///< A bend that should only change the grade.
};

template <class Value>
struct ByLimit {
  Value& operator[](Limit limit) { return values[static_cast<std::size_t>(limit)]; }
  const Value& operator[](Limit limit) const { return values[static_cast<std::size_t>(limit)]; }

  std::array<Value, static_cast<std::size_t>(Limit::straight) + 1> values{};
};

/// Short stretches at another grade that interrupt a long one: landings, or grade reversals.
struct Breaks {
  double above = 0;      ///< Only a steeper grade needs them.
  double spacing_m = 0;  ///< The most from one to the next.
  double length_m = 0;
  double grade = 0;         ///< Below 0 against the line's own.
  double transition_m = 0;  ///< The vertical curve at each end.

  /// The steepest mean grade at which the line between them keeps within `limit`.
  [[nodiscard]] double mean_grade(double limit) const;
  /// The most that they move a line of this grade up or down.
  [[nodiscard]] double swing_m(double mean) const {
    return (mean - grade) * (length_m + transition_m) / 2;
  }
};

/// A standard as the search and the polish work to it. They draw a smooth profile, a little inside
/// every limit; landings and reversals are cut into it last.
struct Rules {
  /// `scale_error` is the share by which the plane's lengths may differ from the ground's. Throws
  /// InputError for a standard that contradicts itself.
  Rules(const Standard& given, double cell_m, double scale_error);

  /// For a line that is drawn from its end.
  [[nodiscard]] Rules reversed() const;

  /// With more to spare, for a search whose last sketch could not be polished.
  [[nodiscard]] Rules cautious() const;

  /// The steepest smooth grade for a `limit` of the standard.
  [[nodiscard]] double smooth_grade(double limit) const;
  /// From 0 on an open curve to 1 in a hairpin, without a jump.
  [[nodiscard]] double tightness(double curvature) const {
    return std::clamp(4 * std::abs(curvature) * standard.hairpin_radius_m - 2.9, 0.0, 1.0);
  }
  [[nodiscard]] double steepest(bool is_climb, double tightness) const {
    const double open = is_climb ? climb : descent;
    return open - tightness * std::max(0.0, open - hairpin_grade);
  }
  [[nodiscard]] bool has_half_rule() const { return standard.side_slope_share < infinity; }
  /// By the half rule. A line that climbs a hillside has a little less than its slope across it.
  [[nodiscard]] double steepest_on(double hillside) const {
    const double share = standard.side_slope_share;
    return std::max(standard.side_slope_free_grade,
                    hillside * share / std::sqrt(1 + share * share));
  }

  /// With its limits tightened for the plane's scale, and no steeper than its landings allow.
  Standard standard;
  std::optional<Breaks> landings, reversals;
  // What the smooth line aims at. The hard limits are those of `standard`.
  double climb, descent, hairpin_grade;
  double radius_m, cut_m, fill_m;
  double swing_m = 0;  ///< What breaks may add to the smooth profile.
  double half_width_m, reach_m;
  double clearance_m;  ///< From the centre line to a blocked cell.
  double apart_m;      ///< What the search leaves between two legs.
  /// Side slope is measured from this far on one side to as far on the other.
  double side_base_m;
  double hillside_base_m;  ///< The same for the half rule, whose slope is that of the wider ground.
  double cost_per_m;       ///< Above 0, so that a line never wanders for nothing.

  double step_m;             ///< Of the search.
  double sample_m;           ///< Between the sections that the polish prices.
  double station_spacing_m;  ///< Between those of the result.
};

}  // namespace switchback
