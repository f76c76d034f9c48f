#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "switchback/terrain/elevation.h"
#include "switchback/terrain/layer.h"

namespace switchback {

/// Which cells the heights themselves block.
struct TerrainRules {
  /// Rise over run. Steeper cells are blocked, as are those with a steeper step to a side, and
  /// steeper pieces of a route.
  double max_slope = 1;
  /// On Earth, a cell in any 5 x 5 block at or below 0 m is sea, and blocked unless this is set.
  bool allow_sea = false;
  /// Blocks level 5 x 5 blocks at any other height too.
  bool avoid_level = false;
  double min_elevation = -infinity;  ///< Metres.
  double max_elevation = infinity;
  /// On a board with water: travel on the water, with the land blocked.
  bool afloat = false;

  friend bool operator==(const TerrainRules&, const TerrainRules&) = default;
};

/// A float for each cell of a tile, or none.
struct TilePlane {
  const float* first = nullptr;
  std::ptrdiff_t stride = 0;  ///< Floats between rows.

  [[nodiscard]] bool empty() const { return first == nullptr; }
  [[nodiscard]] const float* at(Cell cell) const {
    return first + row_in_tile(cell) * stride + col_in_tile(cell);
  }
};

/// Everything about one tile of cells. Cells beyond the raster are holes.
struct Tile {
  using RowBits = std::array<std::uint32_t, tile_side>;

  const float* heights = nullptr;
  std::ptrdiff_t stride = 0;  ///< Floats between rows of `heights`.
  bool any_blocked = false;
  TilePlane friction;  ///< Empty if 1 everywhere.
  /// As in a Cover.
  std::array<TilePlane, 3> added;
  /// On the level, in m/s, if all who cycle here have the same; else 0.
  float cycling_speed = 0;
  std::vector<Obstacle> obstacles;  ///< Empty if nothing is blocked.
  /// The same without the layers'. Empty unless they block a cell.
  std::vector<Obstacle> natural;
  RowBits blocked{};  ///< Bit `col` of word `row`.
  /// The friction and the added parts, unless they lie in a layer's own block.
  std::array<std::vector<float>, 4> own_planes{};
};

/// Heights, rules and layers, turned into tiles when a search first reaches them. Immutable, cheap
/// to copy and safe to share between threads. Read it through a Ground.
class Terrain {
 public:
  /// Throws InputError if a rule is not a usable number.
  explicit Terrain(std::shared_ptr<const Elevation> elevation, const TerrainRules& rules = {});
  /// Heights in metres, row by row, on a plane of square cells. NaN is a hole.
  Terrain(GridSize size, std::vector<float> heights, double cell_metres,
          const TerrainRules& rules = {});

  /// Variations share the heights and layers already read.
  [[nodiscard]] Terrain with_rules(const TerrainRules& rules) const;
  [[nodiscard]] Terrain with_layer(std::shared_ptr<const Layer> layer) const;
  /// The sea and level ground stay where the present heights have them.
  [[nodiscard]] Terrain with_heights(std::shared_ptr<const HeightSource> heights) const;
  [[nodiscard]] Terrain without_layers() const;
  [[nodiscard]] Terrain without_penalties() const;
  /// The network must be of the same DEM. With none, the ground still costs `off_trail`.
  [[nodiscard]] Terrain with_trails(Trails trails) const;
  [[nodiscard]] Terrain off_trail() const { return with_trails({nullptr, trails_.off_trail}); }

  [[nodiscard]] const Elevation& elevation() const;
  [[nodiscard]] const Geography& geography() const { return elevation().geography(); }
  [[nodiscard]] GridSize size() const { return elevation().size(); }
  [[nodiscard]] const TerrainRules& rules() const;
  [[nodiscard]] bool has_layers() const;
  [[nodiscard]] const Trails& trails() const { return trails_; }
  [[nodiscard]] bool has_trails() const { return trails_.network != nullptr; }
  /// On the ground, and on any trail.
  [[nodiscard]] double least_friction() const;
  /// As for a Layer: true if it is for any.
  [[nodiscard]] bool has_penalties() const;
  [[nodiscard]] bool has_speeds() const;
  [[nodiscard]] bool adds_costs() const;
  [[nodiscard]] int class_samples() const;
  [[nodiscard]] std::vector<const TravelClass*> classes_at(GridPoint point) const;
  /// A trail's own going, with what the layers make of it in a cell.
  [[nodiscard]] Going on_trail(Going own, bool has_speed, Cell cell) const;
  /// What the layers close a line with: see Layer::obstacle_on(). It touches `cells`.
  [[nodiscard]] Obstacle obstacle_on(std::span<const GridPoint> line, Passage passage,
                                     std::span<const Cell> cells) const;
  [[nodiscard]] std::vector<Outline> layer_outlines(Window window) const;
  [[nodiscard]] bool outlines_show(Obstacle obstacle) const;
  /// True once a tile has been made in which ground below 0 m is blocked as sea.
  [[nodiscard]] bool has_met_ground_below_sea() const;

  /// One block of a file that has not been read yet. Reads can run in parallel. One that fails
  /// is silent: the error is thrown if the block is ever used.
  struct PendingRead {
    int source = 0;  ///< 0 for the heights, then the layers.
    Cell origin;
    friend bool operator==(const PendingRead&, const PendingRead&) = default;
  };
  /// Appends the reads that a window needs, unless they are listed already.
  void find_pending_reads(Window window, std::vector<PendingRead>& reads) const;
  void read_ahead(const PendingRead& read) const;

 private:
  friend class Ground;
  struct State;
  class TileBlock;

  Terrain(std::shared_ptr<State> state, Trails trails)
      : state_(std::move(state)), trails_(std::move(trails)) {}
  [[nodiscard]] std::shared_ptr<TileBlock> tile_block(Cell origin) const;
  [[nodiscard]] const Tile& tile(TileBlock& block, TileIndex index) const;
  static void expect(TileBlock& block, TileIndex index);

  std::shared_ptr<State> state_;
  Trails trails_{nullptr, 1};
};

}  // namespace switchback
