#include "switchback/cost/least_cost.h"

#include <vector>

#include "switchback/cost/pricer.h"

namespace switchback {
namespace {

struct Sample {
  double grade;
  double pace;
};

/// Dense where people walk, sparse on cliffs, and on each side of every known corner.
std::vector<Sample> sample_paces(const CostModel& model, GradeRange range) {
  std::vector<double> grades{range.lowest, range.highest};
  for (int i = -200; i <= 200; ++i) grades.push_back(i * 0.005);
  for (int i = 1; i < 50; ++i) {
    grades.insert(grades.end(), {std::exp(i * 0.14), -std::exp(i * 0.14)});
  }
  for (const SpeedRow& row : model.parameters().table) grades.push_back(row.grade);
  const std::vector<PaceLine>& lines = model.parameters().lines;
  for (const PaceLine& a : lines) {
    for (const PaceLine& b : lines)
      grades.push_back((b.per_metre - a.per_metre) / (a.per_rise - b.per_rise));
  }
  if (const auto jump = model.jump()) grades.insert(grades.end(), {*jump - 1e-6, *jump});
  std::erase_if(grades, [range](double grade) { return !range.contains(grade); });
  std::ranges::sort(grades);
  grades.erase(std::unique(grades.begin(), grades.end()), grades.end());
  std::vector<Sample> samples;
  samples.reserve(grades.size());
  for (const double grade : grades) samples.push_back({grade, model.pace(grade)});
  return samples;
}

double slope_between(Sample a, Sample b) { return (b.pace - a.pace) / (b.grade - a.grade); }

std::vector<Sample> lower_hull(const std::vector<Sample>& samples) {
  std::vector<Sample> hull;
  for (const Sample sample : samples) {
    while (hull.size() >= 2 && slope_between(hull[hull.size() - 2], hull.back()) >=
                                   slope_between(hull.back(), sample)) {
      hull.pop_back();
    }
    hull.push_back(sample);
  }
  return hull;
}

/// The least of pace(s) - slope x s. Each dip among the samples is searched more finely.
double intercept(const CostModel& model, const std::vector<Sample>& samples, double slope) {
  const auto value = [slope](Sample sample) { return sample.pace - slope * sample.grade; };
  const auto at = [&](double grade) { return value({grade, model.pace(grade)}); };
  double least = infinity;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Sample before = samples[i == 0 ? i : i - 1];
    const Sample after = samples[std::min(i + 1, samples.size() - 1)];
    const double here = value(samples[i]);
    least = std::min(least, here);
    const bool dip = here <= value(before) && here <= value(after) &&
                     value(before) + value(after) - 2 * here > 1e-9 * std::abs(here);
    if (!dip) continue;
    double low = before.grade;
    double high = after.grade;
    for (int step = 0; step < 30; ++step) {
      const double third = (high - low) / 3;
      if (at(low + third) < at(high - third)) {
        high -= third;
      } else {
        low += third;
      }
    }
    least = std::min({least, at(low), at(high)});
  }
  return least;
}

}  // namespace

LeastCost::LeastCost(const Terrain& terrain, const Traveller& traveller) {
  const TerrainRules rules =
      terrain.has_trails() ? TerrainRules{.max_slope = infinity} : terrain.rules();
  const GradeRange range = allowed_grades(traveller, rules).within({-1000, 1000});
  const std::vector<Sample> samples = sample_paces(traveller.model, range);
  const std::vector<Sample> hull = lower_hull(samples);
  if (hull.size() < 2) return;
  const double friction = terrain.least_friction();
  least_pace_ = intercept(traveller.model, samples, 0);
  double least_pace = least_pace_;
  const bool has_speeds = terrain.has_speeds() || terrain.trails().has_speeds;
  if (has_speeds) {
    // Some ground may be walked at the model's own speed, and some is not walked at all.
    least_pace = std::min({least_pace, least_pace * speed_scale(traveller.model), walking_pace});
  }
  per_metre_ = friction * least_pace;
  if (has_speeds) return;  // Not every mode minds a climb.

  constexpr std::array touching_grades{-0.2, -1e-4, 1e-4, 0.07, 0.18};
  for (std::size_t i = 0; i < sloped_.size(); ++i) {
    const auto after = std::ranges::lower_bound(hull.begin() + 1, hull.end() - 1,
                                                touching_grades[i], {}, &Sample::grade);
    const double slope = slope_between(*(after - 1), *after);
    const double level = intercept(traveller.model, samples, slope);
    if (level >= -1e-9 * std::abs(slope))
      sloped_[i] = {friction * std::max(level, 0.0), friction * slope};
  }
}

PaceLine LeastCost::best_line(double distance, double rise) const {
  PaceLine best{per_metre_, 0};
  const auto cost = [&](PaceLine line) { return line.per_metre * distance + line.per_rise * rise; };
  for (const PaceLine line : sloped_) best = cost(line) > cost(best) ? line : best;
  return best;
}

}  // namespace switchback
