#pragma once

#include <functional>

#include "route/free/refine.h"

namespace switchback {

/// A line to lay out as a surveyor pegs one: from cut to cut at the best grade that is allowed,
/// turning as seldom as it pays to. Grid moves cannot hold a grade on real ground, so their best
/// path is a saw-tooth; pegs can stand anywhere between two centres.
struct PegRequest {
  GridPoint start;
  /// With none, anywhere two cells from the start will do.
  std::optional<GridPoint> goal;
  /// What is still to pay from a place at some height, given a lower bound on that. Infinity keeps
  /// the line away.
  std::function<double(GridPoint at, double height, double least)> estimate;
  /// What turning right round counts as, in cells of level travel.
  double reversal_cells = 0;
  /// If above 0, only so many of the lines that have cost about the same go on: those that promise
  /// best. The work then grows only with the line's length.
  int beam = 0;
  double max_cost = infinity;
  /// Lets it zigzag within a cell, where blocked cells leave no other way.
  bool squeezes = false;
  /// If set, says which steps from peg to peg may not be taken, and the line does not cross itself
  /// either.
  std::function<bool(GridPoint from, GridPoint to)> forbids{};
};

struct Pegged {
  /// Its cost leaves the turn charges out.
  PricedLine line;
  /// If not, it is the line that came nearest.
  bool arrives = false;
};

Pegged peg_line(const Terrain& terrain, const Traveller& traveller, const PegRequest& request,
                const Control& control);

/// The share of a reversal that a turn of this many radians counts as.
double turn_weight(double radians);

}  // namespace switchback
