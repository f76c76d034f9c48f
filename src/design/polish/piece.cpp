#include "design/polish/piece.h"

#include "design/polish/shape.h"

namespace switchback {
/// Sums one piece's costs and penalties.
class PiecePricer::Pricing {
 public:
  Pricing(const PiecePricer& pricer, const Joint& joint, PieceCost& cost)
      : pricer_(&pricer), rules_(pricer.rules_), joint_(&joint), cost_(&cost) {
    cost = {};
    cost.excess.values.fill(-infinity);
  }

  void add_curve(const Shape& shape) {
    const Standard& standard = rules_->standard;
    const ShapeCorner& own = shape.own;
    const Dual change = shape.grade_out - shape.grade_in;
    pay_for_size(own.turn, standard.cost_per_turn_deg * degrees_per_radian, 0.03);
    pay_for_size(change, standard.cost_per_grade_change_pct * 100, 0.002);
    // Where turning has a price, a slight turn is drawn as a sweep, not as a kink.
    const double sharpness =
        0.5 * standard.cost_per_turn_deg * degrees_per_radian * rules_->radius_m;
    if (sharpness > 0) {
      const Dual root = own.turn * own.arc.mapped(std::pow(own.arc.value, -0.5),
                                                  -0.5 * std::pow(own.arc.value, -1.5));
      pay(root * root * sharpness);
      curve_by(root, 2 * sharpness);
    }
    const Dual shortest{rules_->radius_m / 12};
    keep(Limit::radius, larger(own.tan_half_turn * rules_->radius_m, shortest) - own.tangent);
    if (standard.vertical_curve_k > 0)
      keep(Limit::vertical_curve, abs(change) * (105 * standard.vertical_curve_k) - own.arc);
    if (joint_->bend.is_straight) hold(Limit::straight, own.turn);
  }

  void add_tangent(const Shape& shape) {
    keep(Limit::overlap, shape.straight * -1);
    const Dual own = steepest(shape.own, shape.grade_out.value > 0);
    const Dual next = steepest(shape.next, shape.grade_out.value > 0);
    keep(Limit::grade, abs(shape.grade_out) - (own.value < next.value ? own : next),
         joint_->span_m);
    // Length is no square, but pulls the line straight as one would.
    curve_by(shape.out.heading, 0.3 * pricer_->rate_ * shape.out.length.value);
  }

  void add_section(const Spot& spot, const Dual& metres, double weight_m) {
    Site& site = *pricer_->site_;
    const SectionEstimate::Five& offsets = pricer_->sections_.offsets();
    Sloped centre = site.sloped_height(spot.at());
    if (std::isnan(centre.value)) centre = {spot.height.value};
    std::array<Sloped, 5> ground;
    SectionEstimate::Five depths;
    for (std::size_t i = 0; i < ground.size(); ++i) {
      ground[i] =
          offsets[i] == 0 ? centre : site.sloped_height(spot.at() + left_of(spot.way) * offsets[i]);
      if (std::isnan(ground[i].value)) ground[i] = centre;
      depths[i] = ground[i].value - spot.height.value;
    }
    const SectionEstimate::Priced priced = pricer_->sections_.price(depths);
    Dual rate{rules_->cost_per_m};
    const Dual run = metres * spot.reading(site.sloped_friction(spot.at()));
    if (run.value > 0) {
      Sloped by_place{rate.value + priced.cost};
      double by_heading = 0;
      double by_height = 0;
      for (std::size_t i = 0; i < ground.size(); ++i) {
        by_place.gradient = by_place.gradient + ground[i].gradient * priced.by_depth[i];
        by_heading -= priced.by_depth[i] * offsets[i] * dot(ground[i].gradient, spot.way);
        by_height -= priced.by_depth[i];
      }
      rate = spot.reading(by_place).lean(by_heading, spot.heading).lean(by_height, spot.height);
    }
    pay(run * rate);
    const Dual depth = spot.reading(centre) - spot.height;
    curve_by(depth, std::max(run.value, 0.0) * priced.stiffness);
    if (depth.value > 0)
      keep(Limit::cut, depth - rules_->cut_m, weight_m);
    else
      keep(Limit::fill, depth * -1 - rules_->fill_m, weight_m);

    if (rules_->has_half_rule()) {
      const Dual side = spot.reading(site.hillside(spot.at(), rules_->hillside_base_m));
      const auto limit = [&](double slope) {
        return rules_->smooth_grade(rules_->steepest_on(0.98 * slope));
      };
      const double here = limit(side.value);
      keep(Limit::half_rule,
           abs(spot.grade) - side.mapped(here, (limit(side.value + 1e-4) - here) / 1e-4), weight_m);
    }
    const double wanted = rules_->clearance_m;
    const Sloped room = site.clearance(
        spot.at(), wanted + std::min(joint_->shifts[Limit::barrier], 2 * wanted) + 1e-3);
    if (room.gradient != PlanePoint{} || room.value < wanted)
      keep(Limit::barrier, spot.reading(room) * -1 + wanted, weight_m);
    if (DrawnLine* drawn = pricer_->drawn_) {
      const DrawnLine::Foot foot = drawn->nearest(spot.at());
      const double away = std::clamp(foot.away_m, 1e-9, 4 * drawn->offset_m());
      const PlanePoint outward = (spot.at() - foot.at) * (1 / std::max(foot.away_m, away));
      keep(Limit::track, spot.reading({away, outward}) - 0.98 * drawn->offset_m(), weight_m);
    }
  }

  void add_marked_places(const Shape& shape) {
    for (const Fence& fence : joint_->fences) {
      const Spot spot = shape.nearest_to(fence.anchor);
      const Sloped ground = pricer_->site_->sloped_height(spot.at());
      if (std::isnan(ground.value)) continue;
      const Dual deeper = spot.reading(ground) - spot.height - fence.depth_m;
      const Dual spread =
          across(spot, fence.anchor) * cross(spot.way, fence.way) + deeper * fence.spread_per_depth;
      keep(Limit::other_leg,
           (spread - fence.room_m) * (1 / std::hypot(1, fence.spread_per_depth / 2)),
           rules_->sample_m);
    }
    for (const PlanePoint place : joint_->watched)
      add_section(shape.nearest_to(place), {}, rules_->sample_m);
    if (joint_->via) hold(Limit::via, across(shape.nearest_to(*joint_->via), *joint_->via));
  }

 private:
  /// How far the line passes to the left of a point.
  static Dual across(const Spot& spot, PlanePoint point) {
    const PlanePoint offset = spot.at() - point;
    return spot.reading({cross(spot.way, offset), left_of(spot.way)})
        .lean(-dot(spot.way, offset), spot.heading);
  }

  [[nodiscard]] Dual steepest(const ShapeCorner& corner, bool is_climb) const {
    if (corner.tangent.value <= 0) return {rules_->steepest(is_climb, 0)};
    const Dual curvature = corner.tan_half_turn / corner.tangent;
    const auto limit = [&](double at) { return rules_->steepest(is_climb, rules_->tightness(at)); };
    const double here = limit(curvature.value);
    return curvature.mapped(here, (limit(curvature.value + 1e-7) - here) / 1e-7);
  }

  void pay(const Dual& cost) {
    cost_->value += cost.value;
    for (int i = 0; i < piece_numbers; ++i) cost_->gradient[i] += cost.slopes[i];
  }
  void curve_by(const Dual& quantity, double stiffness) {
    const Dual::Slopes slopes = quantity.slopes;
    for (int row = 0; row < piece_numbers; ++row) {
      const float share = static_cast<float>(stiffness) * slopes[row];
      if (share == 0) continue;
      for (int col = 0; col < piece_numbers; ++col) cost_->hessian[row][col] += share * slopes[col];
    }
  }
  /// A price on an absolute value, whose corner is rounded.
  void pay_for_size(const Dual& quantity, double price, double rounding) {
    if (price == 0) return;
    const double size = std::sqrt(quantity.value * quantity.value + rounding * rounding);
    pay(quantity.mapped(price * (size - rounding), price * quantity.value / size));
    curve_by(quantity, price / size);
  }

  /// `excess` should be 0.
  void hold(Limit limit, const Dual& excess, double scale = 1) {
    cost_->excess[limit] = std::max(cost_->excess[limit], excess.value);
    const double weight = pricer_->weights_[limit] * scale;
    const double shifted = excess.value + joint_->shifts[limit];
    pay(excess.mapped(weight * shifted * shifted / 2, weight * shifted));
    curve_by(excess, weight);
  }
  /// `excess` should not be above 0.
  void keep(Limit limit, const Dual& excess, double scale = 1) {
    if (excess.value + joint_->shifts[limit] > 0) return hold(limit, excess, scale);
    cost_->excess[limit] = std::max(cost_->excess[limit], excess.value);
  }

  const PiecePricer* pricer_;
  const Rules* rules_;
  const Joint* joint_;
  PieceCost* cost_;
};

PiecePricer::PiecePricer(Site& site, const Rules& rules, DrawnLine* drawn, double rate)
    : site_(&site), rules_(&rules), drawn_(drawn), sections_(rules), rate_(rate) {
  const auto set = [&](std::initializer_list<Limit> limits, double metres, double unit) {
    for (const Limit limit : limits) weights_[limit] = rate * metres / (unit * unit);
  };
  using enum Limit;
  // Passing a limit by one unit costs about as much as so many metres of line, or for a limit along
  // a stretch, so many times its length.
  const double width = rules.standard.width_m;
  set({grade}, 20, std::min(rules.climb, rules.descent));
  set({half_rule}, 5, std::min(rules.climb, rules.descent));
  set({radius, overlap, vertical_curve}, 80 * rules.radius_m, rules.radius_m);
  set({cut, fill}, 200, std::clamp(std::min(rules.cut_m, rules.fill_m), width / 10, 4 * width));
  set({barrier, other_leg, track}, 150, std::max(width, rules.sample_m));
  set({via}, 100 * rules.step_m, rules.step_m / 2);
  set({straight}, 20000 * rules.step_m, 1);
}

void PiecePricer::stiffen(double factor, std::span<Joint> joints) {
  for (double& weight : weights_.values) weight *= factor;
  weights_[Limit::straight] /= factor;
  for (Joint& joint : joints) {
    for (double& shift : joint.shifts.values) shift /= factor;
  }
}

void PiecePricer::prepare(std::span<Joint> joints, int index) const {
  const Shape shape(joints, index);
  const auto samples_in = [&](double metres) {
    return std::clamp(static_cast<int>(std::ceil(metres / rules_->sample_m)), 1, 10'000);
  };
  Joint& joint = joints[index];
  joint.curve_samples = index == 0 ? 0 : samples_in(shape.own.arc.value);
  joint.tangent_samples = samples_in(shape.straight.value);
  joint.span_m = std::max(shape.out.length.value, rules_->sample_m);
}

void PiecePricer::price(std::span<const Joint> joints, int index, PieceCost& cost) const {
  const Joint& joint = joints[index];
  const Shape shape(joints, index);
  Pricing pricing(*this, joint, cost);
  if (index > 0) pricing.add_curve(shape);
  pricing.add_tangent(shape);
  for (int i = 0, count = joint.curve_samples; i < count; ++i)
    pricing.add_section(shape.on_curve((i + 0.5) / count), shape.own.arc * (1.0 / count),
                        rules_->sample_m);
  for (int i = 0, count = joint.tangent_samples; i < count; ++i)
    pricing.add_section(shape.on_tangent((i + 0.5) / count), shape.straight * (1.0 / count),
                        rules_->sample_m);
  pricing.add_marked_places(shape);
}

}  // namespace switchback
