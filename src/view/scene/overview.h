#pragma once

#include <map>
#include <mutex>

#include "switchback/render/relief.h"

namespace switchback::view {

/// Heights for distant views. A small DEM is read whole. A large one is sketched from a few
/// places, and read a chunk at a time as it is looked at. Safe to share between threads.
class Overview {
 public:
  /// 64 x 64 samples of `step` cells.
  struct Chunk {
    int step = 0, row = 0, col = 0;

    [[nodiscard]] Window cells() const;
    friend auto operator<=>(const Chunk&, const Chunk&) = default;
  };

  /// The style suits the ground near `focus` too.
  Overview(const Terrain& terrain, const Compass& compass, const Polyline& focus,
           const Control& control);

  /// Where that would take long to read, it gives a sketch and lists the chunks that it lacks.
  [[nodiscard]] HeightGrid heights(Window cells, int step, std::vector<Chunk>& unread,
                                   const Control& control) const;
  void read(const Chunk& chunk, const Control& control) const;
  /// A rough height anywhere: the lowest in a hole.
  [[nodiscard]] double rough_height(GridPoint point) const;
  [[nodiscard]] const ReliefStyle& style() const { return style_; }

 private:
  using Grid = std::shared_ptr<const HeightGrid>;

  void sketch(const Compass& compass, const Polyline& focus, const Control& control);
  [[nodiscard]] Grid find(const Chunk& chunk) const;
  /// The finest that there is under a chunk, and else the sketch.
  [[nodiscard]] Grid stand_in_for(Chunk chunk) const;

  Terrain terrain_;
  /// The step at which the whole DEM has a few million samples. No chunk is coarser.
  int base_step_ = 1;
  /// Of a small DEM, finest first.
  std::vector<HeightGrid> levels_;
  Grid sketch_;
  ReliefStyle style_;
  mutable std::mutex mutex_;
  mutable std::map<Chunk, Grid> chunks_;
};

}  // namespace switchback::view
