#include "route/free/graded_leg.h"

#include <numbers>

#include "route/free/pegging.h"

namespace switchback {
namespace {

struct Effort {
  int beam;
  double reversal_cells;
  bool squeezes;
  /// It runs if the best line so far costs over this many times what the field promised.
  double if_over;
};
constexpr Effort usual{40, 3, false, 0};
constexpr std::array<Effort, 3> greater{
    {{200, 0.3, false, 1.02}, {200, 0.3, true, 1.045}, {800, 0, true, 1.2}}};

/// The field covers the ways that cost up to this share more than the best.
constexpr double overshoot = 0.15;
/// No line is pegged on past this many times the promised cost.
constexpr double farthest = 2.5;
/// Beyond this many cells, the coarse graph first chooses a band of ground of this half width.
constexpr double long_leg = 600;
constexpr int band = 64;

/// What is still to pay from a peg, by the field.
class Guide {
 public:
  Guide(const SearchSpace& space, const CostField& field, GridPoint goal)
      : pricer_(space.terrain(), space.traveller()),
        field_(field),
        metric_(pricer_.ground().metric().at(goal)),
        goal_(goal) {}

  double operator()(GridPoint at, double height, double least) {
    const CutSides sides = sides_of(at);
    const double low = field_(sides.low);
    const double high = field_(sides.high);
    const bool is_on_side = sides.low.col == sides.high.col || sides.low.row == sides.high.row;
    const double by_field = is_on_side && low + high < infinity ? low + sides.weight * (high - low)
                                                                : by_nearby_centre(at, height);
    // The field must pass through cell centres, so it runs a little high, and most of all near the
    // goal.
    const double trust = std::min(0.9, grid_length(goal_ - at) / 8);
    return least + trust * std::max(0.0, by_field - least);
  }

 private:
  double by_nearby_centre(GridPoint at, double height) {
    double best = infinity;
    for_each_cell(window_of(cell_at(at)).grown(1), [&](Cell cell) {
      if (field_(cell) >= best) return;
      const double run = std::max(metric_.length(centre_of(cell) - at), 1e-9);
      best = std::min(
          best, field_(cell) +
                    pricer_.piece_cost(run, (pricer_.ground().height(cell) - height) / run,
                                       pricer_.going(Piece{centre_of(cell),
                                                           centre_of(cell) + GridPoint{0.01, 0}})));
    });
    return best;
  }

  Pricer pricer_;
  FieldReader field_;
  Metric metric_;
  GridPoint goal_;
};

/// The stop; or, on a sharp peak or in a pit, the nearest point within a cell that legal legs lead
/// away from.
GridPoint foothold(const Terrain& terrain, const Traveller& traveller, GridPoint stop,
                   const Control& control) {
  Pricer pricer(terrain, any_traveller());
  const double cell_cost = pricer.ground().metric().at(stop).cell_size() * traveller.model.pace(0);
  const auto can_leave = [&](GridPoint from) {
    const auto outward = [=](GridPoint at, double /*height*/, double /*least*/) {
      return 30 * cell_cost * std::max(0.0, 2 - grid_length(at - from));
    };
    return peg_line(terrain, traveller,
                    {.start = from, .goal = {}, .estimate = outward, .squeezes = true}, control)
        .arrives;
  };
  if (can_leave(stop)) return stop;
  for (const double cells : {0.125, 0.25, 0.5, 1.0}) {
    for (int eighths = 0; eighths < 8; ++eighths) {
      const double angle = eighths * std::numbers::pi / 4;
      const GridPoint near = snapped(stop + GridPoint{std::cos(angle), std::sin(angle)} * cells);
      if (pricer.cautious_leg_cost(stop, near) < infinity && can_leave(near)) return near;
    }
  }
  return stop;
}

/// The same traveller's limits, for the way back.
Traveller reversed(const Traveller& traveller) {
  const GradeRange grades = traveller.grades();
  return {any_traveller().model, -grades.lowest, grades.highest};
}

class Attempts {
 public:
  Attempts(const GradedSpaces& spaces, GridPoint start, GridPoint goal, Control control)
      : spaces_(&spaces),
        terrain_(spaces.legal.terrain()),
        traveller_(&spaces.legal.traveller()),
        start_(foothold(terrain_, *traveller_, start, control)),
        goal_(foothold(terrain_, reversed(*traveller_), goal, control)),
        moved_goal_cells_(grid_length(goal_ - goal)),
        control_(std::move(control)) {}

  GradedLeg run() {
    if (grid_length(goal_ - start_) > long_leg) {
      const GridRoute rough = search(spaces_->coarse, 0, infinity);
      if (!rough.path.found()) return leg_;
      region_ = tiles_near(rough.path, band);
    }
    GridRoute led = search(spaces_->fine, overshoot, infinity, control_.part(0, 0.6));
    if (!led.path.found()) return leg_;
    const double promised = led.path.cost;
    peg(*led.field, promised, usual);
    const double to_beat = 1.01 * leg_.line.cost;
    if (leg_.line.cost > promised)
      consider(search(spaces_->legal, 0, std::min(to_beat, farthest * promised)));
    for (const Effort& effort : greater) {
      if (leg_.line.cost <= effort.if_over * promised) break;
      if (&effort == &greater.back()) {
        if (to_beat > farthest * promised)
          consider(search(spaces_->legal, 0, 1.01 * leg_.line.cost));
        led = search(spaces_->fine, farthest - 1, infinity);
      }
      peg(*led.field, promised, effort);
    }
    if (leg_.line.points.empty() &&
        grid_length(short_of_goal_.points.back() - goal_) + moved_goal_cells_ <= 1 &&
        short_of_goal_.points.size() > 1)
      consider(short_of_goal_.points);
    leg_.nearest = short_of_goal_.points.back();
    return leg_;
  }

 private:
  GridRoute search(const SearchSpace& space, double beyond_best, double max_cost,
                   const std::optional<Control>& reporting = {}) {
    SearchRequest request = request_between(joins(space, goal_, Direction::toward_seeds),
                                            joins(space, start_, Direction::from_seeds),
                                            reporting.value_or(control_.silent()));
    request.direction = Direction::toward_seeds;
    request.until.overshoot = beyond_best;
    request.until.max_cost = max_cost;
    request.region = region_;
    GridRoute found = search_grid(space, std::move(request));
    leg_.counters += found.path.counters;
    return found;
  }

  void peg(const CostField& field, double promised, const Effort& effort) {
    const double cell_cost =
        MetricReader(terrain_.elevation()).at(start_).cell_size() * traveller_->model.pace(0);
    // On a short leg, a turn that is saved may not cost much of the whole.
    const double reversal_cells = effort.reversal_cells * std::min(1.0, promised / cell_cost / 300);
    const Pegged pegged =
        peg_line(terrain_, *traveller_,
                 {start_, goal_, Guide(spaces_->fine, field, goal_), reversal_cells, effort.beam,
                  std::min(leg_.line.cost, farthest * promised + 30 * cell_cost), effort.squeezes},
                 control_);
    if (pegged.arrives) {
      consider(pegged.line.points);
    } else if (grid_length(pegged.line.points.back() - goal_) <
               grid_length(short_of_goal_.points.back() - goal_)) {
      short_of_goal_ = pegged.line;
    }
  }

  void consider(const GridRoute& found) {
    if (!found.path.found()) return;
    Polyline line = found.centres();
    line.insert(line.begin(), start_);
    line.push_back(goal_);
    consider(line);
  }

  void consider(const Polyline& line) {
    if (PricedLine refined = refine(terrain_, *traveller_, line, 0, control_);
        refined.cost < leg_.line.cost)
      leg_.line = std::move(refined);
  }

  const GradedSpaces* spaces_;
  Terrain terrain_;
  const Traveller* traveller_;
  GridPoint start_, goal_;
  double moved_goal_cells_;
  Control control_;
  TileSet region_;
  GradedLeg leg_;
  PricedLine short_of_goal_{{start_}};
};

}  // namespace

GradedLeg plan_graded_leg(const GradedSpaces& spaces, GridPoint start, GridPoint goal,
                          const Control& control) {
  return Attempts(spaces, start, goal, control).run();
}

}  // namespace switchback
