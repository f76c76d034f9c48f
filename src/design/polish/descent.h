#pragma once

#include "design/polish/piece.h"

namespace switchback {

/// Moves some bends of a line to lower its cost, by Gauss-Newton steps that are damped bend by
/// bend.
class Descent {
 public:
  /// Frees the bends from `first` to `last`, but never the line's ends.
  Descent(const PiecePricer& pricer, std::span<Joint> joints, int first, int last);

  /// Of the pieces that those bends shape.
  [[nodiscard]] double cost() const { return cost_; }
  /// Returns the gain that its model promised. A step that gains nothing is taken back.
  double step();
  /// Until so many have gained, or three times as many were tried.
  void take_steps(int count);
  /// Moves the shifts by what the pieces now exceed, and ends the descent.
  void update_shifts(bool may_loosen);

 private:
  double price_into(std::vector<PieceCost>& pieces) const;
  [[nodiscard]] std::vector<double> solve() const;
  /// Damps each bend that would move further than any model holds. False if there is none.
  bool holds_back(const std::vector<double>& moves);
  /// Puts each bend that should not turn on the line between those that do.
  void straighten();
  /// The row of a piece's first number, which may be below 0.
  [[nodiscard]] int first_row(int piece) const { return (piece - 2 - first_) * numbers_per_bend; }

  const PiecePricer* pricer_;
  std::span<Joint> joints_;
  int first_, last_;
  int first_piece_;
  MemoryCharge charge_;
  std::vector<PieceCost> pieces_, tried_;
  double cost_;
};

}  // namespace switchback
