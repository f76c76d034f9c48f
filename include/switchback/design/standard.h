#pragma once

#include <string>
#include <vector>

#include "switchback/terrain/coordinates.h"

namespace switchback {

/// Between two rests, no more than `max_length_m` may be steeper than `above`.
struct GradeLength {
  double above = 0;
  double max_length_m = infinity;
};

/// What a road or trail must keep to, and what its parts cost. Grades are rise over run. Each
/// default means no such limit or cost.
struct Standard {
  std::string name{};

  double width_m = 0;  ///< Of the level formation.
  /// Horizontal over vertical.
  double cut_slope = 0;
  double fill_slope = 0;
  /// A slope that has not met the ground this far from the centre line ends in a wall.
  double reach_m = infinity;
  /// On steeper ground the line keeps out of fill wherever it can. This alone is no hard limit.
  double full_bench_slope = infinity;
  /// Between the design and the ground, on the centre line.
  double max_cut_m = infinity;
  double max_fill_m = infinity;

  double min_radius_m = 0;
  double max_climb = infinity;
  double max_descent = infinity;
  /// The steepest grade on an arc of `hairpin_radius_m` or less.
  double hairpin_grade = infinity;
  double hairpin_radius_m = 0;
  /// A grade steeper than `side_slope_free_grade` is at most this share of the side slope.
  double side_slope_share = infinity;
  double side_slope_free_grade = 0;
  /// The least length of a vertical curve, in metres for each 1% that the grade changes.
  double vertical_curve_k = 0;

  /// The grade keeps its sign for this long at most. A built reversal has this length and grade.
  double reversal_spacing_m = infinity;
  double reversal_length_m = 0;
  double reversal_grade = 0;
  /// A rest is as long as a landing, and no steeper than any `above`. A built one has this grade.
  std::vector<GradeLength> grade_lengths{};
  double landing_length_m = 0;
  double landing_grade = 0;

  double cost_per_m = 0;
  double cost_per_m3_cut = 0;
  double cost_per_m3_fill = 0;
  double cost_per_m2_wall = 0;
  double cost_per_curve = 0;
  double cost_per_turn_deg = 0;
  double cost_per_grade_change_pct = 0;
};

}  // namespace switchback
