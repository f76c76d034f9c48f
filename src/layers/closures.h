#pragma once

// What a barrier does to a line, more exactly than the DEM's cells can say.

#include "base/block_cache.h"
#include "layers/layer_file.h"
#include "switchback/trails/network.h"
#include "terrain/segments.h"

namespace switchback {

/// Safe to share between threads.
class Closure {
 public:
  virtual ~Closure() = default;
  /// The segment is at most two cells long.
  [[nodiscard]] virtual Obstacle on(const Segment& segment, Passage passage) const = 0;
};

/// An area closes a trail, but no bridge or tunnel. A line closes neither: they cross it. A point
/// closes its cell to all but tunnels.
class ShapeClosure final : public Closure {
 public:
  /// With `outside_area`, what the shapes leave is closed.
  using ReadShapes = std::function<std::vector<Outline>(Window)>;
  ShapeClosure(ReadShapes read, Obstacle obstacle, double clearance_m,
               std::shared_ptr<const Georeference> dem, std::shared_ptr<const TrailNetwork> trails)
      : read_(std::move(read)),
        obstacle_(obstacle),
        clearance_m_(clearance_m),
        dem_(std::move(dem)),
        trails_(std::move(trails)) {}

  [[nodiscard]] Obstacle on(const Segment& segment, Passage passage) const override;

 private:
  struct Block;

  [[nodiscard]] std::shared_ptr<const Block> read_block(TileIndex tile) const;

  ReadShapes read_;
  Obstacle obstacle_;
  double clearance_m_;
  std::shared_ptr<const Georeference> dem_;
  std::shared_ptr<const TrailNetwork> trails_;
  mutable BlockCache<TileIndex, const Block, GridHash> blocks_;
};

/// A raster closes what touches its own cells, but for bridges and tunnels.
class RasterClosure final : public Closure {
 public:
  /// The layer lies on a grid that has `fineness` cells along each of the DEM's.
  RasterClosure(std::shared_ptr<const Layer> layer, int fineness, GridSize dem)
      : layer_(std::move(layer)),
        fineness_(fineness),
        whole_{0, 0, dem.cols * fineness, dem.rows * fineness} {}

  [[nodiscard]] Obstacle on(const Segment& segment, Passage passage) const override;

 private:
  struct Block {
    std::vector<Obstacle> obstacles;
    MemoryCharge charge;
  };

  std::shared_ptr<const Layer> layer_;
  int fineness_;
  Window whole_;
  mutable BlockCache<Cell, const Block, GridHash> blocks_;
};

}  // namespace switchback
