#include "switchback/render/color.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace switchback {
namespace {

using Step = Ramp::Step;

constexpr std::array elevation_steps{Step{0.00F, {142, 178, 138}}, Step{0.14F, {170, 196, 146}},
                                     Step{0.30F, {210, 216, 164}}, Step{0.46F, {232, 219, 170}},
                                     Step{0.62F, {220, 192, 150}}, Step{0.78F, {205, 182, 162}},
                                     Step{0.90F, {226, 220, 214}}, Step{1.00F, {252, 252, 252}}};
constexpr std::array barren_steps{Step{0.00F, {146, 148, 160}}, Step{0.50F, {208, 204, 196}},
                                  Step{1.00F, {250, 246, 234}}};
constexpr std::array slope_steps{Step{0.00F, {244, 244, 232}}, Step{0.18F, {196, 222, 160}},
                                 Step{0.36F, {250, 222, 110}}, Step{0.58F, {242, 142, 62}},
                                 Step{0.84F, {200, 48, 52}},   Step{1.20F, {104, 36, 116}}};
constexpr std::array grade_steps{Step{0.00F, {20, 100, 235}}, Step{0.28F, {0, 196, 208}},
                                 Step{0.55F, {255, 214, 10}}, Step{0.80F, {255, 110, 10}},
                                 Step{1.00F, {214, 12, 60}}};
constexpr std::array cost_steps{Step{0.00F, {255, 240, 120}}, Step{0.25F, {250, 164, 70}},
                                Step{0.50F, {222, 84, 100}}, Step{0.75F, {140, 50, 140}},
                                Step{1.00F, {48, 36, 120}}};
constexpr std::array count_steps{Step{0.00F, {252, 208, 80}}, Step{0.35F, {252, 164, 56}},
                                 Step{0.60F, {240, 96, 40}}, Step{0.80F, {180, 16, 64}},
                                 Step{1.00F, {56, 8, 72}}};

}  // namespace

const Ramp elevation_ramp{elevation_steps};
const Ramp barren_ramp{barren_steps};
const Ramp slope_ramp{slope_steps};
const Ramp grade_ramp{grade_steps};
const Ramp cost_ramp{cost_steps};
const Ramp count_ramp{count_steps};

Color Ramp::operator()(double value) const {
  if (!(value > steps.front().value)) return steps.front().color;
  for (std::size_t i = 1; i < steps.size(); ++i) {
    if (value > steps[i].value) continue;
    const Step& low = steps[i - 1];
    return mix(low.color, steps[i].color,
               (static_cast<float>(value) - low.value) / (steps[i].value - low.value));
  }
  return steps.back().color;
}

Color stop_color(std::size_t index, std::size_t count) {
  if (index == 0) return {26, 152, 80};
  return index + 1 == count ? Color{214, 39, 40} : Color{44, 110, 203};
}

Color route_color(std::size_t index) {
  constexpr std::array<Color, 6> colors{
      {{208, 28, 56}, {28, 92, 208}, {150, 48, 184}, {236, 128, 0}, {0, 140, 132}, {64, 64, 72}}};
  return colors[index % colors.size()];
}

Color patch_color(std::size_t index) {
  const auto channel = [hue = 2.39996 *
                              static_cast<double>(index)](double offset) {  // The golden angle.
    return static_cast<std::uint8_t>(165 + 85 * std::cos(hue + offset));
  };
  return {channel(0), channel(2.094), channel(4.189)};
}

Color isoline_color(std::size_t index) {
  constexpr std::array<Color, 4> colors{
      {{16, 84, 150}, {104, 28, 150}, {150, 16, 64}, {24, 24, 40}}};
  return colors[index % colors.size()];
}

void add_key(std::vector<Key>& keys, Key key) {
  if (!std::ranges::contains(keys, key.name, &Key::name)) keys.push_back(std::move(key));
}

std::string obstacle_name(Obstacle obstacle) {
  const Color color = obstacle_color(obstacle);
  for (const auto& [like, name] : {std::pair(Obstacle::wall, "wall"),
                                   {Obstacle::barrier, "barrier"},
                                   {Obstacle::outside_area, "out of bounds"},
                                   {Obstacle::cliff, "cliff"}}) {
    if (color == obstacle_color(like)) return name;
  }
  return "water";
}

Color trail_color(Passage passage) {
  return {36, 24, 32, static_cast<std::uint8_t>(passage == Passage::tunnel ? 90 : 255)};
}

Color obstacle_color(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::none:
    case Obstacle::hole:
    case Obstacle::board_land:
      return {0, 0, 0, 0};
    case Obstacle::wall:
      return {58, 62, 76, 240};
    case Obstacle::barrier:
    case Obstacle::blocked_class:
      return {40, 96, 176, 190};
    case Obstacle::outside_area:
    case Obstacle::uncovered:
    case Obstacle::elevation:
      return {84, 84, 96, 130};
    case Obstacle::cliff:
      return {176, 32, 48, 170};
    case Obstacle::board_water:
    case Obstacle::level:
    case Obstacle::sea:
    case Obstacle::below_sea:
      break;
  }
  return {96, 156, 208, 220};
}

}  // namespace switchback
