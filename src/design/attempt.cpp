#include "design/attempt.h"

#include "base/parallel.h"

namespace switchback {
namespace {

std::optional<DrawnLine> drawn_line_of(const Task& task) {
  if (task.track.empty()) return std::nullopt;
  return std::optional<DrawnLine>(std::in_place, task.track, task.track_offset_m);
}

Attempt attempt(const Terrain& terrain, const Task& task, const Task& searched, bool is_backward,
                int effort, const Control& control) {
  Attempt made{sketch_for(terrain, is_backward ? searched.reversed() : searched, effort, control)};
  if (made.sketch.bends.empty()) return made;
  if (is_backward) made.sketch.reverse();
  control.report(0.5);
  Site site(terrain, task.plane);
  std::optional<DrawnLine> drawn = drawn_line_of(task);
  made.line = polish(site, task.rules, made.sketch, drawn ? &*drawn : nullptr, control);
  return made;
}

}  // namespace

Task Task::reversed() const {
  Task other = *this;
  other.rules = rules.reversed();
  std::ranges::reverse(other.stops);
  std::ranges::reverse(other.track);
  return other;
}

Sketch sketch_for(const Terrain& terrain, const Task& task, int effort, const Control& control) {
  Site site(terrain, task.plane);
  const SectionTable sections(task.rules);
  std::optional<DrawnLine> drawn = drawn_line_of(task);
  const std::unique_ptr<Guide> guide =
      drawn ? guide_along(*drawn, task.rules)
            : guide_through(site, task.rules, sections, task.stops, effort, control);
  return search_line(site, task.rules, sections, *guide, task.stops.front(), effort, control);
}

Attempt best_attempt(const Terrain& terrain, const Task& task, const Control& control) {
  constexpr int most_effort = 2;
  const int tries = task.track.empty() ? 3 : 6;  // Along a track, they are quick.
  const auto rank = [](const Attempt& one) {
    return std::tuple(one.cost(), one.line ? one.line->breaches.size() : SIZE_MAX,
                      !one.sketch.has_way);
  };
  std::optional<Attempt> best;
  Task searched = task;
  for (int tried = 0; tried < tries && !(best && best->cost() < infinity); ++tried) {
    const int effort = std::min(tried, most_effort);
    std::array<Attempt, 2> both;
    share_out(both.size(), [&](std::size_t i) {
      const bool reports = i == 0 && effort == 0;
      both[i] =
          attempt(terrain, task, searched, i == 1, effort, reports ? control : control.silent());
    });
    Attempt& better = both[rank(both[1]) < rank(both[0]) ? 1 : 0];
    if (better.line) {
      searched.rules = searched.rules.cautious();
      searched.track_offset_m *= 0.92;
    }
    const bool is_hopeless = !better.line && effort == most_effort;
    if (!best || rank(better) <= rank(*best)) best = std::move(better);
    if (is_hopeless) break;
  }
  return std::move(best).value();
}

}  // namespace switchback
