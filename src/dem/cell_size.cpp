#include "dem/cell_size.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include "gis/raster/resampler.h"

namespace switchback {
namespace {

class RegriddedHeights final : public HeightSource {
 public:
  RegriddedHeights(const Dem& original, std::shared_ptr<const Georeference> grid)
      : original_(original.terrain),
        transform_(original.georeference->transform()),
        grid_(std::move(grid)) {}

  [[nodiscard]] GridSize size() const override { return grid_->size(); }
  [[nodiscard]] double coarseness() const override {
    return std::max(1.0, static_cast<double>(original_.size().cols) / size().cols);
  }

  void read(Window window, float* heights, std::ptrdiff_t stride) const override {
    std::vector<float> values(window.cells());
    std::vector<float> known(window.cells(), 1);
    Resampler(original_.size(), transform_, nullptr, grid_, Resampling::heights)
        .fill(window,
              [this](Window part, float* to, std::ptrdiff_t step) {
                original_.elevation().read(part, to, step);
              },
              {values.data(), window.cols, known.data()});
    for_each_cell(window, [&](Cell cell) {
      const std::size_t i = window.index_of(cell);
      heights[(cell.row - window.row) * stride + (cell.col - window.col)] =
          known[i] == 1 ? values[i] : std::numeric_limits<float>::quiet_NaN();
    });
  }

 private:
  Terrain original_;
  GeoTransform transform_;
  std::shared_ptr<const Georeference> grid_;
};

}  // namespace

Dem with_cell_size(Dem dem, double metres) {
  constexpr double most_times = 1000;
  const Georeference& old = *dem.georeference;
  const Metric metric = old.metric_at(old.size().centre());
  const Crs crs = old.crs();
  GeoTransform t = old.transform();
  // On a map that is nearly true to scale, 60 m is meant as two cells of 30.
  const auto times = [&](double squared_ground, double map_units) {
    const double ground = std::sqrt(squared_ground);
    const double on_map =
        crs && crs->IsProjected() != 0 ? map_units * crs->GetLinearUnits() : ground;
    return metres / (std::abs(on_map / ground - 1) < 0.01 ? on_map : ground);
  };
  const GridPoint scale{times(metric.col_col, std::hypot(t[1], t[4])),
                        times(metric.row_row, std::hypot(t[2], t[5]))};
  const GridPoint cells{std::ceil(old.size().cols / scale.col - 0.01),
                        std::ceil(old.size().rows / scale.row - 0.01)};
  if (!(std::max({scale.col, scale.row, 1 / scale.col, 1 / scale.row}) <= most_times &&
        std::max(cells.col, cells.row) <= Elevation::max_side &&
        std::min(cells.col, cells.row) >= 1 && cells.col * cells.row >= 2)) {
    throw OptionError(
        fmt::format("`cell_size` is {:g} m; give one within {:g} times the DEM's own {:.3g} m, "
                    "that leaves two cells or more",
                    metres, most_times, metric.cell_size()));
  }
  t = {t[0], t[1] * scale.col, t[2] * scale.row, t[3], t[4] * scale.col, t[5] * scale.row};
  const auto grid = std::make_shared<const Georeference>(
      GridSize{static_cast<int>(cells.col), static_cast<int>(cells.row)}, t, crs.get());
  const bool has_heights = dem.terrain.elevation().source().has_heights();
  std::shared_ptr<const HeightSource> heights = std::make_shared<LevelGround>(grid->size());
  if (has_heights) heights = std::make_shared<RegriddedHeights>(dem, grid);
  dem.terrain = Terrain(std::make_shared<const Elevation>(heights, grid));
  dem.georeference = grid;
  if (has_heights && std::max(scale.col, scale.row) > 1.5) {
    dem.notes.push_back(fmt::format(
        "slopes and heights are those of {:g} m cells, so a smaller cliff or crest does not block",
        metres));
  }
  return dem;
}

}  // namespace switchback
