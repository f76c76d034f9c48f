#pragma once

#include "switchback/cost/leg.h"
#include "switchback/cost/model.h"
#include "switchback/terrain/geography.h"

namespace switchback {

/// What bend-inl.h needs to know about a piece of a leg, apart from its heights.
struct BendPiece {
  float run = 0;         ///< Metres.
  float share_done = 1;  ///< Of the leg, at the piece's end.
  /// The side that its end lies on, in metres along and across the leg.
  float side_along = 0;
  float side_across = 0;
  /// How far the end may slide, in sides.
  float least_slide = 0;
  float most_slide = 0;
  /// The square of a rise along the side that is too small to be worth sliding for.
  float stiffness = 1;

  BendPiece() = default;
  BendPiece(const Piece& piece, GridPoint from, GridPoint to, const Metric& metric,
            const ModelParameters& parameters) {
    constexpr double farthest = 0.6;
    const GridPoint leg = to - from;
    const double length = metric.length(leg);
    run = static_cast<float>(metric.length(piece.to - piece.from));
    share_done = static_cast<float>(grid_length(piece.to - from) / grid_length(leg));
    if (!piece.ends_at_cut) return;
    const CutSides cut = sides_of(piece.to);
    const GridPoint side = centre_of(cut.high - cut.low);
    side_along = static_cast<float>(metric.dot(side, leg) / length);
    side_across = static_cast<float>((side.col * leg.row - side.row * leg.col) *
                                     std::sqrt(metric.determinant()) / length);
    least_slide = static_cast<float>(-std::min(farthest, cut.weight));
    most_slide = static_cast<float>(std::min(farthest, 1 - cut.weight));
    stiffness = static_cast<float>(std::pow(parameters.gentlest_zigzag * metric.cell_size(), 2));
  }
};

}  // namespace switchback
