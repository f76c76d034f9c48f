#include "design/figures.h"
#include <utility>

namespace switchback {
namespace {

/// A lower one is a stone at the toe of the slope.
constexpr double least_wall_m = 0.01;

std::vector<Wall> walls_along(std::span<const Station> stations) {
  const double step = stations[1].station_m;
  std::vector<Wall> walls;
  for (const auto side : {&Station::left, &Station::right}) {
    bool is_open = false;
    for (const Station& station : stations) {
      const Catch& end = station.*side;
      if (end.wall_m < least_wall_m) {
        is_open = false;
        continue;
      }
      const double from = std::max(0.0, station.station_m - step / 2);
      const double metres =
          std::min(stations.back().station_m, station.station_m + step / 2) - from;
      if (!std::exchange(is_open, true))
        walls.push_back(
            {.station_m = from, .is_left = side == &Station::left, .holds_cut = end.is_cut});
      walls.back().length_m += metres;
      walls.back().area_m2 += metres * end.wall_m;
      walls.back().height_m = std::max(walls.back().height_m, end.wall_m);
    }
  }
  std::ranges::stable_sort(walls, {}, &Wall::station_m);
  return walls;
}

void count_curves(const Alignment& alignment, const Rules& rules, DesignFigures& total) {
  constexpr double least_turn = 135 / degrees_per_radian;
  double turned = 0;
  for (const Element& element : alignment.elements) {
    const bool is_tight = element.radius_m() < 3 * rules.radius_m;
    if (is_tight ? turned * element.turn() < 0 : element.length_m > 2 * rules.radius_m) turned = 0;
    if (!element.is_arc()) continue;
    ++total.curves;
    total.min_radius_m = std::min(total.min_radius_m, element.radius_m());
    const bool was_hairpin = std::abs(turned) > least_turn;
    turned += is_tight ? element.turn() : 0;
    total.hairpins += !was_hairpin && std::abs(turned) > least_turn ? 1 : 0;
  }
}

DesignFigures figures_of(const Design& design, const Rules& rules) {
  const Station& end = design.stations.back();
  DesignFigures total{end.cost, end.station_m, end.cut_m3, end.fill_m3};
  const double step = design.stations[1].station_m;
  for (const Station* at = design.stations.data(); at <= &end; ++at) {
    const double metres = at->station_m == 0 || at == &end ? step / 2 : step;
    const double rise = at == &end ? 0 : at[1].height_m - at->height_m;
    (rise > 0 ? total.ascent_m : total.descent_m) += std::abs(rise);
    total.max_cut_m = std::max(total.max_cut_m, at->ground_m - at->height_m);
    total.max_fill_m = std::max(total.max_fill_m, at->height_m - at->ground_m);
    total.max_side_slope = std::max(total.max_side_slope, std::abs(at->side_slope));
    total.mean_side_slope += std::abs(at->side_slope) * metres / end.station_m;
    if (at->fill_m2 == 0 && std::abs(at->side_slope) >= std::min(1 / rules.standard.fill_slope,
                                                                 rules.standard.full_bench_slope))
      total.full_bench_m += metres;
  }
  for (const Knot& knot : design.alignment.profile)
    total.max_grade = std::max(total.max_grade, std::abs(knot.grade));
  for (const Wall& wall : design.walls) total.wall_m2 += wall.area_m2;
  count_curves(design.alignment, rules, total);
  return total;
}

std::vector<Station> stakes_of(Site& site, const Rules& rules, const Design& design,
                               double spacing_m) {
  const std::vector<Station>& stations = design.stations;
  std::vector<Station> stakes;
  for (int i = 0; i * spacing_m < stations.back().station_m - 0.005; ++i) {
    Station& stake = stakes.emplace_back(station_at(site, rules, design.alignment, i * spacing_m));
    const double place = stake.station_m / stations[1].station_m;
    const Station* before = &stations[static_cast<std::size_t>(place)];
    for (const auto sum : {&Station::cut_m3, &Station::fill_m3, &Station::cost})
      stake.*sum = std::lerp(before[0].*sum, before[1].*sum, place - std::floor(place));
  }
  stakes.push_back(stations.back());
  return stakes;
}

}  // namespace

Design design_of(Site& site, const Rules& rules, const Brief& brief, const Layout& layout) {
  Design design{{}, brief.standard, brief.plane, layout.alignment};
  design.stations = survey(site, rules, layout.alignment, rules.station_spacing_m);
  design.stakes = stakes_of(site, rules, design, brief.stake_spacing_m);
  design.walls = walls_along(design.stations);
  design.total = figures_of(design, rules);
  for (const double station_m : layout.landings)
    design.landings.push_back(station_at(site, rules, layout.alignment, station_m));
  for (const double station_m : layout.reversals)
    design.reversals.push_back(station_at(site, rules, layout.alignment, station_m));
  return design;
}

const Station& Design::station_near(double station_m) const {
  return stations[std::clamp<long>(std::lround(station_m / stations[1].station_m), 0,
                                   std::ssize(stations) - 1)];
}

Route Design::as_route() const {
  Route route{.stops = stops, .model = CostModel::level("cost"), .comparison = comparison};
  for (const Station& at : stations)
    route.points.push_back({plane.to_grid(at.at), at.height_m, at.station_m, at.cost, at.grade});
  route.total = {.cost = total.cost,
                 .length_m = total.length_m,
                 .ascent_m = total.ascent_m,
                 .descent_m = total.descent_m,
                 .max_grade = total.max_grade,
                 .switchbacks = total.hairpins};
  return route;
}

}  // namespace switchback
