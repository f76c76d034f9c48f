#include "cost/fan.h"

#include <ranges>

namespace switchback {

FanRule::FanRule(const CostModel& real, const CostModel& zigzagging) {
  constexpr int samples = 40;
  const GradeRange allowed = zigzagging.parameters().zigzag_grades;
  const double down = real.best_grade(allowed.lowest);
  const double up = real.best_grade(allowed.highest);
  // The middle line takes the grade that a mix of the other two would overprice most.
  const auto over_chord = [&](int i) {
    const double share = 1.0 * i / samples;
    return zigzagging.pace(std::lerp(down, up, share)) -
           std::lerp(zigzagging.pace(down), zigzagging.pace(up), share);
  };
  const int middle = std::ranges::min(std::views::iota(1, samples), {}, over_chord);
  const std::array grades{down, std::lerp(down, up, 1.0 * middle / samples), up};

  for (int line = 0; line < 4; ++line) {
    const double grade = grades.at(std::min(line, 2));
    grades_[line] = static_cast<float>(grade);
    paces_[line] = static_cast<float>(zigzagging.pace(grade));
  }
  run_per_rise_ = 1 / grades_;
}

Four FanRule::paces(const Going& going) const {
  Four paces = paces_ * static_cast<float>(going.friction);
  if (going.level == 0 && going.cycled == 0) return paces;
  for (int line = 0; line < 4; ++line)
    paces[line] += static_cast<float>(added_pace(going, grades_[line]));
  return paces;
}

}  // namespace switchback
