#pragma once

#include "switchback/analysis/surface.h"

namespace switchback {

/// One stop of a journey: anywhere on any of these.
using StopChoices = std::vector<Source>;

inline bool is_one_point(const StopChoices& choices) {
  return choices.size() == 1 && choices.front().is_point;
}

/// The place on each that makes the journey through them cheapest, named as its source is. They lie
/// on the features themselves if `is_exact`, and else at cell centres. Where there is no way, they
/// are places that a planner will find none between.
std::vector<Stop> choose_stops(const SearchSpace& space, const std::vector<StopChoices>& stops,
                               bool is_exact, const Control& control = {});

}  // namespace switchback
