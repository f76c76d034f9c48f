#include "search/trace_path.h"
#include "search/a_star.h"
#include "search/terminal_map.h"

namespace switchback {
namespace {

/// A way must be cheaper by this share to count as better.
constexpr double greed = 2e-5;
/// Moves cost more than the fans that they stand in for, as a rule by less than this share.
constexpr double greed_with_fans = 0.5;

// The field is an almost perfect h for the way back, so A* goes straight down it. Unlike following
// the lowest neighbour, that cannot loop where a step vanishes in a float, and it checks every move
// in double precision. Overstating h by `greed` keeps it from exploring equally good ways.
class FieldGuide : public PlainGuide {
 public:
  FieldGuide(const SearchSpace& space, const CostField& field,
             std::function<double(Place)> exit_cost)
      : exit_cost(std::move(exit_cost)), field_(field), has_fans_(space.has_fans()) {}

  double estimate(Place place) {
    return (1 + (has_fans_ ? greed_with_fans : greed)) * field_.of(place);
  }
  /// Only saves work: without fans, no way back leads up the field by more than rounding.
  bool may_step(Place from, Place to) {
    return has_fans_ ? field_.of(to) < infinity : field_.of(to) <= field_.of(from) * (1 + 1e-6);
  }

  std::function<double(Place)> exit_cost;

 private:
  FieldReader field_;
  bool has_fans_;
};

/// Follows the moves that explain each cell's cost. That is the whole way, unless a step costs too
/// little to show in a float.
class Descent {
 public:
  Descent(const SearchSpace& space, const CostField& field)
      : moves_(&space.moves().moves()),
        back_(opposite(field.direction())),
        pricer_(space.terrain(), space.traveller()),
        field_(field),
        per_metre_(0.98 * space.least_cost().per_metre()),
        slack_(space.has_fans() ? 1e9 : greed) {}

  /// The next cell and the cost so far. Nothing if the best move leads no lower, or
  /// `exit_cost` is less.
  std::optional<Terminal> step_from(Terminal from, double exit_cost) {
    const double here = field_(from.cell);
    if (here == infinity) return std::nullopt;
    const Metric metric = pricer_.ground().metric().at(centre_of(from.cell));
    double to_beat = std::min(exit_cost, here * (1 + slack_));
    std::optional<Terminal> best;
    // The last move goes first. It mostly explains the cost again, to within a float.
    for (std::size_t turn = 0, first = last_; turn < moves_->size(); ++turn) {
      const std::size_t i = first + turn - (first + turn < moves_->size() ? 0 : moves_->size());
      const Move& move = (*moves_)[i];
      const double there = field_(from.cell + move.step);
      if (!(there < std::min(here, to_beat)) ||
          there + per_metre_ * metric.length(centre_of(move.step)) >= to_beat)
        continue;
      const double cost = pricer_.move_cost(from.cell, move, back_);
      if (!(there + cost < to_beat)) continue;
      to_beat = there + cost * (1 - greed);
      best = {from.cell + move.step, from.cost + cost};
      last_ = i;
      if (to_beat <= here + 1.2e-7 * (here - field_.page_at(from.cell)->base)) break;
    }
    return best;
  }

 private:
  const std::vector<Move>* moves_;
  Direction back_;
  Pricer pricer_;
  FieldReader field_;
  double per_metre_;
  /// By what share a way may cost more than the field says.
  double slack_;
  std::size_t last_ = 0;
};

CellPath trace(const SearchSpace& space, const CostField& field, Terminal target, FieldGuide guide,
               const Control& control) {
  std::vector<Cell> descended;
  Descent descent(space, field);
  while (const auto next = space.trails()
                               ? std::nullopt
                               : descent.step_from(target, guide.exit_cost(target.place()))) {
    descended.push_back(std::exchange(target, *next).cell);
    if (descended.size() % 1024 == 0) control.check();
  }
  CellPath path = a_star(space, {target}, opposite(field.direction()), guide, control);
  std::ranges::reverse(path.cells);
  std::ranges::reverse(path.nodes);
  if (path.found()) path.cells.insert(path.cells.end(), descended.rbegin(), descended.rend());
  path.nodes.resize(path.cells.size(), Place{}.node);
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
  return trace(space, field, *end,
               {space, field, [&](Place place) { return seeds.cost_at(place); }}, control);
}

CellPath trace_until(const SearchSpace& space, const CostField& field, Terminal target,
                     const std::function<bool(Place)>& is_known, const Control& control) {
  return trace(
      space, field, target,
      {space, field, [&](Place place) { return is_known(place) ? field.of(place) : infinity; }},
      control);
}

}  // namespace switchback
