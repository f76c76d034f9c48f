#pragma once

#include <cstdint>
#include <vector>

#include "switchback/terrain/geography.h"
#include "switchback/terrain/layer.h"

class OGRGeometry;

namespace switchback {

/// Geometries whose x and y are column and row.
using Shapes = std::vector<const OGRGeometry*>;
/// Non-zero for the chosen cells of a window, row by row.
using Mask = std::vector<std::uint8_t>;

/// Every cell that a shape meets, so that a line leaves no gap, not even at a corner.
Mask rasterize(const Shapes& shapes, Window window);
/// The same cells, with each shape's value, and 0 elsewhere. Later shapes lie over earlier ones.
std::vector<float> rasterize(const Shapes& shapes, const std::vector<double>& values,
                             Window window);

/// The same for only the cells whose centres are inside.
std::vector<float> rasterize_centres(const Shapes& polygons, const std::vector<double>& values,
                                     Window window);

/// The cells that the polygons, taken together, do not cover entirely.
Mask cells_partly_outside(const Shapes& polygons, Window window);

/// The cells that come within `metres` of a shape.
Mask rasterize_around(const Shapes& shapes, Window window, const Metric& metric, double metres);
/// The cells of `window` that come within `metres` of a cell set in `mask`, which covers `wider`.
Mask widen(const Mask& mask, Window wider, Window window, const Metric& metric, double metres);
/// How many cells `metres` can span.
int cells_spanned(const Metric& metric, double metres);

/// One for each of its points, lines and polygons.
std::vector<Outline> lines_of(const OGRGeometry& shape);

/// The cells of a window that a shape meets.
std::vector<Cell> cells_under(const OGRGeometry& shape, Window window);

}  // namespace switchback
