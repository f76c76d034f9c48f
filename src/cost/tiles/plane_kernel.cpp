// What a tile's prices need that no cost formula enters. Highway compiles this file once for each
// vector target.

#include "cost/tiles/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cost/tiles/plane_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace switchback::HWY_NAMESPACE {
namespace {

#include "cost/tiles/vectors-inl.h"
//
#include "cost/tiles/transpose-inl.h"

void forbid(const TileGround& ground, const KernelMove& move, Rows rows, float* plane) {
  const hn::RebindToUnsigned<Floats> words;
  const auto lane_bits = hn::Shl(hn::Set(words, 1U), hn::Iota(words, 0));
  for (int row = rows.first; row < rows.end; ++row) {
    const std::uint32_t bits = ground.blocked_starts(*move.move, move.layout, row);
    for (int col = 0; col < tile_side && bits != 0; col += lane_count) {
      float* costs = plane + row * tile_side + col;
      const Lanes blocked =
          hn::RebindMask(floats, hn::TestBit(hn::Set(words, bits >> col), lane_bits));
      hn::Store(hn::IfThenElse(blocked, all(infinity), hn::Load(floats, costs)), floats, costs);
    }
  }
}

void fill_rows(Rows rows, float* plane) {
  for (int row = rows.first; row < rows.end; row += Rows::band) {
#pragma GCC unroll 16
    for (int i = 0; i < Rows::band * tile_side; i += lane_count)
      hn::Store(all(infinity), floats, plane + row * tile_side + i);
  }
}

float find_least_pace(const TileGround& ground, double per_friction, double per_added) {
  constexpr double fastest_cycling = 2;  // Times the speed on the level.
  const Window cells = ground.gathered;
  Vector least = all(infinity);
  for (int row = cells.row; row < cells.end_row(); ++row) {
    for (int next = cells.col; next < cells.end_col(); next += lane_count) {
      const int col = std::min(next, cells.end_col() - lane_count);
      const auto part = [&](bool is_there, const auto& plane, double weight) HWY_ATTR {
        const float* first = &plane[Padded::origin + Padded::offset_of({col, row})];
        return is_there ? hn::Mul(hn::LoadU(floats, first), all(weight)) : hn::Zero(floats);
      };
      const Vector walked =
          ground.any_friction ? part(true, ground.friction, per_friction) : all(per_friction);
      const Vector added =
          hn::Add(part(ground.any_added[0], ground.added[0], per_added),
                  part(ground.any_added[2], ground.added[2], per_added / fastest_cycling));
      least = hn::Min(least, hn::Add(walked, added));
    }
  }
  return hn::GetLane(hn::MinOfLanes(floats, least));
}

std::uint32_t fill_blocks(std::uint32_t bits) {
  const std::uint32_t bytes = in_whole_bytes(bits);
  return lane_count <= 8 ? bytes
                         : bytes | (bytes & 0x00FF00FFU) << 8U | (bytes >> 8U & 0x00FF00FFU);
}

void turn_plane(const float* from, float* to, std::uint32_t rows, std::uint32_t cols) {
  transpose<tile_side>(from, to, rows, cols);
}

void turn_padded(const float* from, Window cells, float* to) {
  const auto lines = [](int first, int count) {
    return ~std::uint64_t{0} >> (Padded::stride - count) << (Padded::halo + first);
  };
  transpose<Padded::stride>(from, to, lines(cells.row, cells.rows), lines(cells.col, cells.cols));
}

}  // namespace
}  // namespace switchback::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace switchback {

HWY_EXPORT(forbid);
HWY_EXPORT(fill_rows);
HWY_EXPORT(find_least_pace);
HWY_EXPORT(fill_blocks);
HWY_EXPORT(turn_plane);
HWY_EXPORT(turn_padded);

void forbid_blocked(const TileGround& ground, const KernelMove& move, Rows rows, float* plane) {
  HWY_DYNAMIC_DISPATCH(forbid)(ground, move, rows, plane);
}

void forbid_rows(Rows rows, float* plane) { HWY_DYNAMIC_DISPATCH(fill_rows)(rows, plane); }

float least_pace_in(const TileGround& ground, double per_friction, double per_added) {
  return HWY_DYNAMIC_DISPATCH(find_least_pace)(ground, per_friction, per_added);
}

std::uint32_t in_whole_blocks(std::uint32_t bits) {
  return HWY_DYNAMIC_DISPATCH(fill_blocks)(bits);
}

void transpose_plane(const float* from, float* to, std::uint32_t rows, std::uint32_t cols) {
  HWY_DYNAMIC_DISPATCH(turn_plane)(from, to, rows, cols);
}

void transpose_padded(const float* from, Window cells, float* to) {
  HWY_DYNAMIC_DISPATCH(turn_padded)(from, cells, to);
}

}  // namespace switchback
#endif
