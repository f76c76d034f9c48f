#include "design/ground/section.h"

#include <utility>

namespace switchback {
namespace {

/// Rise over run of a slope that is given as horizontal over vertical.
double steepness(double slope) { return 1 / std::max(slope, 1e-6); }

/// Adds a strip whose depth changes evenly across it.
void add_strip(double width, double first, double last, Station& station) {
  const double high = std::max({first, last, 0.0});
  const double low = std::min({first, last, 0.0});
  const double net = width * (first + last) / 2;
  const double cut = low == 0 ? net : width * high * high / (2 * (high - low));
  station.cut_m2 += cut;
  station.fill_m2 += std::max(0.0, cut - net);
}

Catch cut_side(Site& site, const Rules& rules, PlanePoint outward, Station& station) {
  double ground = station.ground_m;
  const auto ground_at = [&](double offset) {  // Level beyond the last height that is known.
    const double height = site.height(station.at + outward * offset);
    return ground = std::isnan(height) ? ground : height;
  };
  const double edge = rules.half_width_m;
  const int strips = static_cast<int>(std::ceil(std::max(2.0, 4 * edge / site.cell_m())));
  double depth = ground - station.height_m;
  for (int i = 1; i <= strips; ++i) {
    const double next = ground_at(edge * i / strips) - station.height_m;
    add_strip(edge / strips, std::exchange(depth, next), next, station);
  }
  const bool is_cut = depth > 0;
  const double rise =
      is_cut ? steepness(rules.standard.cut_slope) : -steepness(rules.standard.fill_slope);
  const auto slope_at = [&](double offset) { return station.height_m + rise * (offset - edge); };
  double offset = edge;
  while (depth != 0 && offset < rules.reach_m) {
    double width = std::min({site.cell_m() / 4, 1.0, rules.reach_m - offset,
                             site.metres_to_corner(station.at + outward * offset, outward)});
    double next = ground_at(offset + width) - slope_at(offset + width);
    if (next * depth <= 0) {
      width *= depth / (depth - next);
      next = 0;
    }
    add_strip(width, std::exchange(depth, next), next, station);
    offset += width;
  }
  return {offset, slope_at(offset), is_cut, std::abs(depth)};
}

}  // namespace

void cut_section(Site& site, const Rules& rules, Station& station) {
  const PlanePoint left = left_of(towards(station.heading));
  const double ground = site.height(station.at);
  station.ground_m = std::isnan(ground) ? station.height_m : ground;
  station.side_slope = site.side_slope(station.at, left, rules.side_base_m);
  station.cut_m2 = station.fill_m2 = 0;
  station.left = cut_side(site, rules, left, station);
  station.right = cut_side(site, rules, left * -1, station);
}

double earthwork_cost(const Standard& standard, const Station& station) {
  return standard.cost_per_m3_cut * station.cut_m2 + standard.cost_per_m3_fill * station.fill_m2 +
         standard.cost_per_m2_wall * (station.left.wall_m + station.right.wall_m);
}

SectionEstimate::SectionEstimate(const Rules& rules) : rules_(&rules) {
  const double edge = rules.half_width_m;
  const double probe = rules.side_base_m;
  offsets_ = {-probe, -edge, 0, edge, probe};
}

SectionEstimate::Priced SectionEstimate::price(const Five& depths) const {
  Priced priced;
  add_formation(depths, priced);
  for (const bool is_cut : {false, true}) {
    add_slope(depths, 1, 0, is_cut, priced);
    add_slope(depths, 3, 4, is_cut, priced);
  }
  return priced;
}

/// Simpson's rule over each half, with the corner between cut and fill rounded.
void SectionEstimate::add_formation(const Five& depths, Priced& priced) const {
  const Standard& standard = rules_->standard;
  const double mean = (standard.cost_per_m3_cut + standard.cost_per_m3_fill) / 2;
  const double rounding = standard.width_m * 0.01;
  constexpr std::array<std::tuple<int, int, double>, 5> points{
      {{1, 1, 1}, {1, 2, 4}, {2, 2, 2}, {2, 3, 4}, {3, 3, 1}}};
  for (const auto& [a, b, twelfths] : points) {
    const double width = standard.width_m * twelfths / 12;
    const double depth = (depths[a] + depths[b]) / 2;
    const double size = std::sqrt(depth * depth + rounding * rounding);
    const double price = depth > 0 ? standard.cost_per_m3_cut : standard.cost_per_m3_fill;
    priced.cost += width * (price * (size - rounding) + mean * rounding);
    for (const int i : {a, b}) priced.by_depth[i] += width * price * depth / size / 2;
    priced.stiffness += width * mean / size;
  }
}

void SectionEstimate::add_slope(const Five& depths, int edge, int probe, bool is_cut,
                                Priced& priced) const {
  const Standard& standard = rules_->standard;
  const double sign = is_cut ? 1 : -1;
  const double gap = sign * depths[edge];
  const double onset = standard.width_m * 0.04 + rules_->swing_m;
  const double nearest_gap = gap + 0.7 * rules_->swing_m;
  if (nearest_gap < -onset) return;
  const double per_m2 = is_cut ? standard.cost_per_m3_cut : standard.cost_per_m3_fill;
  const double room = rules_->reach_m - rules_->half_width_m;
  const double per_probe = sign / (offsets_[4] - offsets_[3]);
  const double closing = steepness(is_cut ? standard.cut_slope : standard.fill_slope) -
                         (depths[probe] - depths[edge]) * per_probe;
  const double per_gap = per_m2 * room + standard.cost_per_m2_wall;
  const double per_closing = (per_m2 * room / 2 + standard.cost_per_m2_wall) * room;
  double by_gap = 0;
  double by_closing = 0;
  if (gap > 0 && gap < closing * room) {
    const double run = gap / closing;
    priced.cost += per_m2 * gap * run / 2;
    by_gap = per_m2 * run;
    by_closing = -per_m2 * run * run / 2;
    priced.stiffness += per_m2 / closing;
  } else if (gap > 0) {
    priced.cost += per_gap * gap - per_closing * std::max(closing, 0.0);
    by_gap = per_gap;
    by_closing = closing > 0 ? -per_closing : 0;
    priced.stiffness += per_gap / (gap + onset);
  }
  // On ground steeper than the slope, the thinnest sliver runs on to a wall. That jump is spread
  // out before it, which leads the line onto a full bench.
  const double spare =
      is_cut ? closing
             : closing - std::max(0.0, steepness(standard.fill_slope) - standard.full_bench_slope);
  if (spare < 0) {
    const double share = std::min(1 + nearest_gap / onset, 1.0);
    priced.cost -= per_closing * spare * share * share;
    by_closing -= per_closing * share * share;
    if (share < 1) {
      by_gap -= per_closing * spare * 2 * share / onset;
      priced.stiffness -= per_closing * spare * 2 / (onset * onset);
    }
  }
  priced.by_depth[edge] += sign * by_gap + by_closing * per_probe;
  priced.by_depth[probe] -= by_closing * per_probe;
}

SectionTable::SectionTable(const Rules& rules)
    : deepest_m_(std::clamp(std::max(rules.cut_m, rules.fill_m), 0.01,
                            std::max(4 * rules.standard.width_m, 2 * rules.radius_m))),
      per_depth_(depths / (2.05 * deepest_m_)) {
  const SectionEstimate estimate(rules);
  for (int row = 0; row < slopes; ++row) {
    double least = infinity;
    for (int i = 0; i < depths; ++i) {
      const double depth = (i - depths / 2.0) / per_depth_;
      SectionEstimate::Five across = estimate.offsets();
      for (double& value : across) value = depth + value * row / rows_per_slope;
      const double cost = rules.cost_per_m + estimate.price(across).cost;
      costs_.push_back(static_cast<float>(cost));
      const double rank = cost * (1 + 1e-9 * std::abs(depth));
      if (rank < least && depth <= rules.cut_m && -depth <= rules.fill_m)
        std::tie(least, best_[row]) = std::pair(rank, depth);
    }
  }
}

}  // namespace switchback
