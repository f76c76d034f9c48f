#include "design/rules.h"

#include <tuple>

#include "switchback/base/error.h"

namespace switchback {
namespace {

constexpr double steepest_ever = 2;
constexpr double farthest_reach_m = 200;

double transition_m(const Standard& standard, double change, double length_m) {
  return std::max(length_m / 4, 100 * standard.vertical_curve_k * change * 1.05);
}

/// Of the grades that the length limits allow, takes the one that climbs best with its landings,
/// and makes it the standard's steepest. A steeper one must gain a tenth to be worth more landings.
std::optional<Breaks> choose_landings(Standard& standard) {
  std::vector<GradeLength> rows = standard.grade_lengths;
  std::ranges::sort(rows, {}, &GradeLength::above);
  const double limit = std::max(standard.max_climb, standard.max_descent);
  if (rows.empty() || limit <= rows[0].above) return std::nullopt;
  std::optional<Breaks> best;
  double steepest = rows[0].above;
  double spacing = infinity;
  for (std::size_t i = 0; i < rows.size() && rows[i].above < limit; ++i) {
    const double grade = i + 1 < rows.size() ? std::min(limit, rows[i + 1].above) : limit;
    spacing = std::min(spacing, rows[i].max_length_m);
    const double length = standard.landing_length_m;
    const Breaks landings{rows[0].above, spacing, length, standard.landing_grade,
                          transition_m(standard, grade, length)};
    if (spacing >= 2 * (length + 2 * landings.transition_m) &&
        landings.mean_grade(grade) > (best ? 1.1 * best->mean_grade(steepest) : steepest))
      std::tie(best, steepest) = std::pair(landings, grade);
  }
  standard.max_climb = std::min(standard.max_climb, steepest);
  standard.max_descent = std::min(standard.max_descent, steepest);
  return best;
}

std::optional<Breaks> reversals_of(const Standard& standard) {
  if (standard.reversal_spacing_m == infinity) return std::nullopt;
  if (standard.reversal_grade >= std::min(standard.max_climb, standard.max_descent))
    throw InputError(
        "the standard's reversals are steeper than the line may be; lower reversal_grade_pct");
  const double change =
      std::max(standard.max_climb, standard.max_descent) + standard.reversal_grade;
  const Breaks reversals{0, standard.reversal_spacing_m, standard.reversal_length_m,
                         -standard.reversal_grade,
                         transition_m(standard, change, standard.reversal_length_m)};
  if (reversals.spacing_m < 2 * (reversals.length_m + 2 * reversals.transition_m) ||
      reversals.mean_grade(std::min(standard.max_climb, standard.max_descent)) <= 0)
    throw InputError("the standard's reversals leave no room to climb; space them more widely");
  return reversals;
}

}  // namespace

double Breaks::mean_grade(double limit) const {
  const double share = (length_m + transition_m) / (spacing_m - length_m - transition_m);
  return std::max(std::min(limit, above), limit - (limit - grade) * share);
}

Rules::Rules(const Standard& given, double cell_m, double scale_error) : standard(given) {
  if (!(given.width_m > 0) || !(given.reach_m >= given.width_m / 2))
    throw InputError("a standard needs a width above 0, and a reach of at least half of it");
  standard.max_climb = std::min(given.max_climb, steepest_ever);
  standard.max_descent = std::min(given.max_descent, steepest_ever);
  landings = choose_landings(standard);
  reversals = reversals_of(standard);
  half_width_m = given.width_m / 2;
  standard.min_radius_m = std::max(given.min_radius_m, 1.2 * half_width_m) * (1 + scale_error);
  station_spacing_m = std::min({1.99, standard.min_radius_m / 5, std::max(cell_m, 0.5)});
  // A chord between two stations is a little shorter than its arc, and so steeper.
  const double shortening =
      scale_error + std::pow(station_spacing_m / standard.min_radius_m, 2) / 24;
  for (double* grade : {&standard.max_climb, &standard.max_descent, &standard.hairpin_grade,
                        &standard.side_slope_share, &standard.side_slope_free_grade})
    *grade *= 1 - shortening - 2e-4;
  for (std::optional<Breaks>* breaks : {&landings, &reversals}) {
    if (!*breaks) continue;
    (*breaks)->above *= 1 - shortening - 2e-4;
    station_spacing_m = std::min(station_spacing_m, (*breaks)->length_m / 6);
  }

  climb = smooth_grade(standard.max_climb);
  descent = smooth_grade(standard.max_descent);
  hairpin_grade = smooth_grade(std::min(standard.hairpin_grade, steepest_ever));
  for (const std::optional<Breaks>& breaks : {landings, reversals})
    swing_m += breaks ? breaks->swing_m(std::max(climb, descent)) : 0;
  radius_m = standard.min_radius_m * 1.006;
  cut_m = std::max(0.98 * given.max_cut_m - swing_m, given.max_cut_m / 4);
  fill_m = std::max(0.98 * given.max_fill_m - swing_m, given.max_fill_m / 4);
  reach_m = std::min(given.reach_m, half_width_m + farthest_reach_m);
  clearance_m = std::hypot(half_width_m, station_spacing_m / 2) * 1.05;
  apart_m = 3 * given.width_m;
  side_base_m = std::max(given.width_m, 2.0);
  hillside_base_m = std::max({side_base_m, 5.0, cell_m / 2});
  const double earthwork = (given.cost_per_m3_cut + given.cost_per_m3_fill) * given.width_m;
  cost_per_m = given.cost_per_m > 0 ? given.cost_per_m : earthwork > 0 ? earthwork / 100 : 1;

  const double turning = std::min(1.5 * radius_m, std::max(0.4 * radius_m, 6 * given.width_m));
  step_m = std::max({turning, 4 * given.width_m, 0.45 * cell_m});
  sample_m = std::min(step_m / 4, std::max(1.5 * cell_m, half_width_m));
}

double Rules::smooth_grade(double limit) const {
  // A gentle stretch may have to make up for a reversal in the steepest.
  const double steepest = std::max(standard.max_climb, standard.max_descent);
  if (reversals) limit = std::max(limit - (steepest - reversals->mean_grade(steepest)), limit / 2);
  if (landings) limit = landings->mean_grade(limit);
  return limit * 0.999;
}

Rules Rules::cautious() const {
  Rules other = *this;
  for (double* grade : {&other.climb, &other.descent, &other.hairpin_grade}) *grade *= 0.97;
  for (double* depth : {&other.cut_m, &other.fill_m}) *depth *= 0.92;
  other.apart_m *= 1.5;
  return other;
}

Rules Rules::reversed() const {
  Rules other = *this;
  std::swap(other.climb, other.descent);
  std::swap(other.standard.max_climb, other.standard.max_descent);
  return other;
}

}  // namespace switchback
