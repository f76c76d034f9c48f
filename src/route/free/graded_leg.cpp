#include "route/free/graded_leg.h"

#include <numbers>

#include "route/free/pegging.h"

namespace switchback {
namespace {

struct Effort {
  int beam;
  double reversal_cells;
  bool squeezes;
  /// Of the grade limits. Other grades put the pegs in other places.
  double share_of_limit;
  /// It runs if the best line so far costs this share more than the field promised.
  double if_over;
};
constexpr Effort usual{40, 3, false, 1, 0};
constexpr std::array<Effort, 4> greater_efforts{{{200, 0.3, false, 1, 0.015},
                                                 {200, 0.3, false, 0.75, 0.03},
                                                 {200, 0.3, true, 1, 0.04},
                                                 {800, 0, true, 1, 0.06}}};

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
    // Between two centres the field runs high, which matters most near the goal.
    const double trust = std::min(1.0, grid_length(goal_ - at) / 8);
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
    const bool is_long = grid_length(goal_ - start_) > long_leg;
    if (is_long) {
      const GridRoute rough = route(spaces_->coarse, infinity);
      if (!rough.path.found()) return leg_;
      region_ = tiles_near(rough.path, band);
    }
    CostField field = guiding_field(overshoot, control_.part(0, 0.6));
    const double promised = field.least_at(joins(spaces_->fine, start_, Direction::from_seeds));
    if (promised == infinity) return leg_;
    peg(field, promised, usual);
    const double to_beat = 1.01 * leg_.line.cost;
    // Lines cost more than the promise where the ground is rough, and a long one takes long to peg.
    const auto is_over = [&](double share) {
      return leg_.line.cost > (1 + (is_long ? 3 : 1) * share) * promised;
    };
    if (is_over(0.01)) consider(route(spaces_->legal, std::min(to_beat, farthest * promised)));
    for (const Effort& effort : greater_efforts) {
      if (!is_over(effort.if_over)) break;
      if (&effort == &greater_efforts.back() && is_over(overshoot)) {
        if (to_beat > farthest * promised) consider(route(spaces_->legal, 1.01 * leg_.line.cost));
        field = guiding_field(farthest - 1, control_.silent());
      }
      peg(field, promised, effort);
    }
    if (leg_.line.points.empty() &&
        grid_length(short_of_goal_.points.back() - goal_) + moved_goal_cells_ <= 1 &&
        short_of_goal_.points.size() > 1)
      consider(short_of_goal_.points);
    leg_.nearest = short_of_goal_.points.back();
    return leg_;
  }

 private:
  /// Back from the goal.
  [[nodiscard]] SearchRequest request_on(const SearchSpace& space, Control control) const {
    SearchRequest request =
        request_between(joins(space, goal_, Direction::toward_seeds),
                        joins(space, start_, Direction::from_seeds), std::move(control));
    request.direction = Direction::toward_seeds;
    request.region = region_;
    return request;
  }

  CostField guiding_field(double beyond_best, Control control) {
    SearchRequest request = request_on(spaces_->fine, std::move(control));
    request.until.overshoot = beyond_best;
    CostField field = search_unless_hopeless(spaces_->fine, std::move(request));
    leg_.counters += field.counters;
    return field;
  }

  GridRoute route(const SearchSpace& space, double max_cost) {
    SearchRequest request = request_on(space, control_.silent());
    request.until.max_cost = max_cost;
    GridRoute found = search_grid(space, std::move(request));
    leg_.counters += found.path.counters;
    return found;
  }

  void peg(const CostField& field, double promised, const Effort& effort) {
    const double cell_cost =
        MetricReader(terrain_.elevation()).at(start_).cell_size() * traveller_->model.pace(0);
    // On a short leg, a turn that is saved may not cost much of the whole.
    const double reversal_cells = effort.reversal_cells * std::min(1.0, promised / cell_cost / 300);
    const Traveller held{traveller_->model, traveller_->max_climb * effort.share_of_limit,
                         traveller_->max_descent * effort.share_of_limit};
    const Pegged pegged =
        peg_line(terrain_, held,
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
