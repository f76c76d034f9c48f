#include "map/labels.h"

#include <fmt/format.h>

#include "switchback/text/quantities.h"

namespace switchback {
namespace {

constexpr double patch_side = 4;

Cell patch_at(Pixel at) {
  return {floor_to_int(at.x / patch_side), floor_to_int(at.y / patch_side)};
}

/// A place where a label could lie along a level's line.
struct Perch {
  double flaw;  ///< Roughly, the pixels by which the line strays from the label.
  Pixel at;
  double angle;
  std::size_t level;
};

std::vector<Perch> perches_on(const Frame& frame, const HeightGrid& values,
                              const std::vector<double>& levels) {
  constexpr double stride = 7;
  const auto value = [&](double x, double y) { return values.at(frame.place_of({x, y})); };
  std::vector<Perch> perches;
  const auto consider = [&](Pixel at, std::size_t level) {
    const double east = value(at.x + 8, at.y) - value(at.x - 8, at.y);
    const double south = value(at.x, at.y + 8) - value(at.x, at.y - 8);
    const double angle = upright(std::atan2(east, south));
    double strays = 0;
    for (const double along : {-20, -10, 10, 20})
      strays += std::abs(value(at.x + along * std::cos(angle), at.y - along * std::sin(angle)) -
                         levels[level]);
    const double flaw = 4 * strays / std::hypot(east, south) + std::abs(angle);
    perches.push_back({std::isnan(flaw) ? 1e9 : flaw, at, std::isnan(angle) ? 0 : angle, level});
  };
  for (double y = stride; y < frame.area().height; y += stride) {
    for (double x = stride; x < frame.area().width; x += stride) {
      const double here = value(x, y);
      for (const Pixel step : {Pixel{stride, 0}, Pixel{0, stride}}) {
        const double next = value(x + step.x, y + step.y);
        if (std::isnan(here + next)) continue;
        const auto level = std::ranges::upper_bound(levels, std::min(here, next));
        if (level == levels.end() || *level > std::max(here, next)) continue;
        const double share = (*level - here) / (next - here);
        consider({x + share * step.x, y + share * step.y}, level - levels.begin());
      }
    }
  }
  std::ranges::stable_sort(perches, {}, &Perch::flaw);
  return perches;
}

}  // namespace

Labels::Labels(const Frame& frame)
    : frame_(&frame),
      patches_{0, 0, patch_at({frame.area().width, 0}).col, patch_at({0, frame.area().height}).row},
      uses_(patches_.cells()) {}

void Labels::mark(Pixel at, Use use) {
  if (!frame_->area().contains(at) || !patches_.contains(patch_at(at))) return;
  Use& held = uses_[patches_.index_of(patch_at(at))];
  held = std::max(held, use);
}

void Labels::keep_clear(std::span<const Pixel> line, double width) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Pixel from = line[i - 1];
    const Pixel way{line[i].x - from.x, line[i].y - from.y};
    const int steps = static_cast<int>(std::min(std::hypot(way.x, way.y) / 2, 1e4)) + 1;
    for (int step = 0; step < steps; ++step) {
      for (const Pixel side : {Pixel{-1, 0}, Pixel{1, 0}, Pixel{0, -1}, Pixel{0, 1}})
        mark({from.x + way.x * step / steps + side.x * width / 2,
              from.y + way.y * step / steps + side.y * width / 2},
             Use::line);
    }
  }
}

void Labels::keep_clear(const Area& area) {
  for (double y = area.top; y <= area.bottom(); y += 2) {
    for (double x = area.left; x <= area.right(); x += 2) mark({x, y}, Use::text);
  }
}

bool Labels::claim(const Label& label, double width, Use may_cover) {
  const Pixel way{std::cos(label.style.angle), -std::sin(label.style.angle)};
  std::vector<Pixel> covered;
  for (double along = -label.style.align * width; along < (1 - label.style.align) * width + 2;
       along += 3) {
    for (const double up : {-0.5, -0.25, 0.0, 0.25, 0.5}) {
      const Pixel at{label.at.x + along * way.x + up * label.style.size * way.y,
                     label.at.y + along * way.y - up * label.style.size * way.x};
      if (!frame_->area().contains(at, patch_side + 1) ||
          uses_[patches_.index_of(patch_at(at))] > may_cover)
        return false;
      covered.push_back(at);
    }
  }
  for (const Pixel at : covered) keep_clear({at.x - 2, at.y - 2, 4, 4});
  placed_.push_back(label);
  return true;
}

void Labels::add_beside(Pixel mark, double radius, const std::string& words, Lettering style,
                        bool is_needed) {
  if (words.empty()) return;
  style.has_halo = true;
  const double width = text_width(words, style);
  const auto on = [&](Pixel side, double gap) {
    style.align = side.x == 0 ? 0.5 : side.x > 0 ? 0 : 1;
    return Label{{mark.x + side.x * gap, mark.y + side.y * (gap + style.size / 2)}, words, style};
  };
  constexpr std::array<Pixel, 8> sides{
      {{0, -1}, {1, 0}, {-1, 0}, {0, 1}, {0.7, -0.8}, {-0.7, -0.8}, {0.7, 0.8}, {-0.7, 0.8}}};
  for (const Use may_cover : {Use::nothing, Use::line, Use::text}) {
    for (const double gap : {radius + 5, radius + 10}) {
      if (std::ranges::any_of(sides,
                              [&](Pixel side) { return claim(on(side, gap), width, may_cover); }))
        return;
    }
    if (!is_needed) return;
  }
  placed_.push_back(on(sides[mark.x < frame_->area().width / 2 ? 1 : 2],
                       radius + 5));  // It is wider than the map.
}

void Labels::add_levels(const HeightGrid& values, const std::vector<double>& levels,
                        std::vector<Label> labels, bool is_needed) {
  constexpr double most_flaw = 2.5;
  constexpr double spacing = 360;
  std::vector<double> widths(labels.size());
  std::ranges::transform(labels, widths.begin(),
                         [](const Label& one) { return text_width(one.words, one.style); });
  std::vector<std::vector<Pixel>> used(levels.size());
  for (const Perch& perch : perches_on(*frame_, values, levels)) {
    std::vector<Pixel>& others = used[perch.level];
    const auto is_near = [&](Pixel other) {
      return std::hypot(other.x - perch.at.x, other.y - perch.at.y) < spacing;
    };
    if ((perch.flaw > most_flaw && !(is_needed && others.empty())) ||
        std::ranges::any_of(others, is_near))
      continue;
    Label& label = labels[perch.level];
    label.at = perch.at;
    label.style.angle = perch.angle;
    if (claim(label, widths[perch.level], Use::nothing)) others.push_back(perch.at);
  }
}

void Labels::add_isolines(const Backdrop& backdrop, const MapContent& content) {
  std::vector<Label> labels;
  labels.reserve(content.isolines.size());
  for (const double level : content.isolines)
    labels.push_back({{},
                      format_cost(level, content.cost_unit),
                      {14, 0.5, isoline_color(labels.size()), 0, true, true}});
  if (!labels.empty()) add_levels(backdrop.costs, content.isolines, labels, true);
}

void Labels::add_contours(const Backdrop& backdrop) {
  if (backdrop.contour_interval_m == 0) return;
  const HeightRange range = backdrop.heights.range();
  const double step = 5 * backdrop.contour_interval_m;
  std::vector<double> levels;
  std::vector<Label> labels;
  for (double i = std::floor(range.lowest / step) + 1; i * step < range.highest; ++i) {
    levels.push_back(i * step + 0.0);
    labels.push_back({{},
                      fmt::format("{:g}", levels.back() / length_unit().size),
                      {11, 0.5, {104, 64, 32}, 0, false, true}});
  }
  add_levels(backdrop.heights, levels, labels, false);
}

}  // namespace switchback
