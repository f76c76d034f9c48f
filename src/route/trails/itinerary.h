#pragma once

#include "route/trails/approaches.h"

namespace switchback {

/// A line as parts that are on the ground and on trails by turns.
struct Itinerary {
  struct Part {
    Polyline points;
    bool is_on_ground = true;
  };
  std::vector<Part> parts;
  /// What the search took it to cost.
  double cost = infinity;

  void add(std::span<const GridPoint> points, bool is_on_ground);
  [[nodiscard]] Polyline line() const;
};

/// The way between two stops that needs no node, if they meet the same link.
Itinerary along_one_link(const SearchSpace& space, const std::vector<Approach>& from,
                         const std::vector<Approach>& to);

/// The cheaper of that and a path, if one was found, with the approaches that its ends have.
Itinerary itinerary_of(const SearchSpace& space, CellPath path, Direction direction,
                       const std::vector<Approach>& from = {},
                       const std::vector<Approach>& to = {});

}  // namespace switchback
