#pragma once

#include "layers/layer_file.h"

namespace switchback {

/// The trails near a window, and the cells of it that they run through.
struct Trails {
  Features features;
  Shapes shapes;
  Mask cells;
};

/// The cells of a window that a barrier file blocks, `clearance_m` around it included. A line is
/// open where a trail crosses it: a bridge or a ford.
Mask barrier_cells(const LayerFile& file, Window window, const Metric& metric, double clearance_m,
                   const Trails& trails);

}  // namespace switchback
