#pragma once

// How the files of one layer combine in its cover.

#include "layers/friction_layer.h"

namespace switchback {

/// Blocks the cells that have no finite value, and gives them `friction` instead.
void take_obstacles(FrictionLayer::Cells& cells, float friction, Cover& cover);
void replace_speeds(FrictionLayer::Cells cells, Cover& cover);
void multiply(FrictionLayer::Cells cells, Cover& cover);
void add(const std::vector<float>& costs, double scale, Cover& cover);

}  // namespace switchback
