// Rounded heights turn a gentle slope into level terraces with steep edges. The true ground passes
// each edge halfway up it, so each row and each column is drawn again through those points. The two
// drawings are mixed, and blurred a little. A plane comes back as that plane.

#include "terrain/terraces.h"

#include <array>

namespace switchback {
namespace {

/// In cells. A wider terrace is level ground.
constexpr int widest = 64;
constexpr std::array blur_radii{4, 2};
/// How far the cells that decide a height can lie from it.
constexpr int blur_reach = 6;
constexpr int reach = 2 * widest + blur_reach + 2;

/// Equal heights along a line. `entry` and `exit` are the edges at its ends: 1 for a single step up
/// along the line, -1 for one down, and 0 for a jump, a hole or the rim.
struct Terrace {
  int first = 0;
  int width = 0;
  int entry = 0;
  int exit = 0;

  [[nodiscard]] bool is_on_slope() const { return entry != 0 && entry == exit && width <= widest; }
};

/// In steps above the stored height, `inward` cells from an edge of a terrace that is on no slope.
double lift_near_edge(const Terrace& own, const Terrace& beyond, double at_edge, double inward) {
  const bool is_cut_short =
      (own.entry == 0 || own.exit == 0) && beyond.is_on_slope() && own.width <= beyond.width;
  if (is_cut_short) return at_edge * (1 - 2 * inward / beyond.width);
  return at_edge *
         std::max(0.0, 1 - 2 * inward /
                               std::min(own.width, beyond.is_on_slope() ? beyond.width : widest));
}

class Smoothing {
 public:
  Smoothing(const Elevation& terraced, Window window, double step)
      : wide_(window.grown(reach).clipped_to(terraced.size().window())),
        near_(window.grown(blur_reach).clipped_to(wide_)),
        step_(static_cast<float>(step)),
        stored_(terraced.read(wide_)),
        heights_(near_.cells()),
        weights_(near_.cells()) {
    for_each_line([this](Cell first, Cell along) { redraw(first, along); });
    for_each_cell(near_, [this](Cell cell) {
      const std::size_t i = near_.index_of(cell);
      heights_[i] = stored(cell) + (weights_[i] > 0 ? heights_[i] / weights_[i] : 0);
    });
    for (const int radius : blur_radii)
      for_each_line([&](Cell first, Cell along) { blur(first, along, radius); });
  }

  [[nodiscard]] float at(Cell cell) const {
    return static_cast<float>(heights_[near_.index_of(cell)]);
  }

 private:
  static Cell stepped(Cell first, Cell along, int steps) {
    return {first.col + along.col * steps, first.row + along.row * steps};
  }
  [[nodiscard]] float stored(Cell cell) const { return stored_[wide_.index_of(cell)]; }

  /// Each row and then each column of `near_`, by its first cell there.
  template <class Visit>
  void for_each_line(const Visit& visit) {
    for (int row = near_.row; row < near_.end_row(); ++row) visit({near_.col, row}, {1, 0});
    for (int col = near_.col; col < near_.end_col(); ++col) visit({col, near_.row}, {0, 1});
  }

  [[nodiscard]] std::vector<Terrace> terraces_along(Cell first, Cell along) const {
    std::vector<Terrace> terraces{{0, 1}};
    for (int i = 1; i < (along.col == 1 ? wide_.cols : wide_.rows); ++i) {
      const float steps =
          (stored(stepped(first, along, i)) - stored(stepped(first, along, i - 1))) / step_;
      if (steps == 0) {
        ++terraces.back().width;
        continue;
      }
      terraces.back().exit = std::abs(std::abs(steps) - 1) < 0.02F ? (steps > 0 ? 1 : -1) : 0;
      terraces.push_back({i, 1, terraces.back().exit});
    }
    return terraces;
  }

  /// The line that crosses a terrace most directly knows it best.
  void redraw(Cell start, Cell along) {
    const Cell first = along.col == 1 ? Cell{wide_.col, start.row} : Cell{start.col, wide_.row};
    const std::vector<Terrace> terraces = terraces_along(first, along);
    for (std::size_t t = 0; t < terraces.size(); ++t) {
      const Terrace& own = terraces[t];
      if (own.width < 2 || (own.entry == 0 && own.exit == 0)) continue;
      const double weight =
          (own.is_on_slope() ? 1 : 0.01) / std::pow(std::min(own.width, widest), 2);
      for (int i = 0; i < own.width; ++i) {
        const Cell cell = stepped(first, along, own.first + i);
        if (!near_.contains(cell)) continue;
        double lift = 0;
        if (own.is_on_slope()) {
          lift = own.entry * ((i + 0.5) / own.width - 0.5);
        } else {
          if (own.entry != 0)
            lift += lift_near_edge(own, terraces[t - 1], -0.5 * own.entry, i + 0.5);
          if (own.exit != 0)
            lift += lift_near_edge(own, terraces[t + 1], 0.5 * own.exit, own.width - i - 0.5);
        }
        heights_[near_.index_of(cell)] += weight * lift * step_;
        weights_[near_.index_of(cell)] += weight;
      }
    }
  }

  /// A mean as wide on one side as on the other, which stops short of any jump.
  void blur(Cell first, Cell along, int radius) {
    const int count = along.col == 1 ? near_.cols : near_.rows;
    const auto index = [&](int i) { return near_.index_of(stepped(first, along, i)); };
    const auto height = [&](int i) { return stored(stepped(first, along, i)); };
    line_.resize(count);
    for (int i = 0; i < count; ++i) line_[i] = heights_[index(i)];
    for (int begin = 0, end = 1; begin < count; begin = end++) {
      while (end < count && std::abs(height(end) - height(end - 1)) < 1.5F * step_) ++end;
      for (int i = begin; i < end; ++i) {
        if (weights_[index(i)] == 0) continue;
        const int half = std::min({radius, i - begin, end - 1 - i});
        double sum = 0;
        for (int k = i - half; k <= i + half; ++k) sum += line_[k];
        heights_[index(i)] =
            std::clamp(sum / (2 * half + 1), height(i) - step_ / 2.0, height(i) + step_ / 2.0);
      }
    }
  }

  Window wide_, near_;
  float step_;
  std::vector<float> stored_;
  std::vector<double> heights_, weights_, line_;
};

class SmoothedHeights final : public HeightSource {
 public:
  SmoothedHeights(std::shared_ptr<const Elevation> terraced, double step)
      : terraced_(std::move(terraced)), step_(step) {}

  [[nodiscard]] GridSize size() const override { return terraced_->size(); }
  void read(Window window, float* heights, std::ptrdiff_t stride) const override {
    const Smoothing smoothing(*terraced_, window, step_);
    for_each_cell(window, [&](Cell cell) {
      heights[(cell.row - window.row) * stride + (cell.col - window.col)] = smoothing.at(cell);
    });
  }

 private:
  std::shared_ptr<const Elevation> terraced_;
  double step_;
};

}  // namespace

std::shared_ptr<const HeightSource> without_terraces(std::shared_ptr<const Elevation> terraced,
                                                     double step) {
  return std::make_shared<SmoothedHeights>(std::move(terraced), step);
}

}  // namespace switchback
