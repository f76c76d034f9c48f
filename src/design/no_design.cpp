#include "design/no_design.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parallel.h"
#include "switchback/base/units.h"

namespace switchback {
namespace {

std::string name_of(Limit limit, const Task& task) {
  const Standard& standard = task.rules.standard;
  switch (limit) {
    case Limit::grade:
      return fmt::format("the grade of {:g}% (`max_grade`){}",
                         std::round(1000 * std::min(standard.max_climb, standard.max_descent)) / 10,
                         standard.hairpin_grade < infinity || task.rules.has_half_rule() ||
                                 task.rules.landings || task.rules.reversals
                             ? " with the standard's other rules on grade"
                             : "");
    case Limit::half_rule:
      return "the grade's share of the side slope";
    case Limit::vertical_curve:
      return "the length of vertical curves";
    case Limit::cut:
      return fmt::format("the cut of {} (`max_cut`)", format_distance(standard.max_cut_m));
    case Limit::fill:
      return fmt::format("the fill of {} (`max_fill`)", format_distance(standard.max_fill_m));
    case Limit::barrier:
      return "the formation's clearance of blocked ground";
    case Limit::other_leg:
      return "the room between two legs";
    case Limit::track:
      return fmt::format("the {} that it may leave the track by (`track_offset`)",
                         format_distance(task.track_offset_m));
    case Limit::via:
      return "a via";
    default:
      return fmt::format("the radius of {} (`min_radius`)", format_distance(standard.min_radius_m));
  }
}

/// The limits that let a line through when each alone is eased a long way.
std::vector<std::string> binding_limits(const Terrain& terrain, const Standard& standard,
                                        const Task& task, const Control& control) {
  constexpr double much = 4;
  std::vector<std::pair<std::string, Task>> eased;
  const auto ease = [&](const std::string& name, const auto& change) {
    Standard other = standard;
    change(other);
    eased.emplace_back(name, task);
    eased.back().second.rules = Rules(other, Site(terrain, task.plane).cell_m(), 0);
  };
  ease(name_of(Limit::grade, task), [&](Standard& other) {
    other.max_climb = other.max_descent = other.hairpin_grade = infinity;
    other.side_slope_share = other.reversal_spacing_m = infinity;
    other.grade_lengths.clear();
  });
  if (std::max(standard.max_cut_m, standard.max_fill_m) < infinity)
    ease(name_of(Limit::cut, task) + " with " + name_of(Limit::fill, task), [&](Standard& other) {
      other.max_cut_m *= much;
      other.max_fill_m *= much;
    });
  ease(name_of(Limit::radius, task), [&](Standard& other) { other.min_radius_m /= much; });
  ease(fmt::format("the width of {} (`width`)", format_distance(standard.width_m)),
       [&](Standard& other) { other.width_m /= much; });
  if (!task.track.empty()) {
    ease(name_of(Limit::track, task), [](Standard& /*other*/) {});
    eased.back().second.track_offset_m *= much;
  }
  std::vector<std::string> names(eased.size());
  share_out(eased.size(), [&](std::size_t i) {
    if (!sketch_for(terrain, eased[i].second, 0, control.silent()).bends.empty())
      names[i] = eased[i].first;
  });
  std::erase(names, "");
  return names;
}

}  // namespace

std::string why_no_design(const Terrain& terrain, const Standard& standard, const Task& task,
                          const Attempt& best, const Control& control) {
  const auto place = [&](PlanePoint point) {
    return terrain.geography().describe(task.plane.to_grid(point));
  };
  if (best.line) {
    const Breach& breach = best.line->breaches.front();
    return fmt::format("no design was found; the best line cannot keep to {} at {}{}",
                       name_of(breach.limit, task),
                       place(best.line->layout.alignment.point_at(breach.station_m)),
                       task.track.empty() ? "" : "; a wider `track_offset` may give it room");
  }
  if (!best.sketch.has_way) {
    return fmt::format(
        "no design was found; the open ground near {1} is too narrow for a line {0} wide to be led "
        "through; a `track` drawn along it may help",
        format_distance(standard.width_m), place(best.sketch.nearest));
  }
  const std::vector<std::string> limits = binding_limits(terrain, standard, task, control);
  return fmt::format(
      "no design was found; the line got as far as {}, where {}", place(best.sketch.nearest),
      limits.empty() ? "its limits bind together, and easing one alone does not help"
                     : fmt::format("it is held by {}", fmt::join(limits, ", or by ")));
}

}  // namespace switchback
