// Which class lies at a point, for the breakdown of a route.

#include <ogr_geometry.h>

#include "layers/friction_layer.h"
#include "terrain/segments.h"

namespace switchback {

const TravelClass* FrictionLayer::class_at(GridPoint point) const {
  constexpr GridSize block_shape{64, 64};
  if (!classes_.table()) return nullptr;
  const Cell cell = cell_at(on_finer_grid(point, fineness_));
  const Window window = block_around(cell, block_shape);
  const auto block = class_blocks_.get({window.col, window.row}, [&] {
    return std::make_shared<ClassBlock>(
        ClassBlock{read_classes(window), MemoryCharge(window.cells() * sizeof(void*))});
  });
  return block->classes[window.index_of(cell)];
}

std::vector<const TravelClass*> FrictionLayer::read_classes(Window window) const {
  std::vector<const TravelClass*> classes(window.cells());
  if (file_.raster) {
    std::call_once(opening_codes_, [&] {
      codes_ = std::make_unique<RasterReader>(file_.raster->file(), finer_grid(dem_, fineness_),
                                              Resampling::nearest);
      codes_->set_decoding({{}, [](float /*value*/) { return true; }});
    });
    std::ranges::transform(codes_->read(window), classes.begin(), [&](float code) {
      return std::isnan(code) ? nullptr : classes_.table()->find(code);
    });
    return classes;
  }
  const auto on_dem = [this](Cell cell) { return on_finer_grid(centre_of(cell), 1.0 / fineness_); };
  const Window cells =
      Box{on_dem({window.col, window.row}), on_dem({window.end_col() - 1, window.end_row() - 1})}
          .cells();
  Features features = file_.vectors->near(cells);
  std::ranges::stable_sort(
      features, {}, [this](const auto& feature) { return class_of(*feature).level_friction(); });
  for (const auto& feature : features) {
    for (const Outline& shape : lines_of(*feature->geometry)) {
      for (int row = window.row; row < window.end_row() && shape.is_area; ++row) {
        const std::vector<double> edges = crossings_of_row(shape.lines, on_dem({0, row}).row);
        for (int col = window.col; col < window.end_col() && !edges.empty(); ++col) {
          if ((std::ranges::lower_bound(edges, on_dem({col, row}).col) - edges.begin()) % 2 == 1)
            classes[window.index_of({col, row})] = &class_of(*feature);
        }
      }
    }
  }
  for (const auto& feature : features) {
    const Shapes thin = parts_of({feature}, {0, 1});
    if (thin.empty()) continue;
    const Mask met = rasterize(thin, cells);
    for_each_cell(window, [&](Cell cell) {
      if (met[cells.index_of(cell_at(on_dem(cell)))] != 0)
        classes[window.index_of(cell)] = &class_of(*feature);
    });
  }
  return classes;
}

}  // namespace switchback
