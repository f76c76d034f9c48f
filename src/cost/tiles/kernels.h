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

  int first = 0;
  int end = tile_side;
};

/// Some columns of those rows.
struct Patch {
  static constexpr std::uint32_t all_cols = ~0U;

  Rows rows{};
  std::uint32_t cols = all_cols;  ///< A bit each.
};

/// Writes the move's price from each cell of the patch, as if no cell were blocked. It may price
/// more cells of the same rows.
void price_patch(const TileGround& ground, const KernelMove& move, const CostModel& model,
                 GradeRange allowed, const Patch& patch, float* plane);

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
