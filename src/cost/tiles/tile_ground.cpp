#include "cost/tiles/tile_ground.h"

#include <cstring>

#include "cost/tiles/kernels.h"

namespace switchback {
namespace {

/// Fixed sizes let the compiler copy a row in a few instructions, with no call.
template <int cols>
void copy_rows(const float* from, std::ptrdiff_t stride, int rows, float* to) {
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    std::memcpy(to + row * Padded::stride, from + row * stride, cols * sizeof(float));
  }
}

/// `part` is relative to the middle tile, and `source` is the array of the tile that holds it.
void copy_part(const float* source, std::ptrdiff_t stride, Window part, float* padded) {
  const Cell first{part.col, part.row};
  const float* from = source + row_in_tile(first) * stride + col_in_tile(first);
  float* to = padded + Padded::origin + Padded::offset_of(first);
  static constexpr std::array routines{&copy_rows<4>,  &copy_rows<8>,  &copy_rows<12>,
                                       &copy_rows<16>, &copy_rows<20>, &copy_rows<24>,
                                       &copy_rows<28>, &copy_rows<32>};
  routines.at(part.cols / 4 - 1)(from, stride, part.rows, to);
}

void copy_bits(const Tile::RowBits& rows, Window part, TileGround::Bits& padded) {
  const int shift = Padded::halo + (part.col & -tile_side);
  for (int row = part.row; row < part.end_row(); ++row) {
    const std::uint64_t bits = rows[row & (tile_side - 1)];
    padded[Padded::halo + row] |= shift < 0 ? bits >> -shift : bits << shift;
  }
}

/// Swaps the two off-diagonal quarters, then those of each quarter, and so on.
void transpose_bits(TileGround::Bits& rows) {
  static_assert(Padded::stride == 64);
  std::uint64_t low = 0xFFFFFFFF;
  for (unsigned half = 32; half > 0; half /= 2, low ^= low << half) {
    for (unsigned block = 0; block < rows.size(); block += 2 * half) {
      for (unsigned row = block; row < block + half; ++row) {
        const std::uint64_t differing = (rows[row] >> half ^ rows[row + half]) & low;
        rows[row] ^= differing << half;
        rows[row + half] ^= differing;
      }
    }
  }
}

}  // namespace

void TileGround::gather(Ground& ground, TileIndex index, Window cells) {
  gathered = cells;
  if (any_blocked) blocked.fill(0);
  any_blocked = false;
  any_friction = false;
  any_added = {};
  std::array<std::pair<const Tile*, Window>, 9> parts;
  auto* next = parts.begin();
  for_each_tile(cells, [&](TileIndex step) {
    const Tile& tile = ground.tile({index.col + step.col, index.row + step.row});
    const Window part = cells.clipped_to(step.window());
    // All rows are asked for before any is copied, so that they arrive together.
    const TilePlane plane = !ignores_heights || tile.friction.empty()
                                ? TilePlane{tile.heights, tile.stride}
                                : tile.friction;
    const float* first = plane.at({part.col, part.row});
    for (int row = 0; row < part.rows; ++row, first += plane.stride) {
      __builtin_prefetch(first, 0, 2);
      if (part.cols > 4) __builtin_prefetch(first + part.cols - 1, 0, 2);
    }
    *next++ = {&tile, part};
    any_friction |= !tile.friction.empty();
    for (std::size_t i = 0; i < tile.added.size(); ++i)
      any_added.at(i) |= !tile.added.at(i).empty();
  });
  const std::span found(parts.begin(), next);
  cycling_speed = 0;
  for (const auto& [tile, part] : found) {
    if (tile->added[2].empty()) continue;
    if (cycling_speed == 0) cycling_speed = tile->cycling_speed;
    if (tile->cycling_speed > 0 && std::abs(tile->cycling_speed / cycling_speed - 1) < 1e-6F)
      continue;
    cycling_speed = 0;
    break;
  }
  if (cycling_speed > 0) {
    any_added[1] = false;
    cycling = PowerBalance(cycling_speed);
  }
  for (const auto& [tile, part] : found) gather_from(*tile, part);
}

void TileGround::gather_from(const Tile& tile, Window part) {
  if (!ignores_heights) copy_part(tile.heights, tile.stride, part, heights.data());
  // A tile that lacks a plane which another has gives one row of the plane's usual value.
  const auto copy = [&](TilePlane given, float usual, float* padded) {
    std::array<float, tile_side> row;  // NOLINT(*-member-init): filled below if it is used.
    if (given.empty()) row.fill(usual);
    copy_part(given.empty() ? row.data() : given.first, given.stride, part, padded);
  };
  if (any_friction) copy(tile.friction, 1, friction.data());
  for (std::size_t i = 0; i < tile.added.size(); ++i) {
    if (any_added.at(i)) copy(tile.added.at(i), 0, added.at(i).data());
  }
  if (tile.any_blocked) copy_bits(tile.blocked, part, blocked);
  any_blocked |= tile.any_blocked;
}

void TileGround::transpose(const TileGround& from) {
  static_cast<GroundFeatures&>(*this) = static_cast<const GroundFeatures&>(from);
  if (!ignores_heights) transpose_padded(from.heights.data(), gathered, heights.data());
  if (any_friction) transpose_padded(from.friction.data(), gathered, friction.data());
  for (std::size_t i = 0; i < added.size(); ++i) {
    if (any_added.at(i)) transpose_padded(from.added.at(i).data(), gathered, added.at(i).data());
  }
  if (!any_blocked) return;
  blocked = from.blocked;
  transpose_bits(blocked);
}

}  // namespace switchback
