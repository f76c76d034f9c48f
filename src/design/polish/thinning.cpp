#include "design/polish/thinning.h"

#include "design/polish/descent.h"

namespace switchback {
namespace {

/// The bends on either side that a change at one can reach, or that the pieces it reaches rest on.
constexpr int context = 5;

/// One bend for the two at `index`, or none if they turn too far together.
std::optional<Joint> merged(std::span<const Joint> joints, int index) {
  const Joint& first = joints[index];
  const Joint& second = joints[index + 1];
  const double first_turn = turn_at(joints, index);
  const double second_turn = turn_at(joints, index + 1);
  if (std::abs(first_turn + second_turn) > 2.3 || (first.via && second.via)) return std::nullopt;
  const double share =
      (std::abs(second_turn) + 1e-3) / (std::abs(first_turn) + std::abs(second_turn) + 2e-3);
  const PlanePoint edge = second.bend.at - first.bend.at;
  const Bend& before = joints[index - 1].bend;
  const Bend& after = joints[index + 2].bend;

  Joint joint = first;
  Bend& bend = joint.bend;
  bend.at = first.bend.at + edge * share;
  if (first_turn * second_turn > 1e-3) {  // Where the outer tangents meet.
    const PlanePoint in = first.bend.at - before.at;
    const PlanePoint out = after.at - second.bend.at;
    bend.at = first.bend.at + in * (cross(edge, out) / cross(in, out));
  }
  bend.height_m = std::lerp(first.bend.height_m, second.bend.height_m, share);
  bend.tangent_m = std::min(length(bend.at - first.bend.at) + first.bend.tangent_m,
                            length(bend.at - second.bend.at) + second.bend.tangent_m);
  bend.is_straight = first.bend.is_straight && second.bend.is_straight;
  for (std::size_t k = 0; k < joint.shifts.values.size(); ++k)
    joint.shifts.values[k] = std::max(first.shifts.values[k], second.shifts.values[k]);
  joint.shifts[Limit::grade] = (first.shifts[Limit::grade] + second.shifts[Limit::grade]) / 2;
  joint.shifts[Limit::via] = first.shifts[Limit::via] + second.shifts[Limit::via];
  joint.fences.append_range(second.fences);
  if (second.via) joint.via = second.via;
  return joint;
}

/// True if the bends around `index` can be moved so that their pieces cost no more than `most`.
bool settles(const PiecePricer& pricer, std::span<Joint> joints, int index, double most) {
  for (int i = index - 1; i <= index + 1; ++i)
    joints[i].damping = std::min(joints[i].damping, pricer.damping_unit());
  Descent descent(pricer, joints, index - 1, index + 1);
  for (int step = 0; step < 6 && !(descent.cost() <= most); ++step) {
    const double before = descent.cost();
    if (before - 2 * descent.step() > most) break;
  }
  return descent.cost() <= most;
}

}  // namespace

void thin_out(const PiecePricer& pricer, std::vector<Joint>& joints, double share) {
  const Rules& rules = pricer.rules();
  const double per_curve = share * rules.standard.cost_per_curve;
  // Even where curves are free, a bend must earn its place.
  const double per_bend = 0.002 * pricer.rate() * rules.step_m + per_curve * 0.2;
  std::vector<Joint> done{joints.front()};
  std::vector<Joint> ahead(joints.rbegin(), joints.rend() - 1);  // The next is last.
  while (ahead.size() > 1) {
    const int index = std::min<int>(context, done.size());
    const int later = std::min<int>(context + 2, ahead.size());
    std::vector<Joint> around(done.end() - index, done.end());
    around.insert(around.end(), ahead.rbegin(), ahead.rbegin() + later);
    const auto adopt = [&](const std::vector<Joint>& changed) {
      std::copy_n(changed.begin(), index, done.end() - index);
      ahead.resize(ahead.size() - later);
      ahead.insert(ahead.end(), changed.rbegin(), changed.rend() - index);
    };
    const auto cost_up_to = [&](int last) {
      return Descent(pricer, around, index - 1, last).cost();
    };
    const auto curves_in = [](const Joint& joint) { return joint.bend.is_straight ? 0 : 1; };

    std::vector<Joint> changed = around;
    if (const auto joint = later > 2 ? merged(around, index) : std::nullopt) {
      const int saved = curves_in(around[index]) + curves_in(around[index + 1]) - curves_in(*joint);
      changed[index] = *joint;
      changed.erase(changed.begin() + index + 1);
      if (settles(pricer, changed, index, cost_up_to(index + 2) + per_bend + saved * per_curve)) {
        adopt(changed);
        continue;
      }
    }
    if (!around[index].bend.is_straight &&
        std::abs(turn_at(around, index)) < (per_curve > 0 ? 0.5 : 0.02)) {
      changed = around;
      changed[index].bend.is_straight = true;
      if (settles(pricer, changed, index, cost_up_to(index + 1) + per_bend + per_curve))
        adopt(changed);
    }
    done.push_back(std::move(ahead.back()));
    ahead.pop_back();
  }
  done.push_back(ahead.back());
  joints = std::move(done);
}

}  // namespace switchback
