#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <vector>

#include "switchback/terrain/layer.h"

namespace switchback {

/// sRGB, with alpha not multiplied in.
struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;

  friend bool operator==(Color, Color) = default;
};

/// `share` of `to`, from 0 to 1, and the rest of `from`. The result has the alpha of `from`.
inline Color mix(Color from, Color to, float share) {
  const int weight = static_cast<int>(share * 256);
  const auto channel = [weight](int a, int b) {
    return static_cast<std::uint8_t>((a * (256 - weight) + b * weight + 128) >> 8);
  };
  return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue),
          from.alpha};
}

/// `top` laid over `below` by its alpha.
inline Color over(Color below, Color top) {
  return mix(below, top, static_cast<float>(top.alpha) / 255);
}

/// Colours at rising values, blended between them and constant beyond.
struct Ramp {
  struct Step {
    float value;
    Color color;
  };
  std::span<const Step> steps;

  [[nodiscard]] Color operator()(double value) const;
};

/// By share of the height range, from 0 to 1.
extern const Ramp elevation_ramp;
/// The same for a moon or planet where nothing grows.
extern const Ramp barren_ramp;
/// By the ground's rise over run.
extern const Ramp slope_ramp;
/// By share of a GradeScale, from 0 to 1.
extern const Ramp grade_ramp;
/// By share of the cost range, from 0 to 1.
extern const Ramp cost_ramp;
/// By share of the logarithm of the greatest count, from 0 to 1.
extern const Ramp count_ramp;

/// A line of a legend.
struct Key {
  std::string name;
  Color color;
  bool is_line = false;
};
/// Unless one has that name already.
void add_key(std::vector<Key>& keys, Key key);

inline constexpr Color water_color{140, 184, 214};
inline constexpr Color cut_color{240, 150, 100};
inline constexpr Color fill_color{110, 165, 230};
inline constexpr Color wall_color{150, 30, 170};
inline constexpr Color formation_color{250, 250, 250};
Color trail_color(Passage passage);

/// Green for the first of `count` stops, red for the last, and blue between.
Color stop_color(std::size_t index, std::size_t count);
/// Tells routes apart when several are shown.
Color route_color(std::size_t index);
Color isoline_color(std::size_t index);
/// Tells areas apart.
Color patch_color(std::size_t index);
/// A translucent wash.
Color obstacle_color(Obstacle obstacle);
std::string obstacle_name(Obstacle obstacle);

}  // namespace switchback
