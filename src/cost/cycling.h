#pragma once

#include <cmath>

namespace switchback {

/// What holds a cyclist back.
struct Cyclist {
  static constexpr double drag = 0.249;  // kg/m
  static constexpr double weight = 95 * 9.81;
  static constexpr double resistance = 0.012;
};

/// For one speed on the level. The pace over that on the level is `root_of_air` times the x that
/// solves x = `on_level` + `per_grade` x grade + 1 / x^2.
struct PowerBalance {
  PowerBalance() = default;
  explicit PowerBalance(double metres_per_second) {
    const double on_air = metres_per_second * metres_per_second * Cyclist::drag;
    const double whole = Cyclist::weight * Cyclist::resistance + on_air;
    const double root = std::cbrt(on_air / whole);
    per_grade = static_cast<float>(Cyclist::weight / whole / root);
    on_level = static_cast<float>((1 - on_air / whole) / root);
    root_of_air = static_cast<float>(root);
  }

  float per_grade = 0;
  float on_level = 0;
  float root_of_air = 0;  ///< The cube root of the air's share of the drag on the level.
};

}  // namespace switchback
