#pragma once

#include "switchback/render/relief.h"

namespace switchback::view {

/// The whole DEM in memory at a few million samples and every coarser step, for distant views.
class Overview {
 public:
  Overview(const Terrain& terrain, const Compass& compass, const Control& control);

  /// From memory if the step allows, else from the DEM.
  [[nodiscard]] HeightGrid heights(Window cells, int step, const Control& control) const;
  /// A rough height anywhere: the lowest in a hole.
  [[nodiscard]] double rough_height(GridPoint point) const;
  [[nodiscard]] const ReliefStyle& style() const { return style_; }

 private:
  Terrain terrain_;
  std::vector<HeightGrid> levels_;  ///< Finest first.
  ReliefStyle style_;
};

}  // namespace switchback::view
