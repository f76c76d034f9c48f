#include "switchback/text/design_summary.h"

#include <fmt/format.h>

#include <span>

#include "switchback/base/units.h"

namespace switchback {
namespace {

std::string metres(double value) { return length_unit().format(value, 1); }
std::string percent(double grade) { return fmt::format("{:.3g}%", grade * 100); }

}  // namespace

Figures quantities_of(const Design& design) {
  const DesignFigures& total = design.total;
  Figures figures{
      {"Cost", fmt::format("{} ({})", with_thousands(total.cost), design.standard.name)},
      {"Length", fmt::format("{}, {} wide", format_distance(total.length_m),
                             metres(design.standard.width_m))},
      {"Cut", fmt::format("{}, {} at the deepest", volume_unit().format(total.cut_m3),
                          metres(total.max_cut_m))},
      {"Fill", fmt::format("{}, {} at the highest", volume_unit().format(total.fill_m3),
                           metres(total.max_fill_m))},
      {"Ascent", format_height(total.ascent_m)},
      {"Descent", format_height(total.descent_m)},
      {"Steepest grade", fmt::format("{:.1f}%", total.max_grade * 100)},
      {"Curves", total.curves == 0 ? "none"
                                   : fmt::format("{}, the tightest of {} radius", total.curves,
                                                 metres(total.min_radius_m))},
      {"Hairpins", std::to_string(total.hairpins)},
      {"Side slope", fmt::format("{:.0f}% on average, {:.0f}% at most", total.mean_side_slope * 100,
                                 total.max_side_slope * 100)},
      {"Full bench", total.full_bench_m == 0 ? "none" : format_distance(total.full_bench_m)},
      {"Walls", design.walls.empty()
                    ? "none"
                    : fmt::format("{}, of {}", design.walls.size(),
                                  area_unit().format(total.wall_m2, total.wall_m2 < 1 ? 2 : 1))}};
  if (design.standard.reversal_spacing_m < infinity)
    figures.emplace_back("Built reversals", std::to_string(design.reversals.size()));
  if (!design.standard.grade_lengths.empty())
    figures.emplace_back("Built landings", std::to_string(design.landings.size()));
  return figures;
}

Figures limits_of(const Standard& standard) {
  Figures figures{{"Formation", metres(standard.width_m)},
                  {"Slopes, H:V", fmt::format("cut {:g}:1, fill {:g}:1", standard.cut_slope,
                                              standard.fill_slope)}};
  const auto add = [&](const std::string& label, double limit, const std::string& text) {
    if (limit > 0 && limit < infinity) figures.emplace_back(label, text);
  };
  add("Steepest climb", standard.max_climb, percent(standard.max_climb));
  add("Steepest descent", standard.max_descent, percent(standard.max_descent));
  add("In hairpins", standard.hairpin_grade,
      fmt::format("{}, up to {} radius", percent(standard.hairpin_grade),
                  metres(standard.hairpin_radius_m)));
  add("By side slope", standard.side_slope_share,
      fmt::format("{:g} of it, above {}", standard.side_slope_share,
                  percent(standard.side_slope_free_grade)));
  for (const GradeLength& row : standard.grade_lengths)
    add("Above " + percent(row.above), 1, metres(row.max_length_m) + " between rests");
  add("Reversals", standard.reversal_spacing_m, "every " + metres(standard.reversal_spacing_m));
  add("Least radius", standard.min_radius_m, metres(standard.min_radius_m));
  add("Vertical curves", standard.vertical_curve_k,
      length_unit().format(standard.vertical_curve_k, 2) + " for each 1%");
  add("Deepest cut", standard.max_cut_m, metres(standard.max_cut_m));
  add("Highest fill", standard.max_fill_m, metres(standard.max_fill_m));
  add("Full bench above", standard.full_bench_slope,
      percent(standard.full_bench_slope) + ", where it can be");
  add("Walls beyond", standard.reach_m, metres(standard.reach_m));
  return figures;
}

std::string headline(const Design& design) {
  const DesignFigures& total = design.total;
  return fmt::format("cost {}, {}, cut {}, fill {}", with_thousands(total.cost),
                     format_distance(total.length_m), volume_unit().format(total.cut_m3),
                     volume_unit().format(total.fill_m3));
}

std::string describe(const Wall& wall) {
  return fmt::format("{}, holds {}", wall.is_left ? "left" : "right",
                     wall.holds_cut ? "cut" : "fill");
}

std::string summarize(const Design& design, const Geography& geography) {
  constexpr std::size_t most_listed = 10;
  std::string text;
  for (const auto& [label, value] : quantities_of(design)) {
    text += fmt::format("{:<16}{}\n", label, value);
    if (label != "Walls") continue;
    for (const Wall& wall :
         std::span(design.walls).first(std::min(design.walls.size(), most_listed))) {
      const PlanePoint at = design.alignment.point_at(wall.station_m);
      text += fmt::format("  from {}, at {}: {} long, up to {} high, {}\n",
                          format_station(wall.station_m),
                          geography.describe(design.plane.to_grid(at)), metres(wall.length_m),
                          length_unit().format(wall.height_m, 2), describe(wall));
    }
    if (design.walls.size() > most_listed)
      text += fmt::format("  and {} more, all listed in the GeoJSON\n",
                          design.walls.size() - most_listed);
  }
  return text;
}

std::string describe(const Station& station) {
  const double depth = station.ground_m - station.height_m;
  return fmt::format("{}   {}   {:+.1f}%   {} {}", format_station(station.station_m),
                     metres(station.height_m), station.grade * 100, depth < 0 ? "fill" : "cut",
                     metres(std::abs(depth)));
}

}  // namespace switchback
