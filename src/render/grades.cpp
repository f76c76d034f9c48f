#include "switchback/render/grades.h"

#include <fmt/format.h>

namespace switchback {

GradeScale::GradeScale(const Route& route) {
  constexpr double margin = 6e-4;  // What rounding to a tenth of a percent may take off.
  std::vector<std::pair<double, double>> pieces;  // Grade and length.
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    pieces.emplace_back(std::abs(route.points[i].grade),
                        route.points[i].distance_m - route.points[i - 1].distance_m);
  }
  std::ranges::sort(pieces, std::greater());
  double passed_m = 0;
  for (const auto& [grade, length_m] : pieces) {
    top_ = grade;
    passed_m += length_m;
    if (passed_m > route.total.length_m / 50) break;
  }
  const double steepest = pieces.empty() ? 0 : pieces.front().first;
  is_exceeded_ = steepest > top_ + margin;
  const double step = !is_exceeded_ ? 0.001 : top_ > 0.2 ? 0.05 : 0.01;
  top_ =
      std::max(0.01, is_exceeded_ ? std::ceil(top_ / step) * step : std::round(top_ / step) * step);
  is_exceeded_ = steepest > top_ + margin;
}

std::string GradeScale::top_label() const {
  return fmt::format("{:.3g}%{}", top_ * 100, is_exceeded_ ? " or more" : "");
}

}  // namespace switchback
