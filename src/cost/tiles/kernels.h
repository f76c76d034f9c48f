#pragma once

#include <span>

#include "cost/tiles/kernel_move.h"

// The vector routines under TileCosts. A plane holds a float for each cell of a tile, row by row.

namespace switchback {

/// Some rows of a tile, in whole bands.
struct Rows {
  /// Rows next to each other mostly need the same moves, and take little longer than one.
  static constexpr int band = 4;
  static Rows band_of(int row) { return {row & -band, (row & -band) + band}; }

  [[nodiscard]] std::uint32_t bits() const {
    return static_cast<std::uint32_t>((std::uint64_t{1} << end) - (std::uint64_t{1} << first));
  }

  int first = 0;
  int end = tile_side;
};

/// Writes the move's price from each cell of these rows, as if no cell were blocked.
void price_rows(const TileGround& ground, const KernelMove& move, const CostModel& model,
                GradeRange grades, Rows rows, float* plane);

/// Multiplies each of `costs` by the formula's pace at its grade, or by infinity where that is not
/// `allowed`. Their number is a multiple of `piece_batch`.
void price_pieces(const CostModel& model, GradeRange allowed, std::span<const float> grades,
                  float* costs);
inline constexpr std::size_t piece_batch = 64;

/// Sets infinity wherever the move would touch a blocked cell.
void forbid_blocked(const TileGround& ground, const KernelMove& move, Rows rows, float* plane);

/// The least cost of a metre in any gathered cell, where a friction of 1 costs at least
/// `per_friction`, and the added parts count `per_added` times.
float least_pace_in(const TileGround& ground, int reach, double per_friction, double per_added);

void transpose_plane(const float* from, float* to);
/// Of the tile and `margin` cells round it, in arrays laid out as Padded says.
void transpose_padded(const float* from, int margin, float* to);

}  // namespace switchback
