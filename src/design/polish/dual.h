#pragma once

#include <array>
#include <cmath>

namespace switchback {

/// A piece of line depends on five bends, and a bend has four numbers.
inline constexpr int numbers_per_bend = 4;
inline constexpr int piece_numbers = 5 * numbers_per_bend;

/// A value, with its derivatives by each of a piece's numbers.
struct Dual {
  using Slopes = std::array<float, piece_numbers>;

  double value = 0;
  alignas(16) Slopes slopes{};

  /// Adds to the derivatives alone.
  Dual& lean(double share, const Dual& other) {
    const auto k = static_cast<float>(share);
    for (int i = 0; i < piece_numbers; ++i) slopes[i] += k * other.slopes[i];
    return *this;
  }
  /// A function of this, given its value and derivative here.
  [[nodiscard]] Dual mapped(double result, double derivative) const {
    return Dual{result}.lean(derivative, *this);
  }

  friend Dual operator+(const Dual& a, const Dual& b) {
    return Dual{a.value + b.value, a.slopes}.lean(1, b);
  }
  friend Dual operator-(const Dual& a, const Dual& b) {
    return Dual{a.value - b.value, a.slopes}.lean(-1, b);
  }
  friend Dual operator+(const Dual& a, double k) { return {a.value + k, a.slopes}; }
  friend Dual operator-(const Dual& a, double k) { return {a.value - k, a.slopes}; }
  friend Dual operator*(const Dual& a, double k) { return a.mapped(a.value * k, k); }
  friend Dual operator*(const Dual& a, const Dual& b) { return (a * b.value).lean(a.value, b); }
  friend Dual operator/(const Dual& a, const Dual& b) {
    return (a * (1 / b.value)).lean(-a.value / (b.value * b.value), b);
  }
  friend Dual abs(const Dual& a) { return a * std::copysign(1.0, a.value); }
  friend Dual larger(const Dual& a, const Dual& b) { return a.value < b.value ? b : a; }
};

}  // namespace switchback
