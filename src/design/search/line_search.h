#pragma once

#include "design/bend.h"
#include "design/search/guide.h"

namespace switchback {

/// A first line, which keeps the rules at the few places where it was tested.
struct Sketch {
  /// Empty if the search did not arrive.
  std::vector<Bend> bends;
  /// Each via's place, and a bend beside it.
  std::vector<std::pair<PlanePoint, std::size_t>> vias{};
  double cost = infinity;
  /// If it did not: the nearest that it came, and false if the guide saw no way at all.
  PlanePoint nearest{};
  bool has_way = true;

  void reverse();
};

/// A* over place, heading and height, in steps along arcs. States that are alike merge, and only so
/// many are taken up at each distance from the goal; each step of `effort` allows more.
Sketch search_line(Site& site, const Rules& rules, const SectionTable& sections, Guide& guide,
                   const Places& starts, int effort, const Control& control);

}  // namespace switchback
