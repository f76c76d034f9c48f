#include "switchback/text/summary.h"

#include <fmt/format.h>

#include "switchback/route/stops.h"
#include "switchback/text/quantities.h"

namespace switchback {
namespace {

std::string height_text(double metres) {
  return fmt::format("{:.{}f} m", metres, metres > 0 && metres < 10 ? 1 : 0);
}

std::string one_line(const RouteFigures& figures, const CostModel& model) {
  return fmt::format("{}{}, {}, up {}, down {}, steepest {:.0f}%", model.is_time() ? "" : "cost ",
                     format_cost(figures.cost, model.unit()), format_distance(figures.length_m),
                     height_text(figures.ascent_m), height_text(figures.descent_m),
                     figures.max_grade * 100);
}

}  // namespace

std::string headline(const Route& route) { return one_line(route.total, route.model); }

std::string summarize(const Route& route, const Geography& geography) {
  constexpr std::size_t most_listed = 10;
  const RouteFigures& total = route.total;
  std::string text = fmt::format(
      "{:<16}{} ({})\nLength          {}\nAscent          {}\nDescent         {}\nSteepest grade  "
      "{:.1f}%\nSwitchbacks     {}\n",
      route.model.is_time() ? "Time" : "Cost", format_cost(total.cost, route.model.unit()),
      route.model.name(), format_distance(total.length_m), height_text(total.ascent_m),
      height_text(total.descent_m), total.max_grade * 100, total.switchbacks);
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

}  // namespace switchback
