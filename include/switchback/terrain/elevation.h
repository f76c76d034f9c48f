#pragma once

#include <memory>
#include <vector>

#include "switchback/base/memory.h"
#include "switchback/terrain/coordinates.h"
#include "switchback/terrain/geography.h"

namespace switchback {

/// Interpolates between the centres around a point, dropping those whose height is NaN. NaN if all
/// are.
template <class HeightOf>
double bilinear(GridPoint point, HeightOf height_of) {
  const Cell corner{floor_to_int(point.col), floor_to_int(point.row)};
  const GridPoint beyond = point - centre_of(corner);
  double sum = 0;
  double weights = 0;
  for (const Cell step : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
    const double weight = (step.col == 0 ? 1 - beyond.col : beyond.col) *
                          (step.row == 0 ? 1 - beyond.row : beyond.row);
    if (weight == 0) continue;
    const float corner_height = height_of(corner + step);
    if (std::isnan(corner_height)) continue;
    sum += weight * corner_height;
    weights += weight;
  }
  return weights > 0 ? sum / weights : std::numeric_limits<double>::quiet_NaN();
}

/// Where heights come from. Must be safe to call from several threads.
class HeightSource {
 public:
  virtual ~HeightSource() = default;

  [[nodiscard]] virtual GridSize size() const = 0;
  /// The shape that is cheapest to read in one call.
  [[nodiscard]] virtual GridSize natural_block() const { return {256, 256}; }
  /// How many of the stored cells one of these spans, where they are means.
  [[nodiscard]] virtual double coarseness() const { return 1; }
  /// False for level ground that only stands in for heights.
  [[nodiscard]] virtual bool has_heights() const { return true; }
  /// Writes the heights of a window that lies inside the raster: metres, NaN where there is none.
  /// Rows of `heights` start `stride` floats apart.
  virtual void read(Window window, float* heights, std::ptrdiff_t stride) const = 0;
};

/// Heights in memory, row by row.
class HeightArray final : public HeightSource {
 public:
  HeightArray(GridSize size, std::vector<float> heights);

  [[nodiscard]] GridSize size() const override { return size_; }
  void read(Window window, float* heights, std::ptrdiff_t stride) const override;

 private:
  GridSize size_;
  std::vector<float> heights_;
};

/// At 0 m: a board's, or with `stands_in` that of a grid which has no heights.
class LevelGround final : public HeightSource {
 public:
  explicit LevelGround(GridSize size, bool stands_in = true) : size_(size), stands_in_(stands_in) {}

  [[nodiscard]] GridSize size() const override { return size_; }
  [[nodiscard]] bool has_heights() const override { return !stands_in_; }
  void read(Window window, float* heights, std::ptrdiff_t stride) const override {
    for (int row = 0; row < window.rows; ++row)
      std::fill_n(heights + row * stride, window.cols, 0.0F);
  }

 private:
  GridSize size_;
  bool stands_in_;
};

/// Whole tiles of heights, with NaN beyond the raster.
struct HeightBlock {
  Window window;
  FloatBuffer heights;

  [[nodiscard]] const float* at(Cell cell) const { return heights.data() + window.index_of(cell); }
};

/// The shape of the ground: heights, read when first needed, and the distances between them.
/// Safe to share between threads.
class Elevation {
 public:
  static constexpr int max_side = 100'000'000;

  /// Throws InputError if a side is empty or longer than max_side.
  Elevation(std::shared_ptr<const HeightSource> source, std::shared_ptr<const Geography> geography);
  /// Heights that were stored in whole steps of so many metres, with their terraces smoothed out.
  /// No height moves by over half a step, and a jump of two steps or more stays a jump.
  Elevation(const std::shared_ptr<const Elevation>& terraced, double step);
  /// Other heights in place of those of `original`, on its grid.
  Elevation(const std::shared_ptr<const Elevation>& original,
            std::shared_ptr<const HeightSource> changed);
  ~Elevation();

  [[nodiscard]] GridSize size() const { return size_; }
  [[nodiscard]] const Geography& geography() const { return *geography_; }
  [[nodiscard]] const HeightSource& source() const { return *source_; }

  /// Before any smoothing or other change.
  [[nodiscard]] const Elevation& as_stored() const { return stored_ ? *stored_ : *this; }

  /// Like HeightSource::read, but cached, and the window may reach beyond the raster.
  void read(Window window, float* heights, std::ptrdiff_t stride) const;
  [[nodiscard]] std::vector<float> read(Window window) const;

  [[nodiscard]] GridSize block_shape() const { return block_shape_; }
  [[nodiscard]] std::shared_ptr<const HeightBlock> block_at(Cell cell) const;
  [[nodiscard]] bool has_block_at(Cell cell) const;

  /// Ground distance is the metric interpolated between nodes this many cells apart.
  [[nodiscard]] int metric_spacing() const { return metric_spacing_; }
  [[nodiscard]] Metric metric_node(Cell node) const;

 private:
  struct Caches;
  std::shared_ptr<const HeightSource> source_;
  std::shared_ptr<const Geography> geography_;
  GridSize size_;
  GridSize block_shape_;
  int metric_spacing_;
  std::unique_ptr<Caches> caches_;
  std::shared_ptr<const Elevation> stored_;
};

/// The one function of position that gives ground distance. Use one per thread.
class MetricReader {
 public:
  explicit MetricReader(const Elevation& elevation);

  [[nodiscard]] Metric at(GridPoint point) {
    if (flat_) return origin_;
    const double u = point.col * per_cell_;
    const double v = point.row * per_cell_;
    const Cell node{floor_to_int(u), floor_to_int(v)};
    if (node != node_) move_to(node);
    const double across = u - node.col;
    return origin_ + by_col_ * across + (by_row_ + twist_ * across) * (v - node.row);
  }

  /// Metres between two points that are close enough to share a metric.
  [[nodiscard]] double run(GridPoint from, GridPoint to) {
    return at((from + to) * 0.5).length(to - from);
  }

  /// Metres along the straight grid line between any two points.
  [[nodiscard]] double distance(GridPoint from, GridPoint to);

 private:
  void move_to(Cell node);
  Metric node_at(Cell node);

  const Elevation* elevation_;
  bool flat_;
  double per_cell_;
  Cell node_{std::numeric_limits<int>::min(), 0};
  Metric origin_, by_col_, by_row_, twist_;
  /// Nodes read before, which spares the lock on the shared ones. Empty until many are needed.
  std::vector<std::pair<Cell, Metric>> recent_;
  int reads_ = 0;
};

}  // namespace switchback
