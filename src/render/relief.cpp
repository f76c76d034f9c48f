#include "switchback/render/relief.h"

#include <fmt/format.h>

#include <bit>

#include "base/parallel.h"
#include "switchback/base/units.h"
#include "terrain/landform.h"

namespace switchback {
namespace {

/// The height and the rise per metre eastward and northward.
struct Relief {
  float height = 0;
  float east = 0;
  float north = 0;
};

/// Slopes are interpolated, not taken from interpolated heights, so close views show no facets.
class Slopes {
 public:
  Slopes(const HeightGrid& grid, const Compass& compass)
      : grid_(&grid), reliefs_(grid.heights.size()) {
    const auto per_metre = [&grid](Gradient gradient, GridPoint way) {
      return static_cast<float>((gradient.by_col * way.col + gradient.by_row * way.row) /
                                grid.step);
    };
    for (std::size_t i = 0; i < reliefs_.size(); ++i) reliefs_[i].height = grid.heights[i];
    for_each_cell(grid.samples.grown(-1), [&](Cell sample) {
      const std::size_t i = grid.samples.index_of(sample);
      if (std::isnan(grid.heights[i])) return;
      const float* height = &grid.heights[i];
      const std::ptrdiff_t stride = grid.samples.cols;
      // Plain differences are crisper than Horn's, which serve beside holes.
      Gradient gradient{(height[1] - height[-1]) / 2, (height[stride] - height[-stride]) / 2};
      if (std::isnan(gradient.by_col + gradient.by_row)) gradient = gradient_at(height, stride);
      reliefs_[i] = {*height, per_metre(gradient, compass.east),
                     per_metre(gradient, compass.north)};
    });
  }

  /// In a hole this gives the ground beside it, so that filtering a texture draws no dark fringe.
  [[nodiscard]] Relief at(GridPoint point, bool& is_hole) const {
    const GridPoint place = grid_->to_samples(point);
    const Cell corner{floor_to_int(place.col), floor_to_int(place.row)};
    const auto across = static_cast<float>(place.col - corner.col);
    const auto down = static_cast<float>(place.row - corner.row);
    Relief sum;
    float weights = 0;
    for (const Cell step : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
      if (!grid_->samples.contains(corner + step)) continue;
      const Relief& relief = reliefs_[grid_->samples.index_of(corner + step)];
      if (std::isnan(relief.height)) continue;
      const float weight =
          (step.col == 0 ? 1 - across : across) * (step.row == 0 ? 1 - down : down) + 1e-9F;
      sum = {sum.height + weight * relief.height, sum.east + weight * relief.east,
             sum.north + weight * relief.north};
      weights += weight;
    }
    is_hole = std::isnan(grid_->sample(cell_at(place)));
    return weights > 0 ? Relief{sum.height / weights, sum.east / weights, sum.north / weights}
                       : sum;
  }

 private:
  const HeightGrid* grid_;
  std::vector<Relief> reliefs_;
};

/// As on a printed map: warm light, cool shadow, and a little darkening with steepness alone.
Color shaded(Color tint, const Relief& relief, float shading) {
  constexpr Color shadow{34, 44, 78};
  constexpr Color light{255, 252, 232};
  constexpr float sun_up = 0.68F;
  const float east = relief.east * shading;
  const float north = relief.north * shading;
  const float upright = 1 / std::sqrt(1 + east * east + north * north);
  const float lit =
      (0.56F * east - 0.47F * north + sun_up) * upright - sun_up - 0.22F * (1 - upright);
  return lit > 0 ? mix(tint, light, std::min(lit * 1.7F, 0.6F))
                 : mix(tint, shadow, 0.92F * -lit / (0.42F - lit));
}

Color with_contours(Color color, const Relief& relief, double interval, double pixel_metres,
                    double density) {
  constexpr Color ink{104, 64, 32};
  const double rise_per_pixel = std::hypot(relief.east, relief.north) * pixel_metres + 1e-9;
  const double line = std::round(relief.height / interval);
  const bool is_index = std::fmod(line, 5) == 0;
  const double pixels_off = std::abs(relief.height - line * interval) / rise_per_pixel;
  const double cover = std::clamp((is_index ? 0.7 : 0.3) * density + 0.5 - pixels_off, 0.0, 1.0);
  // Lines fade where they crowd, and level ground has none.
  const double room =
      std::clamp(interval * (is_index ? 5 : 1) / rise_per_pixel / density / 2 - 0.6, 0.0, 1.0);
  return rise_per_pixel < 1e-6
             ? color
             : mix(color, ink, static_cast<float>((is_index ? 0.7 : 0.55) * cover * room));
}

}  // namespace

Window Picture::cells() const {
  Window window;
  for (const Cell corner : {Cell{0, 0}, Cell{width, 0}, Cell{0, height}, Cell{width, height}}) {
    window = window.joined_with(window_of(cell_at(place_of(corner.col - 0.5, corner.row - 0.5))));
  }
  return window;
}

void Picture::for_each_row(const std::function<void(Color* first, int y)>& paint) {
  pixels.resize(static_cast<std::size_t>(width) * height);
  share_out(height, [&](std::size_t y) { paint(&pixels[y * width], static_cast<int>(y)); });
}

int Picture::step() const {
  const double cells = std::min(grid_length(per_x), grid_length(per_y));
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::max(1.0, cells + 1e-9))));
}

double round_step(double span, int lines) {
  const double rough = std::max(span, 1e-9) / lines;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double digit = rough / power;
  return power * (digit < 1.5 ? 1 : digit < 3.5 ? 2 : digit < 7.5 ? 5 : 10);
}

std::pair<double, std::string> round_scale(double metres) {
  const Unit unit = unit_for_scale(1.34 * metres);  // It may be rounded up by so much.
  const double count = round_step(metres / unit.size, 1);
  return {count * unit.size, fmt::format("{:g} {}", count, unit.symbol)};
}

double contour_interval(HeightRange range, int lines) {
  return length_unit().size *
         round_step((range.highest - range.lowest) / length_unit().size, lines);
}

std::string contour_caption(double interval_m) {
  if (interval_m == 0) return {};
  return fmt::format("Contours every {:g} {}", interval_m / length_unit().size,
                     length_unit().symbol);
}

ReliefStyle ReliefStyle::fitted(const HeightGrid& heights, const Compass& compass,
                                const Geography& geography) {
  constexpr double pleasing_slope = 0.42;
  ReliefStyle style{.range = heights.range(), .compass = compass, .has_sea = geography.is_earth()};
  if (!geography.is_earth() && !geography.is_flat()) style.heights_ramp = &barren_ramp;
  if (style.range.empty()) style.range = {0, 0};
  double squares = 0;
  double count = 1e-9;
  for (std::size_t i = 1; i < heights.heights.size(); i += 7) {
    const double rise = heights.heights[i] - heights.heights[i - 1];
    if (std::isnan(rise) || rise == 0 || i % heights.samples.cols == 0) continue;
    squares += 2 * rise * rise;
    ++count;
  }
  const double cells_per_metre = std::hypot(compass.east.col, compass.north.col);
  const double slope = std::sqrt(squares / count) * cells_per_metre / heights.step;
  style.shading = std::clamp(pleasing_slope / std::max(slope, 1e-9), 1.0, 3.0);
  return style;
}

void paint_relief(Picture& picture, const HeightGrid& heights, const ReliefStyle& style) {
  constexpr Color paper{236, 234, 226};
  const Slopes slopes(heights, style.compass);
  const double span = std::max(style.range.highest - style.range.lowest, 0.1);
  const double top_of_ramp = style.top_of_ramp();
  const double cells_per_metre =
      std::sqrt(std::abs(style.compass.east.col * style.compass.north.row -
                         style.compass.east.row * style.compass.north.col));
  const double pixel_metres = grid_length(picture.per_x) / cells_per_metre;
  picture.for_each_pixel([&](Color& pixel, GridPoint place) {
    bool is_hole = false;
    const Relief relief = slopes.at(place, is_hole);
    Color tint = paper;
    if (style.tint == Tint::elevation) {
      tint = (*style.heights_ramp)((relief.height - style.range.lowest) / span * top_of_ramp);
    } else if (style.tint == Tint::slope) {
      tint = slope_ramp(std::hypot(relief.east, relief.north));
    }
    const bool is_sea =
        style.has_sea && relief.height == 0 && relief.east == 0 && relief.north == 0;
    if (is_sea && !is_hole) tint = water_color;
    // Imagery has shadows of its own.
    const bool is_image = style.tint == Tint::kept && pixel.alpha > 0;
    pixel = shaded(is_image ? over(tint, pixel) : tint, relief,
                   static_cast<float>(style.shading * (is_image ? 0.45 : 1)));
    if (style.contour_interval_m > 0) {
      pixel = with_contours(pixel, relief, style.contour_interval_m, pixel_metres, picture.density);
    }
    pixel.alpha = is_hole ? 0 : 255;
  });
}

}  // namespace switchback
