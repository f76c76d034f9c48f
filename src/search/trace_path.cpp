#include "search/a_star.h"
#include "search/terminal_map.h"
#include "switchback/search/tile_search.h"

namespace switchback {
namespace {

// The field is an almost perfect h for the way back, so A* goes straight down it. Unlike following
// the lowest neighbour, that cannot loop where a step vanishes in a float, and it checks every move
// in double precision. Overstating h by `greed` keeps it from exploring equally good ways.
class FieldGuide : public PlainGuide {
 public:
  explicit FieldGuide(const CostField& field) : field_(field), seeds_(field.seeds()) {}

  double estimate(Cell cell) { return (1 + greed) * field_(cell); }
  [[nodiscard]] double exit_cost(Cell cell) const { return seeds_.cost_at(cell); }
  /// Only saves work: no way back leads up the field by more than rounding.
  bool may_step(Cell from, Cell to) { return field_(to) <= field_(from) * (1 + 1e-6); }

 private:
  static constexpr double greed = 2e-5;
  FieldReader field_;
  TerminalMap seeds_;
};

}  // namespace

CellPath trace_path(const SearchSpace& space, const CostField& field,
                    const std::vector<Terminal>& targets, const Control& control) {
  const auto total = [&field](const Terminal& target) {
    return field.at(target.cell) + target.cost;
  };
  const auto end = std::ranges::min_element(targets, {}, total);
  if (end == targets.end() || total(*end) == infinity) return {{}, infinity, field.counters};
  FieldGuide guide(field);
  CellPath path = a_star(space, {*end}, opposite(field.direction()), guide, control);
  std::ranges::reverse(path.cells);
  path.counters = field.counters;
  return path;
}

}  // namespace switchback
