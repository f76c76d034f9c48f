#pragma once

#include "switchback/dem/dem.h"

namespace switchback {

/// The same ground from the same corner, in square cells of about `metres` on the ground. A coarser
/// cell has the mean height under it, and a finer one is interpolated. One with a hole in it is a
/// hole. Throws OptionError if that makes too few cells, or too many.
Dem with_cell_size(Dem dem, double metres);

}  // namespace switchback
