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

/// Fills each byte that has a bit set. Eight columns take no longer to price than one.
inline std::uint32_t in_whole_bytes(std::uint32_t bits) {
  constexpr std::uint32_t low = 0x7F7F7F7F;
  return ((((bits & low) + low) | bits) >> 7U & 0x01010101U) * 0xFFU;
}
/// The same for the blocks that this processor transposes, which may be wider.
std::uint32_t in_whole_blocks(std::uint32_t bits);

/// Writes the move's price from each cell of the patch, as if no cell were blocked. It may price
/// more cells of the same rows.
void price_patch(const TileGround& ground, const KernelMove& move, const CostModel& model,
                 GradeRange allowed, const Patch& patch, float* plane);

/// Multiplies each of `costs` by the formula's pace at its grade, or by infinity where that is not
/// `allowed`. Their number is a multiple of `piece_batch`.
void price_pieces(const CostModel& model, GradeRange allowed, std::span<const float> grades,
                  float* costs);
inline constexpr std::size_t piece_batch = 64;

void forbid_rows(Rows rows, float* plane);
/// Sets infinity wherever the move would touch a blocked cell.
void forbid_blocked(const TileGround& ground, const KernelMove& move, Rows rows, float* plane);

/// The least cost of a metre in any gathered cell, where a friction of 1 costs at least
/// `per_friction`, and the added parts count `per_added` times.
float least_pace_in(const TileGround& ground, double per_friction, double per_added);

/// Of some rows and columns of `from`, in whole blocks.
void transpose_plane(const float* from, float* to, std::uint32_t rows, std::uint32_t cols);
/// Of at least these cells, in arrays laid out as Padded says.
void transpose_padded(const float* from, Window cells, float* to);

}  // namespace switchback
