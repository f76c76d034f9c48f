#pragma once

#include "switchback/trails/network.h"

namespace switchback {

/// By over half a cell.
bool leaves(GridSize size, const Polyline& line);

/// The parts of the ways that lie on the grid, with no vertex repeated and no segment over 16 cells
/// long. A bridge or tunnel that leaves the grid has no known grade, and is dropped.
std::vector<Way> clipped_to(GridSize size, std::vector<Way> ways);

}  // namespace switchback
