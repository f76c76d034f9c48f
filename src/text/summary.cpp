#include "switchback/text/summary.h"

#include <fmt/format.h>

#include "switchback/route/stops.h"
#include "switchback/text/quantities.h"

namespace switchback {
namespace {

bool has_heights(const RouteFigures& figures, const CostModel& model) {
  return !model.is_level() || figures.max_grade > 0;
}

std::string one_line(const RouteFigures& figures, const CostModel& model) {
  const std::string text =
      fmt::format("{}{}, {}", model.is_time() ? "" : "cost ", main_cost(figures, model),
                  format_distance(figures.length_m));
  return !has_heights(figures, model)
             ? text
             : fmt::format("{}, up {}, down {}, steepest {:.0f}%", text,
                           format_height(figures.ascent_m), format_height(figures.descent_m),
                           figures.max_grade * 100);
}

std::string describe_cleaning(const Route& route) {
  if (!route.recording) return "Line            priced as it is, not cleaned\n";
  const Recording& recording = *route.recording;
  std::string text = fmt::format(
      "Line            a recording, cleaned of rests and GPS wander (it had {} fixes, {})\n",
      recording.fixes, format_distance(recording.raw_length_m));
  if (!recording.moving_s || !recording.elapsed_s) return text;
  text +=
      fmt::format("Recorded time   {} moving, {} elapsed\n", format_cost(*recording.moving_s, "s"),
                  format_cost(*recording.elapsed_s, "s"));
  if (!route.model.is_time() || *recording.moving_s <= 0) return text;
  const double metres_per_second =
      (route.total.cost - route.total.penalty) / *recording.moving_s / route.model.pace(0);
  return text + fmt::format("Your pace       `speed` {:.2f}{} matches the moving time\n",
                            metres_per_second * 3600 / long_length_unit().size,
                            long_length_unit().size == 1000 ? "km/h" : "mph");
}

std::string describe_spread(const CostSpread& spread, std::string_view unit) {
  std::string text = fmt::format("With DEM error  {} of {} runs have a route\n",
                                 spread.runs - spread.failed, spread.runs);
  if (spread.failed == spread.runs) return text;
  return text +
         fmt::format(
             "  mean          {}, with a standard deviation of {}\n  9 runs in 10  {} to {}\n",
             format_cost(spread.mean, unit), format_cost(spread.deviation, unit),
             format_cost(spread.low, unit), format_cost(spread.high, unit));
}

std::string describe_deviation(const Deviation& deviation) {
  std::string text = fmt::format("Known line      {:.1f}% of the length is within {} of it\n",
                                 deviation.share_within * 100, format_distance(deviation.buffer_m));
  if (std::isnan(deviation.index_m)) return text;
  return text + fmt::format("Path deviation  {}, or {:.1f}% of the straight distance\n",
                            format_distance(deviation.index_m), deviation.index_share * 100);
}

std::string describe_stretches(const Route& route) {
  constexpr std::size_t most_listed = 30;
  const std::vector<Stretch>& stretches = route.stretches;
  std::string text = fmt::format("Off trail       {}\n", format_distance(route.total.off_trail_m));
  for (std::size_t i = 0; i < std::min(stretches.size(), most_listed); ++i) {
    const Stretch& stretch = stretches[i];
    text += fmt::format("  {:>9}  {}\n", format_distance(stretch.length_m),
                        stretch.off_trail      ? "(off trail)"
                        : stretch.name.empty() ? "(unnamed trail)"
                                               : stretch.name);
  }
  if (stretches.size() > most_listed)
    text += fmt::format("  and {} more stretches, all listed in the GeoJSON\n",
                        stretches.size() - most_listed);
  return text;
}

}  // namespace

std::string main_cost(const RouteFigures& figures, const CostModel& model) {
  return format_cost(figures.cost - (model.is_time() ? figures.penalty : 0), model.unit());
}

std::string headline(const Route& route) { return one_line(route.total, route.model); }

std::string summarize(const Route& route, const Geography& geography) {
  constexpr std::size_t most_listed = 10;
  const RouteFigures& total = route.total;
  std::string text = fmt::format(
      "{:<16}{} ({})\nLength          {}\n", route.model.is_time() ? "Time" : "Cost",
      main_cost(total, route.model), route.model.name(), format_distance(total.length_m));
  if (has_heights(total, route.model)) {
    text += fmt::format(
        "Ascent          {}\nDescent         {}\nSteepest grade  {:.1f}%\nSwitchbacks     {}\n",
        format_height(total.ascent_m), format_height(total.descent_m), total.max_grade * 100,
        total.switchbacks);
    text += fmt::format("Side slope      {:.0f}% on average, {:.0f}% at most\n",
                        total.mean_side_slope * 100, total.max_side_slope * 100);
  }
  if (total.penalty != 0) {
    text += route.model.is_time()
                ? fmt::format("With penalties  {:.0f} s\n", total.cost)
                : fmt::format("Without penalties {}\n",
                              format_cost(total.cost - total.penalty, route.model.unit()));
  }
  for (std::size_t i = 0; i < std::min(route.classes.size(), 2 * most_listed); ++i) {
    const ClassShare& share = route.classes[i];
    text += fmt::format(
        "{:<16}{:>9}  {:>12}  {}\n", i == 0 ? "By class" : "", format_distance(share.length_m),
        main_cost({.cost = share.cost, .penalty = share.penalty}, route.model), share.label);
  }
  if (route.spread) text += describe_spread(*route.spread, route.model.unit());
  if (route.deviation) text += describe_deviation(*route.deviation);
  if (route.stops.empty()) text += describe_cleaning(route);
  if (!route.stretches.empty()) text += describe_stretches(route);
  for (std::size_t i = 0; route.stops.size() > 2 && i < route.legs.size(); ++i) {
    text += fmt::format("Leg {}, to {}: {}\n", i + 1, role_of(route.stops, i + 1),
                        one_line(route.legs[i], route.model));
  }
  const std::vector<Violation>& violations = route.violations;
  if (!violations.empty())
    text += fmt::format("The line breaks a limit or crosses blocked ground in {} place{}:\n",
                        violations.size(), violations.size() == 1 ? "" : "s");
  for (std::size_t i = 0; i < std::min(violations.size(), most_listed); ++i) {
    text += fmt::format("  after {}, at {}: {} for {}\n", format_distance(violations[i].distance_m),
                        geography.describe(violations[i].at), violations[i].what,
                        format_distance(violations[i].length_m));
  }
  if (violations.size() > most_listed)
    text +=
        fmt::format("  and {} more, all listed in the GeoJSON\n", violations.size() - most_listed);
  return text;
}

std::string route_name(const Plan& plan, std::size_t index) {
  return plan.name.empty() ? fmt::format("Route {}", index + 1) : plan.name;
}

std::string stop_name(const std::vector<Stop>& stops, std::size_t index) {
  if (!stops[index].name.empty()) return stops[index].name;
  return index == 0 ? "Start" : index + 1 == stops.size() ? "Goal" : fmt::format("Via {}", index);
}

Figures figures_of(const Route& route) {
  const RouteFigures& total = route.total;
  Figures figures{{route.model.is_time() ? "Time" : "Cost", main_cost(total, route.model)},
                  {"Length", format_distance(total.length_m)},
                  {"Ascent", format_height(total.ascent_m)},
                  {"Descent", format_height(total.descent_m)},
                  {"Steepest", fmt::format("{:.1f}%", total.max_grade * 100)},
                  {"Switchbacks", std::to_string(total.switchbacks)}};
  if (!has_heights(total, route.model)) figures.resize(2);
  return figures;
}

std::string describe(const RoutePoint& point, const CostModel& model) {
  return fmt::format("{}   {}   {:+.0f}%   {}", format_distance(point.distance_m),
                     length_unit().format(point.height_m), point.grade * 100,
                     main_cost({.cost = point.cost, .penalty = point.penalty}, model));
}

}  // namespace switchback
