#include "layers/barriers.h"

namespace switchback {
namespace {

/// The cells of `window`, or near it, in which a trail meets the line.
std::vector<Cell> crossings(const OGRGeometry& line, const Shapes& trails, Window window) {
  const GdalErrors ignored;
  OGREnvelope own;
  line.getEnvelope(&own);
  std::vector<Cell> cells;
  for (const OGRGeometry* trail : trails) {
    OGREnvelope other;
    trail->getEnvelope(&other);
    if (own.Intersects(other) == 0) continue;
    const std::unique_ptr<OGRGeometry> met(line.Intersection(trail));
    if (!met) continue;
    for (const Cell cell : cells_under(*met, window)) cells.push_back(cell);
  }
  return cells;
}

}  // namespace

Mask barrier_cells(const LayerFile& file, Window window, const Metric& metric, double clearance_m,
                   const Trails& trails) {
  const int reach = cells_spanned(metric, clearance_m) + 1;
  const Window wider = window.grown(reach);
  if (file.raster) {
    return clearance_m > 0 ? widen(file.blocked_cells(wider), wider, window, metric, clearance_m)
                           : file.blocked_cells(window);
  }
  const Features features = file.vectors->near(wider);
  Shapes unbroken = parts_of(features, {0, 2});
  Mask bridged(window.cells());
  for (const OGRGeometry* line : parts_of(features, {1})) {
    const std::vector<Cell> bridges = crossings(*line, trails.shapes, wider);
    if (bridges.empty()) {
      unbroken.push_back(line);
      continue;
    }
    // A slanting line is two cells thick, and its clearance thicker, so a bridge takes in the
    // trail's cells that far around the crossing.
    Mask cells = rasterize_around({line}, window, metric, clearance_m);
    for (const Cell bridge : bridges) {
      for_each_cell(window_of(bridge).grown(reach).clipped_to(window), [&](Cell cell) {
        if (cell == bridge || trails.cells[window.index_of(cell)] != 0)
          cells[window.index_of(cell)] = 0;
      });
    }
    for (std::size_t i = 0; i < cells.size(); ++i) bridged[i] |= cells[i];
  }
  Mask cells = rasterize_around(unbroken, window, metric, clearance_m);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] |= bridged[i];
  return cells;
}

}  // namespace switchback
