#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>

namespace switchback {

/// What a metre of some ground costs, as a sum of parts that each answer to slope in their own way.
/// The going of mixed ground is the mean of each part.
struct Going {
  /// Times the model's pace.
  double friction = 1;
  /// The same at any grade.
  double level = 0;
  /// Metres that are cycled, and the seconds that they take on the level.
  double cycled = 0;
  double cycled_s = 0;

  static constexpr std::array parts{&Going::friction, &Going::level, &Going::cycled,
                                    &Going::cycled_s};

  friend Going operator*(const Going& a, double k) {
    return {a.friction * k, a.level * k, a.cycled * k, a.cycled_s * k};
  }
  friend Going operator+(const Going& a, const Going& b) {
    return {a.friction + b.friction, a.level + b.level, a.cycled + b.cycled,
            a.cycled_s + b.cycled_s};
  }
  friend bool operator==(const Going&, const Going&) = default;
};

/// Where classes have speeds, a friction of 1 is walking at this pace on the level: Tobler's, in
/// s/m.
inline constexpr double walking_pace = 0.7147477299674149;

/// A class of land cover or of trail.
struct TravelClass {
  std::string label;
  /// Its friction is infinity if it is blocked.
  Going going;

  [[nodiscard]] bool is_blocked() const {
    return going.friction == std::numeric_limits<double>::infinity();
  }
  /// On the level, as a friction.
  [[nodiscard]] double level_friction() const {
    return going.friction + (going.level + going.cycled_s) / walking_pace;
  }
  /// At any grade, as a friction. A cyclist goes at most twice as fast as on the level.
  [[nodiscard]] double least_friction() const {
    return going.friction + (going.level + going.cycled_s / 2) / walking_pace;
  }
};

}  // namespace switchback
