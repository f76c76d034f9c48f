#include "gis/raster/resampler.h"

#include <ogr_spatialref.h>

#include "switchback/base/memory.h"
#include "switchback/terrain/elevation.h"

namespace switchback {
namespace {

/// In cells of the finer grid: the error allowed in a position, and an overlap too thin to count.
constexpr double tolerance = 0.01;

/// The file's cells around some of the DEM's.
struct Patch {
  Window window;
  const float* values;

  [[nodiscard]] float at(Cell cell) const {
    return window.contains(cell) ? values[window.index_of(cell)] : no_value;
  }
};

/// The cells under a box, but for slivers. `half` is from its centre to its corner.
Window cells_in_box(GridPoint centre, GridPoint half) {
  const GridPoint reach{half.col - tolerance * std::min(1.0, 2 * half.col),
                        half.row - tolerance * std::min(1.0, 2 * half.row)};
  const Cell first = cell_at(centre - reach);
  const Cell last = cell_at(centre + reach);
  return {first.col, first.row, last.col - first.col + 1, last.row - first.row + 1};
}

/// True if the patch has all of some 2 x 2 cells or fewer, each with a finite factor above 0.
bool are_ordinary(const Patch& patch, Window cells) {
  if (cells.cols > 2 || cells.rows > 2 || cells.clipped_to(patch.window) != cells) return false;
  const float* top = patch.values + patch.window.index_of({cells.col, cells.row});
  const float* bottom = top + std::ptrdiff_t{cells.rows - 1} * patch.window.cols;
  const int right = cells.cols - 1;
  return top[0] + top[right] + bottom[0] + bottom[right] < infinity &&
         std::min({top[0], top[right], bottom[0], bottom[right]}) > 0;
}

/// What lies in a box on the file.
struct Overlap {
  double area = 0;
  double known_area = 0;
  double sum = 0;  ///< Of value times area.
  float least = std::numeric_limits<float>::infinity();
  bool leaves_file = false;

  Overlap(const Patch& patch, GridPoint centre, GridPoint half) {
    const GridPoint low = centre - half;
    const GridPoint high = centre + half;
    const Window wanted = cells_in_box(centre, half);
    const Window cells = wanted.clipped_to(patch.window);
    leaves_file = cells != wanted;
    for (int row = cells.row; row < cells.end_row(); ++row) {
      const double height = std::min(high.row, row + 0.5) - std::max(low.row, row - 0.5);
      const float* value = patch.values + patch.window.index_of({cells.col, row});
      for (int col = cells.col; col < cells.end_col(); ++col, ++value) {
        const double shared =
            height * (std::min(high.col, col + 0.5) - std::max(low.col, col - 0.5));
        area += shared;
        if (std::isnan(*value)) continue;
        known_area += shared;
        sum += shared * *value;
        least = std::min(least, *value);
      }
    }
  }
};

}  // namespace

/// Where a window of the DEM lies on the file, by its corners.
struct Resampler::Quad {
  GridPoint origin, across, down, twist;

  /// `u` and `v` run from 0 to 1.
  [[nodiscard]] GridPoint at(double u, double v) const {
    return origin + across * u + (down + twist * u) * v;
  }
};

Resampler::Resampler(GridSize size, const GeoTransform& transform, const Crs& crs,
                     std::shared_ptr<const Georeference> dem, Resampling resampling)
    : dem_(std::move(dem)),
      own_(std::make_unique<Georeference>(size, transform, crs ? crs.get() : dem_->crs().get())),
      to_own_(crs ? transformation_between(dem_->crs(), own_->crs()) : nullptr),
      resampling_(resampling) {}

void Resampler::to_file(std::span<GridPoint> points) const {
  const GdalErrors ignored;
  for (GridPoint& point : points) {
    MapPoint place = dem_->to_map(point);
    const bool is_placed = !to_own_ || to_own_->Transform(1, &place.x, &place.y) != FALSE;
    point = is_placed ? own_->to_grid(place) : GridPoint{no_value, no_value};
  }
}

// Halves the window until it is flat enough on the file, and small enough there to hold in memory.
void Resampler::fill(Window window, const Read& read, CellBuffer out) {
  constexpr double most_cells = 1 << 20;
  std::array<GridPoint, 9> at;
  const auto share_of = [](std::size_t i) {
    return GridPoint{0.5 * static_cast<int>(i % 3), 0.5 * static_cast<int>(i - i % 3) / 3};
  };
  for (std::size_t i = 0; i < at.size(); ++i)
    at[i] = {window.col - 0.5 + share_of(i).col * window.cols,
             window.row - 0.5 + share_of(i).row * window.rows};
  to_file(at);
  Quad quad{at[0], at[2] - at[0], at[6] - at[0], at[8] - at[6] - at[2] + at[0]};
  const double width = grid_length(quad.across);
  const double height = grid_length(quad.down);
  const double allowed = tolerance * std::min({1.0, width / window.cols, height / window.rows});
  bool is_flat = true;
  for (std::size_t i = 0; i < at.size(); ++i)
    is_flat = is_flat && grid_length(quad.at(share_of(i).col, share_of(i).row) - at[i]) <= allowed;

  if (window.cells() > 1 && !(is_flat && width * height <= most_cells)) {
    const Cell cut =
        window.cols >= window.rows ? Cell{window.cols / 2, 0} : Cell{0, window.rows / 2};
    const Window rest{window.col + cut.col, window.row + cut.row, window.cols - cut.col,
                      window.rows - cut.row};
    fill({window.col, window.row, cut.col > 0 ? cut.col : window.cols,
          cut.row > 0 ? cut.row : window.rows},
         read, out);
    return fill(rest, read, out.from(cut));
  }
  // One cell on a seam of the file's map, such as the 180th meridian, takes what its centre has.
  if (!(grid_length(quad.at(0.5, 0.5) - at[4]) <= 0.1 * std::min(width, height)))
    quad = {at[4], {1e-6, 0}, {0, 1e-6}, {}};
  fill_quad(window, quad, read, out);
}

void Resampler::fill_quad(Window window, const Quad& quad, const Read& read, CellBuffer out) {
  constexpr double farthest = 1e9;
  const GridSize size = own_->size();
  Window around;
  for (const GridPoint corner : {quad.at(0, 0), quad.at(1, 0), quad.at(0, 1), quad.at(1, 1)}) {
    if (std::isnan(corner.col + corner.row)) continue;
    around = around.joined_with(window_of(cell_at({std::clamp(corner.col, -farthest, farthest),
                                                   std::clamp(corner.row, -farthest, farthest)}))
                                    .grown(2));
  }
  around = around.clipped_to(size.window());
  const MemoryCharge charge(around.cells() * sizeof(float));
  cells_.resize(around.cells());
  if (!around.empty()) read(around, cells_.data(), around.cols);
  const Patch patch{around, cells_.data()};

  const GridPoint by_col = (quad.across + quad.twist * 0.5) * (1.0 / window.cols);
  const GridPoint by_row = (quad.down + quad.twist * 0.5) * (1.0 / window.rows);
  const GridPoint half{(std::abs(by_col.col) + std::abs(by_row.col)) / 2,
                       (std::abs(by_col.row) + std::abs(by_row.row)) / 2};
  const bool is_finer = std::max(grid_length(by_col), grid_length(by_row)) > 1 + tolerance;
  const bool is_much_finer = std::max(grid_length(by_col), grid_length(by_row)) > 1.5;
  // A layer that was cut to the DEM may miss a sliver of its rim.
  const Window inside_rim = dem_->size().window().grown(-1);
  const auto factor_at = [&](Cell cell, GridPoint centre) {
    if (!is_finer && are_ordinary(patch, cells_in_box(centre, half)))
      return patch.at(cell_at(centre));
    const Overlap overlap(patch, centre, half);
    if (overlap.least <= 0) return overlap.least;
    if (std::isinf(overlap.sum)) return std::numeric_limits<float>::infinity();
    if (overlap.area == 0 || overlap.known_area < overlap.area ||
        (overlap.leaves_file && inside_rim.contains(cell)))
      return no_value;
    return is_finer || !size.contains(centre) ? static_cast<float>(overlap.sum / overlap.area)
                                              : patch.at(cell_at(centre));
  };
  const GridPoint each{1.0 / window.cols, 1.0 / window.rows};
  for_each_cell({0, 0, window.cols, window.rows}, [&](Cell step) {
    const GridPoint centre = quad.at((step.col + 0.5) * each.col, (step.row + 0.5) * each.row);
    const CellBuffer here = out.from(step);
    const bool takes_mean = resampling_ == Resampling::heights && is_much_finer;
    if (around.empty() ||
        (resampling_ != Resampling::factors && !takes_mean && !size.contains(centre))) {
      *here.values = no_value;
    } else if (resampling_ == Resampling::factors) {
      *here.values = factor_at(Cell{window.col, window.row} + step, centre);
    } else if (resampling_ == Resampling::nearest) {
      *here.values = patch.at(cell_at(centre));
    } else {
      const Overlap overlap(patch, centre, half);
      const auto height = static_cast<float>(
          takes_mean ? overlap.sum / overlap.known_area
                     : bilinear(centre, [&](Cell cell) { return patch.at(cell); }));
      *here.values = overlap.known_area > 0 ? height : no_value;
      if (here.known != nullptr)
        *here.known = static_cast<float>(overlap.known_area / overlap.area);
    }
  });
}

}  // namespace switchback
