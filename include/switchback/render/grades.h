#pragma once

#include <span>
#include <string>

#include "switchback/render/color.h"
#include "switchback/route/route.h"

namespace switchback {

/// Spreads grade_ramp over the grades that a route has, up or down alike.
class GradeScale {
 public:
  /// The steepest fiftieth of the length takes the last colour, so that one step does not flatten
  /// the rest. On a route that runs at a limit, the scale ends at that limit.
  explicit GradeScale(const Route& route);

  [[nodiscard]] Color operator()(double grade) const { return grade_ramp(std::abs(grade) / top_); }
  /// The nearest of eleven of those colours.
  [[nodiscard]] Color in_steps(double grade) const {
    return grade_ramp(std::round(10 * std::abs(grade) / top_) / 10);
  }
  /// "8%", or "35% or more".
  [[nodiscard]] std::string top_label() const;

 private:
  double top_ = 0;
  bool is_exceeded_ = false;
};

}  // namespace switchback
