#include "search/trace_path.h"
#include "search/a_star.h"
#include "search/terminal_map.h"

namespace switchback {
namespace {

// The field is an almost perfect h for the way back, so A* goes straight down it. Unlike following
// the lowest neighbour, that cannot loop where a step vanishes in a float, and it checks every move
// in double precision. Overstating h by `greed` keeps it from exploring equally good ways.
class FieldGuide : public PlainGuide {
 public:
  FieldGuide(const CostField& field, std::function<double(Place)> exit_cost)
      : exit_cost(std::move(exit_cost)), field_(field) {}

  double estimate(Place place) { return (1 + greed) * field_.of(place); }
  /// Only saves work: no way back leads up the field by more than rounding.
  bool may_step(Place from, Place to) { return field_.of(to) <= field_.of(from) * (1 + 1e-6); }

  std::function<double(Place)> exit_cost;

 private:
  static constexpr double greed = 2e-5;
  FieldReader field_;
};

CellPath trace(const SearchSpace& space, const CostField& field, Terminal target, FieldGuide guide,
               const Control& control) {
  CellPath path = a_star(space, {target}, opposite(field.direction()), guide, control);
  std::ranges::reverse(path.cells);
  std::ranges::reverse(path.nodes);
  path.counters = field.counters;
  return path;
}

}  // namespace

CellPath trace_path(const SearchSpace& space, const CostField& field,
                    const std::vector<Terminal>& targets, const Control& control) {
  const auto total = [&field](const Terminal& target) {
    return field.of(target.place()) + target.cost;
  };
  const auto end = std::ranges::min_element(targets, {}, total);
  if (end == targets.end() || total(*end) == infinity) return {{}, infinity, field.counters};
  const TerminalMap seeds(field.seeds());
  return trace(space, field, *end, {field, [&](Place place) { return seeds.cost_at(place); }},
               control);
}

CellPath trace_until(const SearchSpace& space, const CostField& field, Terminal target,
                     const std::function<bool(Place)>& is_known, const Control& control) {
  return trace(space, field, target,
               {field, [&](Place place) { return is_known(place) ? field.of(place) : infinity; }},
               control);
}

}  // namespace switchback
