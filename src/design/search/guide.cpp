#include "design/search/guide.h"

#include <utility>

#include "search/best_first.h"

namespace switchback {
namespace {

constexpr double spacing_in_steps = 1.3;
/// The field goes on to this share beyond the cost of the start.
constexpr double first_slack = 0.25;
/// The share of the greatest cut or fill that it may use to pass a bump.
constexpr double leeway_share = 0.2;
/// Where it must wind.
constexpr double steps_per_hairpin = 35;
/// The price of height is a mean over about so many steps ahead.
constexpr double steps_remembered = 8;

struct Node {
  float cost = std::numeric_limits<float>::infinity();
  /// Of the best line on from here. It may leave the ground, so that bumps are not climbed.
  float height = 0;
  float height_price = 0;
  int target = 0;
  bool is_closed = false;
  bool is_known = false;
  bool is_start = false;
  // The ground.
  float clearance = 0;
  float ideal_height = 0;
  float friction = 1;
  float east_slope = 0;
  float north_slope = 0;
};

/// The field of one leg, as a problem for best_first.
class LegField {
 public:
  using State = Cell;
  struct Priority {
    double f;
    bool operator<(const Priority& other) const { return f < other.f; }
    [[nodiscard]] bool reaches(double cost) const { return f >= cost; }
  };

  LegField(Site& site, const Rules& rules, const SectionTable& sections, const Places& from,
           const Places& to, LegField* next, int effort)
      : site_(&site),
        rules_(&rules),
        sections_(&sections),
        to_(&to),
        next_(next),
        nodes_(to.front(), spacing_between(from, to, effort)),
        slack_(first_slack * (1 << 2 * effort)),
        least_rate_(from.size() == 1 ? rules.cost_per_m * site.terrain().least_friction() : 0),
        start_(from.front()),
        nearest_(to.front()) {
    for (const PlanePoint place : from)
      for_each_in_sight(place, [](Cell /*at*/, Node& node) { node.is_start = true; });
  }

  [[nodiscard]] PlanePoint nearest_to_start() const { return nearest_; }

  [[nodiscard]] Guide::Outlook outlook(PlanePoint point) {
    const GridPoint at = nodes_.position_of(point);
    const Cell corner{floor_to_int(at.col), floor_to_int(at.row)};
    const GridPoint beyond = at - centre_of(corner);
    double weights = 0;
    Guide::Outlook sum{0};
    for (const Cell step : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
      const Node& node = nodes_[corner + step];
      if (!node.is_closed) continue;
      const double weight = 1e-6 + (step.col == 0 ? 1 - beyond.col : beyond.col) *
                                       (step.row == 0 ? 1 - beyond.row : beyond.row);
      weights += weight;
      sum.cost += weight * node.cost;
      sum.height_m += weight * node.height;
      sum.height_price += weight * node.height_price;
    }
    if (weights > 0)
      return {sum.cost / weights, sum.height_m / weights, sum.height_price / weights};
    const Node* best = best_near(point);
    return best == nullptr ? Guide::Outlook{} : Guide::Outlook{best->cost, best->height};
  }

  [[nodiscard]] std::optional<PlanePoint> target(PlanePoint point) {
    if (to_->size() == 1) return to_->front();
    const Node& nearest = nodes_[nodes_.node_near(point)];
    const Node* node = nearest.is_closed ? &nearest : best_near(point);
    return node == nullptr ? std::nullopt : std::optional((*to_)[node->target]);
  }

  template <class Reach>
  void start(const Reach& reach) {
    for (int i = 0; i < std::ssize(*to_); ++i) {
      const PlanePoint place = (*to_)[i];
      const auto height = static_cast<float>(site_->height(place));
      const double rest = next_ == nullptr ? 0 : next_->outlook(place).cost_from(height);
      if (rest == infinity) continue;
      least_rest_ = std::min(least_rest_, rest);
      const Node end{.cost = static_cast<float>(rest), .height = height, .target = i};
      for_each_in_sight(place, [&](Cell at, Node& node) {
        const Node way = stepped_back(end, node, place - nodes_.place_of(at));
        if (way.cost < node.cost) reach(at, (node = way).cost);
      });
    }
  }

  template <class Reach>
  void expand(Cell at, const Reach& reach) {
    constexpr std::array<Cell, 4> quarter{{{1, 0}, {1, 1}, {2, 1}, {1, 2}}};
    const Node& here = nodes_[at];
    for (Cell step : quarter) {
      for (int turn = 0; turn < 4; ++turn, step = {-step.row, step.col}) {
        Node& node = known(at + step);
        if (node.is_closed || node.clearance <= 0) continue;
        const PlanePoint from = nodes_.place_of(at + step);
        const PlanePoint to = nodes_.place_of(at);
        const Node way = stepped_back(here, node, to - from);
        if (way.cost < node.cost &&
            (here.clearance + node.clearance > length(to - from) + 2 * rules_->clearance_m ||
             has_passage(from, to, std::min(here.clearance, node.clearance))))
          reach(at + step, (node = way).cost);
      }
    }
  }

  [[nodiscard]] double estimate(Cell at) const {
    return least_rate_ * length(nodes_.place_of(at) - start_);
  }
  bool close(Cell at) {
    const PlanePoint place = nodes_.place_of(at);
    if (length(place - start_) < length(nearest_ - start_)) nearest_ = place;
    return !std::exchange(nodes_[at].is_closed, true);
  }
  /// More than the start's own cost, so that the field covers the ways round.
  [[nodiscard]] double final_cost(Cell at) {
    const Node& node = nodes_[at];
    const double turning_room = 40 * rules_->step_m * rules_->cost_per_m * node.friction;
    return node.is_start ? node.cost + slack_ * (node.cost - least_rest_ + 4 * turning_room)
                         : infinity;
  }
  [[nodiscard]] static Priority priority(double f, double /*g*/) { return {f}; }

 private:
  /// The nodes are capped in number, so that time grows with the line's length, not its square.
  [[nodiscard]] double spacing_between(const Places& from, const Places& to, int effort) const {
    double span = infinity;
    for (const PlanePoint place : from) span = std::min(span, length(place - to.front()));
    for (const PlanePoint place : to) span = std::min(span, length(place - from.front()));
    const double usual = spacing_in_steps * rules_->step_m;
    return std::max(usual, std::sqrt(usual * span / 200)) / (1 + effort * 0.7);
  }

  Node& known(Cell at) {
    Node& node = nodes_[at];
    if (std::exchange(node.is_known, true)) return node;
    const PlanePoint place = nodes_.place_of(at);
    const double up_to = std::min(1.2 * nodes_.spacing(), 32 * site_->cell_m());
    node.clearance = site_->clearance(place, up_to + rules_->clearance_m).value;
    if (node.clearance <= 0) return node;
    const double base = std::max(rules_->side_base_m, rules_->step_m / 3);
    node.east_slope = site_->side_slope(place, {1, 0}, base);
    node.north_slope = site_->side_slope(place, {0, 1}, base);
    node.ideal_height = site_->height(place) - sections_->best_depth_m(slope_of(node));
    node.friction = site_->friction(place);
    return node;
  }
  static double slope_of(const Node& node) { return length({node.east_slope, node.north_slope}); }

  template <class Visit>
  void for_each_in_sight(PlanePoint place, const Visit& visit) {
    for_each_cell(window_of(nodes_.node_near(place)).grown(1), [&](Cell at) {
      Node& node = known(at);
      if (node.clearance > 0 && has_passage(place, nodes_.place_of(at), node.clearance))
        visit(at, node);
    });
  }

  const Node* best_near(PlanePoint point) {
    const Node* best = nullptr;
    for_each_cell(window_of(nodes_.node_near(point)).grown(1), [&](Cell at) {
      const Node& node = nodes_[at];
      if (node.is_closed && (best == nullptr || node.cost < best->cost)) best = &node;
    });
    return best;
  }

  /// Straight, or bent to one side, which finds a gap that is narrower than the lattice.
  bool has_passage(PlanePoint from, PlanePoint to, double room_at_ends) {
    const double room = std::min(rules_->half_width_m, 0.9 * room_at_ends);
    if (site_->is_clear(from, to, room)) return true;
    return std::ranges::any_of(std::array{0.15, -0.15, 0.3, -0.3}, [&](double aside) {
      const PlanePoint bend = (from + to) * 0.5 + left_of(to - from) * aside;
      return site_->is_clear(bend, to, room) && site_->is_clear(bend, from, room);
    });
  }

  /// `node` with the cost of going on by `way` to `ahead`.
  [[nodiscard]] Node stepped_back(const Node& ahead, Node node, PlanePoint way) const {
    const double run = length(way);
    const double slope = slope_of(node);
    const bool is_climb = ahead.height > node.ideal_height;
    double grade = rules_->steepest(is_climb, 0);
    if (rules_->has_half_rule())
      grade = std::min(grade, rules_->smooth_grade(rules_->steepest_on(slope)));
    const double short_by = std::max(0.0, std::abs(ahead.height - node.ideal_height) - grade * run);
    const double leeway =
        std::min(is_climb ? rules_->fill_m : rules_->cut_m, sections_->deepest_m());
    const double off = std::min(short_by, leeway_share * leeway);
    const double detour = (short_by - off) / grade;

    const double depth = sections_->best_depth_m(slope);
    const double sign = is_climb ? 1 : -1;
    const double rate = sections_->cost_per_m(slope, depth - sign * off * 0.5) * node.friction;
    const double winding =
        rate + hairpin_cost(slope) * node.friction / (steps_per_hairpin * rules_->step_m);
    node.cost = ahead.cost + run * rate + detour * winding;
    node.height = node.ideal_height + sign * off;
    const double memory = std::min(1.0, (run + detour) / (steps_remembered * rules_->step_m));
    const double price = short_by > 0 ? sign * (detour > 0 ? winding : rate * 0.5) / grade : 0;
    node.height_price = ahead.height_price + memory * (price - ahead.height_price);
    node.target = ahead.target;
    return node;
  }

  /// Half of it is in cut and half in fill. One that is too deep must be made elsewhere.
  [[nodiscard]] double hairpin_cost(double slope) const {
    const double radius = rules_->radius_m;
    const double depth = radius * std::max(0.0, slope - 1.5 * rules_->steepest(true, 1));
    const double excess = std::max(0.0, 2 * depth / (rules_->cut_m + rules_->fill_m + 1e-3) - 0.8);
    const double rate = sections_->cost_per_m(slope * 0.7, 0.7 * depth) +
                        sections_->cost_per_m(slope * 0.7, -0.7 * depth) - 2 * rules_->cost_per_m;
    return (2 * radius * rate + 180 * rules_->standard.cost_per_turn_deg) *
           (1 + 2 * std::min(excess, 1.0));
  }

  Site* site_;
  const Rules* rules_;
  const SectionTable* sections_;
  const Places* to_;
  LegField* next_;
  Lattice<Node> nodes_;
  double slack_;
  double least_rate_;  ///< For the estimate, which needs a single start.
  PlanePoint start_, nearest_;
  double least_rest_ = infinity;
};

class FieldGuide final : public Guide {
 public:
  FieldGuide(Site& site, const Rules& rules, const SectionTable& sections,
             std::span<const Places> stops, int effort, const Control& control)
      : legs_(stops.size() - 1) {
    LegField* next = nullptr;
    for (std::size_t i = legs_.size(); i-- > 0; next = legs_[i].get()) {
      legs_[i] =
          std::make_unique<LegField>(site, rules, sections, stops[i], stops[i + 1], next, effort);
      if (best_first(*legs_[i], control).cost < infinity) continue;
      dead_end_ = legs_[i]->nearest_to_start();
      break;
    }
  }

  [[nodiscard]] int legs() const override { return static_cast<int>(legs_.size()); }
  Outlook outlook(PlanePoint point, int leg, double /*along_m*/) override {
    return legs_[leg]->outlook(point);
  }
  std::optional<PlanePoint> target(PlanePoint point, int leg, double /*along_m*/) override {
    return legs_[leg]->target(point);
  }
  [[nodiscard]] std::optional<PlanePoint> dead_end() const override { return dead_end_; }

 private:
  std::vector<std::unique_ptr<LegField>> legs_;
  std::optional<PlanePoint> dead_end_;
};

class TrackGuide final : public Guide {
 public:
  TrackGuide(DrawnLine& line, const Rules& rules)
      : line_(&line),
        rate_(rules.cost_per_m),
        reach_m_(std::hypot(line.offset_m(), 1.1 * rules.step_m)),
        step_m_(rules.step_m) {}

  [[nodiscard]] int legs() const override { return 1; }
  Outlook outlook(PlanePoint point, int /*leg*/, double along_m) override {
    const DrawnLine::Foot foot = line_->nearest_from(point, along_m, reach_m_);
    if (foot.away_m > line_->offset_m()) return {};
    return {.cost = (line_->length_m() - foot.along_m) * rate_, .along_m = foot.along_m};
  }
  std::optional<PlanePoint> target(PlanePoint /*point*/, int /*leg*/, double along_m) override {
    return along_m + 2 * step_m_ + line_->offset_m() > line_->length_m()
               ? std::optional(line_->end())
               : std::nullopt;
  }

 private:
  DrawnLine* line_;
  double rate_;
  double reach_m_;
  double step_m_;
};

}  // namespace

std::unique_ptr<Guide> guide_through(Site& site, const Rules& rules, const SectionTable& sections,
                                     std::span<const Places> stops, int effort,
                                     const Control& control) {
  return std::make_unique<FieldGuide>(site, rules, sections, stops, effort, control);
}

std::unique_ptr<Guide> guide_along(DrawnLine& line, const Rules& rules) {
  return std::make_unique<TrackGuide>(line, rules);
}

}  // namespace switchback
