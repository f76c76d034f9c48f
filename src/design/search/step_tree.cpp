#include "design/search/step_tree.h"

namespace switchback {

int StepTree::add(const StepEnd& label) {
  if (!spare_.empty()) {
    const int index = spare_.back();
    spare_.pop_back();
    labels_[index] = label;
    return index;
  }
  constexpr std::size_t batch = 4096;
  if (labels_.size() % batch == 0) charge_.add(batch * (sizeof(StepEnd) + 3 * sizeof(double)));
  labels_.push_back(label);
  return static_cast<int>(labels_.size()) - 1;
}

void StepTree::take(int index) {
  StepEnd& label = labels_[index];
  label.is_taken = true;
  label.jump = index;
  if (label.parent == StepEnd::none) return;
  const StepEnd& parent = labels_[label.parent];
  const StepEnd& first = labels_[parent.jump];
  const bool is_even = parent.steps - first.steps == first.steps - labels_[first.jump].steps;
  label.jump = is_even ? first.jump : label.parent;
}

bool StepTree::meets_itself(const StepEnd& label, const Rules& rules) const {
  if (label.steps < 3) return false;
  const StepEnd& last = labels_[label.parent];
  const double most_needed = rules.apart_m;
  const double step = label.station_m - last.station_m;
  for (const StepEnd* to = &labels_[last.parent]; to->parent != StepEnd::none;) {
    const double spare = length(label.at - to->at) - step - most_needed;
    if (spare > to->station_m - labels_[to->jump].station_m) {
      to = &labels_[to->jump];
      continue;
    }
    const StepEnd& from = labels_[to->parent];
    const auto is_near = [&](PlanePoint point, PlanePoint a, PlanePoint b, double round_m) {
      const double apart = length(point - nearest_on_segment(point, a, b));
      return apart < std::min(most_needed, 1.6 * rules.radius_m + round_m / 12) &&
             1.5 * apart < round_m;
    };
    const auto parts = [](const StepEnd& a, const StepEnd& b, const StepEnd& c, const StepEnd& d) {
      return cross(b.at - a.at, c.at - a.at) * cross(b.at - a.at, d.at - a.at) < 0;
    };
    if (spare < to->station_m - from.station_m &&
        (is_near(label.at, from.at, to->at, label.station_m - to->station_m) ||
         is_near(from.at, last.at, label.at, last.station_m - from.station_m) ||
         (parts(from, *to, last, label) && parts(last, label, from, *to))))
      return true;
    to = &from;
  }
  return false;
}

}  // namespace switchback
