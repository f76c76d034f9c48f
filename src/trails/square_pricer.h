#pragma once

#include <span>

#include "switchback/cost/pricer.h"

namespace switchback {

/// The centres around a point, from the one above and to the left of it.
inline constexpr std::array<Cell, 4> square_corners{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};

/// The costs of the legs from a point to each of `square_corners`, and then of the ways back.
using SquareCosts = std::array<std::array<float, square_corners.size()>, 2>;

/// Prices the squares of many points at once, with vectors. Use one per thread.
class SquarePricer {
 public:
  /// `pricer` must outlive it.
  explicit SquarePricer(Pricer& pricer);

  /// Takes a point whose square lies within `tile`, and is open. False if it cannot price that.
  bool add(const Tile& tile, GridPoint point);
  /// Of the points taken since the last call, in order. They are valid until the next.
  std::span<const SquareCosts> price();

 private:
  Pricer* pricer_;
  bool is_able_;
  bool has_layers_;
  std::vector<SquareCosts> grades_, costs_;
};

}  // namespace switchback
