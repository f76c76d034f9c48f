#pragma once

// A piece is one bend's curve and the tangent after it.

#include <span>

#include "design/ground/section.h"
#include "design/polish/dual.h"
#include "design/polish/joint.h"
#include "design/track.h"

namespace switchback {

/// With penalties, as a quadratic in the numbers of the bends from two before it to two after.
struct PieceCost {
  double value = 0;
  Dual::Slopes gradient{};
  std::array<Dual::Slopes, piece_numbers> hessian{};
  /// The most by which it passes each limit; below 0 if it keeps to it.
  ByLimit<double> excess;
};

class PiecePricer {
 public:
  /// `rate` is a typical cost of a metre, which scales the penalties. `drawn` may be null.
  PiecePricer(Site& site, const Rules& rules, DrawnLine* drawn, double rate);

  [[nodiscard]] const Rules& rules() const { return *rules_; }
  [[nodiscard]] double rate() const { return rate_; }
  [[nodiscard]] double damping_unit() const { return rate_ / rules_->step_m; }
  /// Multiplies every penalty, and keeps the force of each shift.
  void stiffen(double factor, std::span<Joint> joints);

  /// Sets how a piece is sampled, from its present size.
  void prepare(std::span<Joint> joints, int index) const;
  void price(std::span<const Joint> joints, int index, PieceCost& cost) const;

 private:
  class Pricing;

  Site* site_;
  const Rules* rules_;
  DrawnLine* drawn_;
  SectionEstimate sections_;
  double rate_;
  ByLimit<double> weights_;
};

}  // namespace switchback
