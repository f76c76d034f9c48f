#include "switchback/render/height_grid.h"

#include <bit>

#include "base/parallel.h"

namespace switchback {
namespace {

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();

/// Sums the cells of one part of the raster into the samples that they belong to.
class Sums {
 public:
  Sums(Window cells, int step)
      : samples_(samples_covering(cells, step)),
        shift_(std::countr_zero(static_cast<unsigned>(step))),
        totals_(samples_.cells()) {}

  void add(Window window, const std::vector<float>& heights) {
    for (int row = 0; row < window.rows; ++row) {
      Total* line = &totals_[samples_.index_of({samples_.col, (window.row + row) >> shift_})];
      for (int col = 0; col < window.cols; ++col) {
        const float height = heights[static_cast<std::size_t>(row) * window.cols + col];
        Total& total = line[((window.col + col) >> shift_) - samples_.col];
        total.sum += std::isnan(height) ? 0 : height;
        total.known += static_cast<int>(!std::isnan(height));
        ++total.cells;
      }
    }
  }

  void write_means(HeightGrid& grid) const {
    for_each_cell(samples_, [&](Cell sample) {
      const Total& total = totals_[samples_.index_of(sample)];
      if (total.known == 0 || 2 * total.known < total.cells) return;
      grid.heights[grid.samples.index_of(sample)] = static_cast<float>(total.sum / total.known);
    });
  }

 private:
  struct Total {
    double sum = 0;
    int known = 0;
    int cells = 0;
  };
  Window samples_;
  int shift_;
  std::vector<Total> totals_;
};

}  // namespace

Window samples_covering(Window cells, int step) {
  const int shift = std::countr_zero(static_cast<unsigned>(step));
  const Cell first{cells.col >> shift, cells.row >> shift};
  return {first.col, first.row, ((cells.end_col() - 1) >> shift) - first.col + 1,
          ((cells.end_row() - 1) >> shift) - first.row + 1};
}

HeightGrid HeightGrid::read(const Elevation& elevation, Window cells, int step,
                            const Control& control) {
  constexpr std::size_t most_cached_cells = 4 << 20;
  const Window samples = samples_covering(cells, step);
  if (step == 1) return {samples, step, elevation.read(samples)};
  HeightGrid grid{samples, step, std::vector<float>(samples.cells(), no_height)};
  const Window inside =
      Window{samples.col * step, samples.row * step, samples.cols * step, samples.rows * step}
          .clipped_to(elevation.size().window());
  const GridSize block = elevation.block_shape();
  std::vector<Window> parts;  // Each holds whole samples and whole blocks.
  for_each_block(inside, {std::max(block.cols, step), std::max(block.rows, step)},
                 [&](Window part) { parts.push_back(part.clipped_to(inside)); });
  share_out(parts.size(), control, [&](std::size_t i) {
    Sums sums(parts[i], step);
    for_each_block(parts[i], block, [&](Window whole) {
      const Window window = whole.clipped_to(parts[i]);
      std::vector<float> heights(window.cells());
      // A wide view is read once, so it bypasses the cache.
      if (inside.cells() > most_cached_cells) {
        elevation.source().read(window, heights.data(), window.cols);
      } else {
        elevation.read(window, heights.data(), window.cols);
      }
      sums.add(window, heights);
    });
    sums.write_means(grid);
  });
  return grid;
}

HeightGrid HeightGrid::halved() const {
  const Window coarse = samples_covering(samples, 2);
  HeightGrid grid{coarse, 2 * step, std::vector<float>(coarse.cells(), no_height)};
  Sums sums(samples, 2);
  sums.add(samples, heights);
  sums.write_means(grid);
  return grid;
}

HeightGrid HeightGrid::cut(Window cells) const {
  HeightGrid part{samples_covering(cells, step), step, {}};
  part.heights.reserve(part.samples.cells());
  for_each_cell(part.samples, [&](Cell index) { part.heights.push_back(sample(index)); });
  return part;
}

float HeightGrid::at(GridPoint point) const {
  return static_cast<float>(
      bilinear(to_samples(point), [this](Cell index) { return sample(index); }));
}

HeightRange HeightGrid::range() const {
  HeightRange range;
  for (const float height : heights) range.add(height);
  return range;
}

}  // namespace switchback
