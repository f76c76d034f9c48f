#include "layers/census/population.h"

#include <fmt/format.h>

#include <numeric>

#include "base/parallel.h"
#include "gis/vector/coverage.h"

namespace switchback {
namespace {

constexpr GridSize read_shape{256, 256};

RasterFile on_its_own_grid(RasterFile file, const Georeference& dem) {
  file.crs = nullptr;
  file.transform = file.transform.value_or(dem.transform());
  return file;
}

int lattice_for(const RasterFile& file, const Georeference& dem) {
  constexpr double straight_m = 1000;
  const Georeference own(file.size, file.transform.value_or(dem.transform()),
                         file.crs ? file.crs.get() : dem.crs().get());
  return static_cast<int>(
      std::clamp(straight_m / own.metric_at(file.size.centre()).cell_size(), 1.0, 16.0));
}

/// Adds to the cells of a window their shares of the people within four corners.
void share_among_cells(double people, const std::array<GridPoint, 4>& corners, Window window,
                       std::vector<double>& cells) {
  constexpr double rounding = 1e-6;
  Bounds box;
  for (const GridPoint corner : corners) {
    if (!(std::abs(corner.col) + std::abs(corner.row) < 1e9)) return;
    box.add(corner.col, corner.row);
  }
  const Cell first = cell_at({box.min_x + rounding, box.min_y + rounding});
  const Cell last = cell_at({box.max_x - rounding, box.max_y - rounding});
  if (first == last) {
    if (window.contains(first)) cells[window.index_of(first)] += people;
    return;
  }
  const GridPoint a = corners[2] - corners[0];
  const GridPoint b = corners[3] - corners[1];
  const double density = 2 * people / std::abs(a.col * b.row - a.row * b.col);
  const Coverage under = coverage_of(corners, window);
  for_each_cell(under.window, [&](Cell cell) {
    cells[window.index_of(cell)] += density * under.shares[under.window.index_of(cell)];
  });
}

}  // namespace

Population::Population(const RasterFile& file, const std::shared_ptr<const Georeference>& dem)
    : own_(std::make_shared<Georeference>(file.size, file.transform.value_or(dem->transform()),
                                          nullptr)),
      reader_(on_its_own_grid(file, *dem), own_, Resampling::nearest),
      placement_(dem, copy_crs(file.crs.get()), reader_.file().extent(), file.path),
      lattice_(lattice_for(file, *dem)) {}

std::vector<float> Population::stored(Window own) const {
  std::vector<float> people = reader_.read(own);
  const RasterFile& file = reader_.file();
  for (float& count : people) {
    count = std::isnan(count) ? 0 : static_cast<float>(count * file.scale + file.offset);
    if (count >= 0 && std::isfinite(count)) continue;
    throw InputError(fmt::format(
        "{}: a cell has {:g} people; if that means no data, make it the file's nodata value",
        file.path, count));
  }
  return people;
}

std::vector<float> Population::kept(Window block, Window part) const {
  block = block.clipped_to(own_->size().window());
  const auto whole = blocks_.get({block.col, block.row}, [&] {
    return std::make_shared<const Block>(stored(block),
                                         MemoryCharge(block.cells() * sizeof(float)));
  });
  std::vector<float> people;
  for (int row = part.row; row < part.end_row(); ++row)
    people.append_range(
        std::span(whole->people).subspan(block.index_of({part.col, row}), part.cols));
  return people;
}

double Population::total() const {
  const Window whole = own_->size().window();
  constexpr int rows = read_shape.rows;
  std::vector<double> sums((whole.rows + rows - 1) / rows);
  share_out(sums.size(), [&](std::size_t i) {
    for_each_block({0, static_cast<int>(i) * rows, whole.cols, rows}, {4096, rows},
                   [&](Window block) {
                     for (const float people : stored(block.clipped_to(whole))) sums[i] += people;
                   });
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

Window Population::cells_over(Window window) const {
  const std::lock_guard lock(projecting_);
  const Bounds bounds = placement_.bounds_of(window.grown(1));
  const Window whole = own_->size().window();
  if (bounds.min_x > bounds.max_x) return {};
  Window over;
  for (const double x : {bounds.min_x, bounds.max_x}) {
    for (const double y : {bounds.min_y, bounds.max_y}) {
      const GridPoint at = own_->to_grid(MapPoint{x, y});
      over = over.joined_with(window_of(cell_at({std::clamp<double>(at.col, -2, whole.cols + 1),
                                                 std::clamp<double>(at.row, -2, whole.rows + 1)})));
    }
  }
  return over.grown(1).clipped_to(whole);
}

std::vector<GridPoint> Population::corners_of(Window own) const {
  const Window corners{own.col, own.row, own.cols + 1, own.rows + 1};
  const auto node_of = [this](Cell cell) { return Cell{cell.col / lattice_, cell.row / lattice_}; };
  const Window nodes =
      window_of(node_of({own.col, own.row}))
          .joined_with(window_of(node_of({own.end_col(), own.end_row()}) + Cell{1, 1}));
  std::vector<double> x;
  std::vector<double> y;
  for_each_cell(nodes, [&](Cell node) {
    const MapPoint at = own_->to_map(centre_of(node) * lattice_ - GridPoint{0.5, 0.5});
    x.push_back(at.x);
    y.push_back(at.y);
  });
  std::unique_lock lock(projecting_);
  const std::vector<GridPoint> placed = placement_.to_grid(std::move(x), std::move(y));
  lock.unlock();
  const auto between = [](GridPoint a, GridPoint b, double share) {
    return share == 0 ? a : a + (b - a) * share;
  };
  std::vector<GridPoint> points;
  points.reserve(corners.cells());
  for_each_cell(corners, [&](Cell corner) {
    const GridPoint* above = &placed[nodes.index_of(node_of(corner))];
    const GridPoint* below = above + nodes.cols;
    const GridPoint share =
        centre_of({corner.col % lattice_, corner.row % lattice_}) * (1.0 / lattice_);
    points.push_back(between(between(above[0], above[1], share.col),
                             between(below[0], below[1], share.col), share.row));
  });
  return points;
}

std::vector<double> Population::in(Window window) const {
  std::vector<double> cells(window.cells());
  const Window over = cells_over(window);
  for_each_block(over, read_shape, [&](Window whole) {
    const Window block = whole.clipped_to(over);
    const std::vector<float> people = kept(whole, block);
    if (std::ranges::max(people) == 0) return;
    const std::vector<GridPoint> corners = corners_of(block);
    for_each_cell(block, [&](Cell cell) {
      const std::size_t i = block.index_of(cell);
      const GridPoint* above = &corners[i + (cell.row - block.row)];
      const GridPoint* below = above + block.cols + 1;
      if (people[i] > 0)
        share_among_cells(people[i], {above[0], above[1], below[1], below[0]}, window, cells);
    });
  });
  return cells;
}

}  // namespace switchback
