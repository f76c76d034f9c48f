#pragma once

// The geometry of the leg rule: how a straight leg is cut into pieces, and which cells each piece
// meets. Grid moves, free legs and recorded tracks all go through these functions.

#include <array>
#include <cmath>

#include "switchback/terrain/coordinates.h"

namespace switchback {

/// In cells. A point this near a row or column of centres lies on it.
inline constexpr double snap_tolerance = 1e-3;

inline GridPoint snapped(GridPoint point) {
  const auto snap = [](double value) {
    const double nearest = floor_to_int(value + 0.5);
    return std::abs(value - nearest) <= snap_tolerance ? nearest : value;
  };
  return {snap(point.col), snap(point.row)};
}

/// In cells, from a point to the leg between two others.
inline double grid_distance(GridPoint point, GridPoint from, GridPoint to) {
  const GridPoint span = to - from;
  const GridPoint offset = point - from;
  const double squared = std::max(span.col * span.col + span.row * span.row, 1e-18);
  return grid_length(
      offset -
      span * std::clamp((offset.col * span.col + offset.row * span.row) / squared, 0.0, 1.0));
}

/// A part of a leg that stays within one square of four cell centres.
struct Piece {
  GridPoint from;
  GridPoint to;
  /// True if `to` is a cut, not the end of the leg.
  bool ends_at_cut = false;

  [[nodiscard]] GridPoint middle() const { return (from + to) * 0.5; }
  /// The cells at the corners of its square: the only ones that it can touch.
  [[nodiscard]] Window corners() const {
    return {floor_to_int(middle().col), floor_to_int(middle().row), 2, 2};
  }
};

/// Cuts a leg wherever it crosses a row or column of centres, and visits the pieces in order.
/// Stops, and returns false, when `visit` returns false.
template <class Visit>
bool for_each_piece(GridPoint from, GridPoint to, Visit&& visit) {
  /// The lines of centres that the leg crosses along one axis.
  struct Crossings {
    double line, step, per_cell, start, end;

    Crossings(double start, double end)
        : line(end > start ? floor_to_int(start) + 1 : -floor_to_int(-start) - 1),
          step(end > start ? 1 : -1),
          per_cell(1 / (end - start)),
          start(start),
          end(end) {}
    /// How far along the leg the next one lies, from 0 to 1.
    [[nodiscard]] double next() const {
      return (end - line) * step > 0 ? (line - start) * per_cell : infinity;
    }
  };
  from = snapped(from);
  to = snapped(to);
  Crossings cols(from.col, to.col);
  Crossings rows(from.row, to.row);
  GridPoint last = from;
  while (true) {
    const double at_col = cols.next();
    const double at_row = rows.next();
    const double along = std::min(at_col, at_row);
    if (along == infinity) break;
    Crossings& crossed = at_col <= at_row ? cols : rows;
    crossed.line += crossed.step;
    const GridPoint cut = snapped(from + (to - from) * along);
    if (cut == last || cut == to) continue;
    if (!visit(Piece{last, cut, true})) return false;
    last = cut;
  }
  return last == to || visit(Piece{last, to, false});
}

/// The two centres that a cut lies between: the same one twice if it is on a centre.
struct CutSides {
  Cell low;
  Cell high;
  double weight = 0;  ///< Of `high`.
};

inline CutSides sides_of(GridPoint cut) {
  const Cell low{floor_to_int(cut.col), floor_to_int(cut.row)};
  const GridPoint beyond = cut - centre_of(low);
  return {low, low + Cell{static_cast<int>(beyond.col > 0), static_cast<int>(beyond.row > 0)},
          beyond.col + beyond.row};
}

/// True if the piece comes within `clearance` cells of the cell, its borders and corners included.
inline bool touches(const Piece& piece, Cell cell, double clearance = 0) {
  const double reach = 0.5 + clearance + 1e-9;
  const GridPoint half = (piece.to - piece.from) * 0.5;
  const GridPoint apart = centre_of(cell) - piece.middle();
  return std::abs(apart.col) <= reach + std::abs(half.col) &&
         std::abs(apart.row) <= reach + std::abs(half.row) &&
         std::abs(half.col * apart.row - half.row * apart.col) <=
             reach * (std::abs(half.col) + std::abs(half.row));
}

/// Visits each cell that the piece runs through, with the share of its length that lies there. One
/// that runs along a border is shared evenly, so that rounding cannot move it to either side.
template <class Visit>
void for_each_share(const Piece& piece, Visit&& visit) {
  const Window square = piece.corners();
  const GridPoint span = piece.to - piece.from;
  const auto border_at = [](double border, double start, double change) {
    return change == 0 ? 0 : std::clamp((border - start) / change, 0.0, 1.0);
  };
  const double at_col = border_at(square.col + 0.5, piece.from.col, span.col);
  const double at_row = border_at(square.row + 0.5, piece.from.row, span.row);
  const auto off_border = [](double border, double start, double end) {
    return std::max(std::abs(start - border), std::abs(end - border)) <= snap_tolerance ? 0.25 : 0;
  };
  const GridPoint aside{off_border(square.col + 0.5, piece.from.col, piece.to.col),
                        off_border(square.row + 0.5, piece.from.row, piece.to.row)};
  const std::array<double, 4> stops{0, std::min(at_col, at_row), std::max(at_col, at_row), 1};
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const double share = stops[i] - stops[i - 1];
    if (share <= 1e-9) continue;
    const GridPoint middle = piece.from + span * (stops[i] - share / 2);
    if (aside == GridPoint{}) {
      visit(cell_at(middle), share);
    } else {
      visit(cell_at(middle - aside), share / 2);
      visit(cell_at(middle + aside), share / 2);
    }
  }
}

}  // namespace switchback
