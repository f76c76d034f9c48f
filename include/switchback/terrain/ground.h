#pragma once

#include <array>
#include <memory>

#include "switchback/terrain/terrain.h"

namespace switchback {

/// One thread's view of a terrain. It keeps the tiles it used last, so nearby reads take no lock.
/// Any cell may be asked for; those beyond the raster are holes.
class Ground {
 public:
  explicit Ground(Terrain terrain);

  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] MetricReader& metric() { return metric_; }

  /// Stays valid while only tiles within 4 of it are read.
  [[nodiscard]] const Tile& tile(TileIndex index) {
    if (index != last_index_) move_to(index);
    return *last_tile_;
  }

  /// Starts to bring tile() from memory, if it is near one that was read. It reads no file.
  void expect(TileIndex index);

  /// Metres, or NaN.
  [[nodiscard]] float height(Cell cell) {
    const Tile& held = tile(tile_of(cell));
    return held.heights[row_in_tile(cell) * held.stride + col_in_tile(cell)];
  }
  [[nodiscard]] bool blocked(Cell cell) { return bit(tile(tile_of(cell)).blocked, cell); }
  /// Of the layers, without the factor for being off the trails.
  [[nodiscard]] float friction(Cell cell) {
    const Tile& held = tile(tile_of(cell));
    return held.friction.empty() ? 1 : *held.friction.at(cell);
  }
  [[nodiscard]] Going going(Cell cell) {
    Going sum{friction(cell)};
    const Tile& held = tile(tile_of(cell));
    for (std::size_t i = 0; i < held.added.size(); ++i)
      sum.*Going::parts[i + 1] = held.added[i].empty() ? 0 : *held.added[i].at(cell);
    return sum;
  }
  [[nodiscard]] Obstacle obstacle(Cell cell) {
    const Tile& held = tile(tile_of(cell));
    return held.any_blocked ? held.obstacles[index_in_tile(cell)] : Obstacle::none;
  }

  /// Bilinear between cell centres, over the corners that have a height. NaN if none has.
  [[nodiscard]] double height(GridPoint point);
  /// The steepest rise over run at a cell, by Horn's method.
  [[nodiscard]] double slope(Cell cell);
  /// True if the cell is in a 5 x 5 block of one height.
  [[nodiscard]] bool is_level(Cell cell) const;

 private:
  static bool bit(const Tile::RowBits& rows, Cell cell) {
    return ((rows[row_in_tile(cell)] >> col_in_tile(cell)) & 1U) != 0;
  }
  void move_to(TileIndex index);
  void let_go_of_blocks_far_from(Cell origin);

  struct Slot {
    Cell origin;
    std::shared_ptr<Terrain::TileBlock> block;
  };
  Slot& slot_of(TileIndex index);

  Terrain terrain_;
  MetricReader metric_;
  GridSize size_;
  std::array<Slot, 64> slots_;
  TileIndex last_index_{std::numeric_limits<int>::min(), 0};
  const Tile* last_tile_ = nullptr;
};

}  // namespace switchback
