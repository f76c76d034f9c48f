// White noise on a lattice, blurred by a Gaussian. A hash of its place gives each value, so any
// window can be drawn alone, and only the ground that a search reaches is.

#include "switchback/analysis/uncertainty.h"

namespace switchback {
namespace {

std::uint64_t scrambled(std::uint64_t bits) {  // The last steps of SplitMix64.
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

/// The sum of four uniform numbers, scaled to a variance of 1.
float noise_at(std::uint64_t key, int col, int row) {
  const std::uint64_t place =
      std::uint64_t{static_cast<std::uint32_t>(row)} << 32U | static_cast<std::uint32_t>(col);
  const std::uint64_t bits = scrambled(key + place * 0x9E3779B97F4A7C15U);
  const auto sum = static_cast<int>((bits & 0xFFFFU) + (bits >> 16U & 0xFFFFU) +
                                    (bits >> 32U & 0xFFFFU) + (bits >> 48U));
  return static_cast<float>(sum - 2 * 0xFFFF) * (1.7320508F / 0x10000);
}

/// The blur along one axis. Cell c takes `taps` nodes, from the node c / spacing on.
class Blur {
 public:
  explicit Blur(double range_cells)
      : width_(std::clamp(range_cells / std::sqrt(12.0), 1e-3, 1e8)),
        spacing_(std::max(1, static_cast<int>(1.1 * width_))),
        taps_(2 * static_cast<int>(std::ceil(2.8 * width_ / spacing_)) + 1) {}

  [[nodiscard]] int taps() const { return taps_; }
  [[nodiscard]] int node_of(int cell) const { return cell / spacing_; }
  /// `taps` for each of `count` cells. The squares of each cell's sum to 1.
  [[nodiscard]] std::vector<float> weights(int first, int count) const {
    std::vector<float> all(static_cast<std::size_t>(count) * taps_);
    for (int i = 0; i < count; ++i) {
      float* own = &all[static_cast<std::size_t>(i) * taps_];
      if (i >= spacing_) {
        std::copy_n(own - static_cast<std::ptrdiff_t>(spacing_) * taps_, taps_, own);
        continue;
      }
      const double middle = (taps_ - 2 + (2 * ((first + i) % spacing_) + 1.0) / spacing_) / 2;
      double squares = 0;
      for (int tap = 0; tap < taps_; ++tap) {
        own[tap] =
            static_cast<float>(std::exp(-std::pow((tap - middle) * spacing_ / width_, 2) / 2));
        squares += own[tap] * own[tap];
      }
      for (int tap = 0; tap < taps_; ++tap) own[tap] /= static_cast<float>(std::sqrt(squares));
    }
    return all;
  }

 private:
  double width_;  ///< The Gaussian's standard deviation, in cells.
  int spacing_;
  int taps_;
};

class HeightsWithError final : public HeightSource {
 public:
  HeightsWithError(Terrain exact, const DemError& error, std::uint32_t run, const Metric& metric)
      : exact_(std::move(exact)),
        deviation_(static_cast<float>(error.deviation_m)),
        key_(scrambled(std::uint64_t{error.seed} << 32U | run)),
        across_(error.range_m / std::sqrt(metric.col_col)),
        down_(error.range_m / std::sqrt(metric.row_row)) {}

  [[nodiscard]] GridSize size() const override { return exact_.size(); }
  [[nodiscard]] double coarseness() const override {
    return exact_.elevation().source().coarseness();
  }

  void read(Window window, float* heights, std::ptrdiff_t stride) const override {
    exact_.elevation().read(window, heights, stride);
    const int top = down_.node_of(window.row);
    const std::vector<float> rows =
        blurred_rows(window, top, down_.node_of(window.end_row() - 1) + down_.taps() - top);
    const std::vector<float> weights = down_.weights(window.row, window.rows);
    std::vector<float> error(window.cols);
    for (std::ptrdiff_t row = 0; row < window.rows; ++row) {
      std::ranges::fill(error, 0.0F);
      const std::ptrdiff_t first = down_.node_of(window.row + static_cast<int>(row)) - top;
      for (int tap = 0; tap < down_.taps(); ++tap) {
        const float weight = deviation_ * weights[row * down_.taps() + tap];
        const float* blurred = &rows[(first + tap) * window.cols];
        for (int col = 0; col < window.cols; ++col) error[col] += weight * blurred[col];
      }
      for (int col = 0; col < window.cols; ++col) heights[row * stride + col] += error[col];
    }
  }

 private:
  /// Rows of the lattice, blurred onto the window's columns.
  [[nodiscard]] std::vector<float> blurred_rows(Window window, int top, int count) const {
    const int left = across_.node_of(window.col);
    const int nodes = across_.node_of(window.end_col() - 1) + across_.taps() - left;
    std::vector<float> noise(static_cast<std::size_t>(nodes) * count);  // Column by column.
    for_each_cell({0, 0, count, nodes}, [&](Cell at) {
      noise[static_cast<std::size_t>(at.row) * count + at.col] =
          noise_at(key_, left + at.row, top + at.col);
    });
    const std::vector<float> weights = across_.weights(window.col, window.cols);
    std::vector<float> rows(static_cast<std::size_t>(count) * window.cols);
    std::vector<float> column(count);
    for (std::ptrdiff_t col = 0; col < window.cols; ++col) {
      std::ranges::fill(column, 0.0F);
      const std::ptrdiff_t first = across_.node_of(window.col + static_cast<int>(col)) - left;
      for (int tap = 0; tap < across_.taps(); ++tap) {
        const float weight = weights[col * across_.taps() + tap];
        const float* own = &noise[(first + tap) * count];
        for (int row = 0; row < count; ++row) column[row] += weight * own[row];
      }
      for (std::ptrdiff_t row = 0; row < count; ++row) rows[row * window.cols + col] = column[row];
    }
    return rows;
  }

  Terrain exact_;
  float deviation_;
  std::uint64_t key_;
  Blur across_;
  Blur down_;
};

}  // namespace

Terrain with_error(const Terrain& terrain, const DemError& error, std::uint32_t run) {
  if (!(error.deviation_m >= 0 && error.deviation_m <= 10'000 && error.range_m >= 0))
    throw OptionError("`dem_error` must be from 0 to 10 km, and `error_range` 0 or more");
  if (!terrain.elevation().source().has_heights())
    throw OptionError("`dem_error` has no effect without a DEM");
  const Metric metric = MetricReader(terrain.elevation()).at(terrain.size().centre());
  return terrain.with_heights(std::make_shared<HeightsWithError>(terrain, error, run, metric));
}

}  // namespace switchback
