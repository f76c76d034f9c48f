#pragma once

#include "cost/fan.h"
#include "switchback/search/space.h"

namespace switchback {

/// A tile's centres, with the next column and row, as fans need them. They are numbered row by row,
/// and a square of four has the number of its first. Rail `2 * n` leads right from centre `n`, and
/// rail `2 * n + 1` down.
struct RailGround {
  static constexpr int side = tile_side + 1;
  static constexpr int centres = side * side;
  static Cell centre_at(int number) { return {number % side, number / side}; }
  static int number_of(Cell centre) { return centre.row * side + centre.col; }

  RailGround(const SearchSpace& space, Direction direction);
  void load(TileIndex tile);

  [[nodiscard]] GridPoint point_of(int centre) const {
    return centre_of(origin + centre_at(centre));
  }
  /// The metres in four offsets.
  [[nodiscard]] Four runs(Four cols, Four rows) const {
    Four squares = cols * (cols * col_col + rows * twice_col_row) + rows * rows * row_row;
    for (int i = 0; i < 4; ++i) squares[i] = std::sqrt(squares[i]);
    return squares;
  }

  Pricer pricer;
  FanRule rule;
  float sign;  ///< rise_sign(), by which the heights are multiplied.

  Cell origin;
  float col_col = 1, twice_col_row = 0, row_row = 1;  ///< As in a Metric.
  float cell_size = 1;
  /// The most that each line of a fan can rise within a square.
  Four reach{};
  /// Of the squares that cost anything; else 0.
  float least_pace = 0;
  bool any_steep = false;
  std::array<float, centres> heights{};
  std::array<bool, centres> blocked{};

  // For each square.
  std::array<Four, centres> paces{};
  /// Elsewhere moves lose little by passing through the centres.
  std::array<bool, centres> steep{};
  /// One of its corners is blocked.
  std::array<bool, centres> cramped{};
};

}  // namespace switchback
