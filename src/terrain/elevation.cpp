#include "switchback/terrain/elevation.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "base/block_cache.h"
#include "switchback/base/error.h"
#include "terrain/terraces.h"

namespace switchback {
namespace {

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();

GridSize checked(GridSize size) {
  if (std::min(size.cols, size.rows) < 1 || std::max(size.cols, size.rows) > Elevation::max_side) {
    throw InputError(fmt::format("a raster of {} x {} cells is outside the limit of 1 to {} a side",
                                 size.cols, size.rows, Elevation::max_side));
  }
  return size;
}

/// Blocks follow the source's own, so that a striped file is decoded once.
GridSize block_shape_for(GridSize natural) {
  constexpr int least_cells = 256 * 256;
  constexpr int most_cells = 2048 * 1024;
  const auto side = [](int cells) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(cells, 32, 16384))));
  };
  GridSize shape{side(natural.cols), side(natural.rows)};
  while (shape.cells() < least_cells) (shape.cols < shape.rows ? shape.cols : shape.rows) *= 2;
  while (shape.cells() > most_cells) (shape.cols > shape.rows ? shape.cols : shape.rows) /= 2;
  return shape;
}

/// Interpolating over 1/400 of the Earth's radius errs by about a part in a million.
int metric_spacing_for(const Metric& metric) {
  constexpr double span_metres = 16'000;
  const double cell_metres = std::sqrt(std::max(metric.col_col, metric.row_row));
  const double cells = std::clamp(span_metres / cell_metres, 1.0, 1024.0);
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(cells)));
}

void fill_with_holes(Window window, float* heights, std::ptrdiff_t stride) {
  for (int row = 0; row < window.rows; ++row) {
    std::fill_n(heights + row * stride, window.cols, no_height);
  }
}

void copy_rows(Window window, const float* from, std::ptrdiff_t from_stride, float* to,
               std::ptrdiff_t to_stride) {
  for (int row = 0; row < window.rows; ++row) {
    std::copy_n(from + row * from_stride, window.cols, to + row * to_stride);
  }
}

}  // namespace

HeightArray::HeightArray(GridSize size, std::vector<float> heights)
    : size_(checked(size)), heights_(std::move(heights)) {
  if (std::ssize(heights_) != size.cells()) {
    throw InputError(fmt::format("{} heights do not fill a grid of {} x {} cells", heights_.size(),
                                 size.cols, size.rows));
  }
  std::ranges::replace_if(heights_, [](float height) { return std::isinf(height); }, no_height);
}

void HeightArray::read(Window window, float* heights, std::ptrdiff_t stride) const {
  copy_rows(window, &heights_[size_.window().index_of({window.col, window.row})], size_.cols,
            heights, stride);
}

struct Elevation::Caches {
  BlockCache<Cell, const HeightBlock, GridHash> blocks;
  std::mutex metric_mutex;
  std::unordered_map<Cell, Metric, GridHash> metric_nodes;
};

Elevation::Elevation(std::shared_ptr<const HeightSource> source,
                     std::shared_ptr<const Geography> geography)
    : source_(std::move(source)),
      geography_(std::move(geography)),
      size_(checked(source_->size())),
      block_shape_(block_shape_for(source_->natural_block())),
      metric_spacing_(metric_spacing_for(geography_->metric_at(size_.centre()))),
      caches_(std::make_unique<Caches>()) {}

Elevation::Elevation(const std::shared_ptr<const Elevation>& terraced, double step)
    : Elevation(terraced, without_terraces(terraced, step)) {}

Elevation::Elevation(const std::shared_ptr<const Elevation>& original,
                     std::shared_ptr<const HeightSource> changed)
    : source_(std::move(changed)),
      geography_(original->geography_),
      size_(original->size_),
      block_shape_(block_shape_for(source_->natural_block())),
      metric_spacing_(original->metric_spacing_),
      caches_(std::make_unique<Caches>()),
      stored_(original->stored_ ? original->stored_ : original) {
  if (source_->size().window() != size_.window())
    throw InputError("the new heights are on another grid");
}

Elevation::~Elevation() = default;

std::shared_ptr<const HeightBlock> Elevation::block_at(Cell cell) const {
  const Window whole = block_around(cell, block_shape_);
  return caches_->blocks.get({whole.col, whole.row}, [&] {
    const Window inside = whole.clipped_to(size_.window());
    const auto whole_tiles = [](int cells) { return (cells + tile_side - 1) & -tile_side; };
    const Window padded{inside.col, inside.row, whole_tiles(inside.cols), whole_tiles(inside.rows)};
    auto block = std::make_shared<HeightBlock>(HeightBlock{padded, FloatBuffer(padded.cells())});
    if (padded != inside) fill_with_holes(padded, block->heights.data(), padded.cols);
    source_->read(inside, block->heights.data(), padded.cols);
    return block;
  });
}

bool Elevation::has_block_at(Cell cell) const {
  const Window block = block_around(cell, block_shape_);
  return caches_->blocks.has({block.col, block.row});
}

void Elevation::read(Window window, float* heights, std::ptrdiff_t stride) const {
  const Window inside = window.clipped_to(size_.window());
  if (inside != window) fill_with_holes(window, heights, stride);
  for_each_block(inside, block_shape_, [&](Window block_window) {
    const Window part = inside.clipped_to(block_window);
    const auto block = block_at({part.col, part.row});
    copy_rows(part, block->at({part.col, part.row}), block->window.cols,
              heights + (part.row - window.row) * stride + (part.col - window.col), stride);
  });
}

std::vector<float> Elevation::read(Window window) const {
  std::vector<float> heights(window.cells());
  read(window, heights.data(), window.cols);
  return heights;
}

Metric Elevation::metric_node(Cell node) const {
  constexpr std::size_t most_kept = 1 << 18;
  if (stored_) return stored_->metric_node(node);
  const std::lock_guard lock(caches_->metric_mutex);
  auto& nodes = caches_->metric_nodes;
  if (const auto found = nodes.find(node); found != nodes.end()) return found->second;
  if (nodes.size() >= most_kept) nodes.clear();
  return nodes[node] = geography_->metric_at(centre_of(node) * metric_spacing_);
}

MetricReader::MetricReader(const Elevation& elevation)
    : elevation_(&elevation),
      flat_(elevation.geography().is_flat()),
      per_cell_(1.0 / elevation.metric_spacing()) {
  if (flat_) origin_ = elevation.geography().metric_at({});
}

Metric MetricReader::node_at(Cell node) {
  constexpr int side = 32;
  if (recent_.empty() && ++reads_ < 64) return elevation_->metric_node(node);
  if (recent_.empty())
    recent_.assign(std::size_t{side} * side, {{std::numeric_limits<int>::min(), 0}, {}});
  auto& entry = recent_[(node.row & (side - 1)) * side + (node.col & (side - 1))];
  if (entry.first != node) entry = {node, elevation_->metric_node(node)};
  return entry.second;
}

void MetricReader::move_to(Cell node) {
  origin_ = node_at(node);
  by_col_ = node_at(node + Cell{1, 0}) - origin_;
  by_row_ = node_at(node + Cell{0, 1}) - origin_;
  twist_ = node_at(node + Cell{1, 1}) - origin_ - by_col_ - by_row_;
  node_ = node;
}

double MetricReader::distance(GridPoint from, GridPoint to) {
  const int steps = std::clamp(static_cast<int>(grid_length(to - from) * per_cell_), 1, 64);
  const GridPoint step = (to - from) * (1.0 / steps);
  double metres = 0;
  for (int i = 0; i < steps; ++i) metres += run(from + step * i, from + step * (i + 1));
  return metres;
}

}  // namespace switchback
