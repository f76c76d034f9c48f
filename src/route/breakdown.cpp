#include "route/breakdown.h"

namespace switchback {

void Breakdown::add(const std::string& label, double metres, Paid paid) {
  ClassShare& sum = sums_[label];
  sum.length_m += metres;
  sum.cost += paid.cost;
  sum.penalty += paid.penalty;
}

void Breakdown::add_ground(const Piece& piece, const Stride& stride, Paid paid,
                           const CostModel& model) {
  const double metres = stride.run;
  if (samples_ == 0) return terrain_->has_trails() ? add("off trail", metres, paid) : void();
  std::vector<ClassShare> parts;
  const double pace =
      model.pace(stride.grade()) * (terrain_->has_speeds() ? speed_scale(model) : 1);
  double done = 0;
  double weights = 0;
  for_each_share(piece, [&](Cell /*cell*/, double share) {
    for (int i = 0; i < samples_; ++i) {
      ClassShare& part = parts.emplace_back(ClassShare{"", metres * share / samples_, share});
      const GridPoint point =
          piece.from + (piece.to - piece.from) * (done + share * (i + 0.5) / samples_);
      Going going;
      for (const TravelClass* kind : terrain_->classes_at(point)) {
        part.label += (part.label.empty() ? "" : " + ") + kind->label;
        // At most one of them is more than a factor.
        if (!kind->is_blocked())
          going = kind->going.friction > 0 ? going * kind->going.friction
                                           : kind->going * going.friction;
      }
      part.cost *= going.friction * pace + added_pace(going, stride.grade());
      weights += part.cost;
    }
    done += share;
  });
  for (const ClassShare& part : parts)
    add(part.label.empty() ? "other ground" : part.label, part.length_m,
        {paid.cost * part.cost / weights, paid.penalty * part.cost / weights});
}

void Breakdown::add_trail(const TravelClass* kind, double metres, Paid paid) {
  has_classes_ = has_classes_ || kind != nullptr;
  add(kind == nullptr ? "trail" : kind->label, metres, paid);
}

std::vector<ClassShare> Breakdown::shares() const {
  std::vector<ClassShare> all;
  if (!has_classes_) return all;
  for (const auto& [label, sum] : sums_)
    all.push_back({label, sum.length_m, sum.cost, sum.penalty});
  std::ranges::stable_sort(all, std::greater{}, &ClassShare::length_m);
  return all;
}

}  // namespace switchback
