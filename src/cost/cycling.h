#pragma once

#include <cmath>

namespace switchback {

/// What holds a cyclist back.
struct Cyclist {
  static constexpr double drag = 0.249;  // kg/m
  static constexpr double weight = 95 * 9.81;
  static constexpr double resistance = 0.012;
};

/// For one speed on the level. The pace over that on the level is the x that solves
/// x = rolling + air / x^2, where rolling is `on_level` + `per_grade` x grade.
struct PowerBalance {
  PowerBalance() = default;
  explicit PowerBalance(double metres_per_second) {
    const double on_air = metres_per_second * metres_per_second * Cyclist::drag;
    const double whole = Cyclist::weight * Cyclist::resistance + on_air;
    per_grade = static_cast<float>(Cyclist::weight / whole);
    on_level = static_cast<float>(1 - on_air / whole);
    root_of_air = static_cast<float>(std::cbrt(on_air / whole));
    per_root_of_air = 1 / root_of_air;
  }

  float per_grade = 0;
  float on_level = 0;
  float root_of_air = 0;  ///< The cube root.
  float per_root_of_air = 0;
};

}  // namespace switchback
