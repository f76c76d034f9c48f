#pragma once

#include <optional>
#include <vector>

#include "cost/bend_piece.h"
#include "cost/tiles/tile_ground.h"
#include "switchback/cost/pricer.h"

namespace switchback {

/// How lengths change over a tile. The kernels take them to change linearly.
struct TileMetric {
  TileMetric() = default;
  TileMetric(MetricReader& metric, TileIndex index);

  /// How much longer a step is, as a share, for each column and row past the tile's centre.
  [[nodiscard]] GridPoint stretch_of(Cell step) const;
  /// False if that errs by more than a few parts in 100,000: cells of several kilometres, or close
  /// to a pole.
  [[nodiscard]] bool is_linear_for(Cell step) const;

  Metric middle, by_col, by_row, bend;
};

/// A move in the form that the vector kernels read.
struct KernelMove {
  /// For each cell that a piece runs through.
  using ByCell = std::array<float, 3>;

  struct Part {
    int low = 0;  ///< Offsets of the two sides of the cut at its end.
    int high = 0;
    float weight = 0;
    int cell_count = 0;  ///< Of those that it runs through.
    std::array<int, 3> cells{};
    ByCell shares{};
    ByCell runs{};  ///< Those shares of `run`.
    GridPoint middle;
    double share_of_move = 1;
    float run = 1;  ///< Metres, from the tile's centre, times its scale and `friction_scale`.
    float grade_per_rise = 1;
    BendPiece bend;  ///< For a model with zigzags.
  };

  /// A cell that the move runs through, with the sum of the parts' `run` within it.
  struct Crossed {
    int offset = 0;
    float run = 0;
  };

  KernelMove(const Move& move, Layout layout);
  /// Sets what depends on the tile.
  void fit(const TileMetric& metric, Pricer& pricer, Direction direction);

  const Move* move;
  Layout layout;
  std::vector<Part> parts;
  /// Their runs are set only for a level model, or on ground with layers.
  std::vector<Crossed> crossed;
  /// As TileMetric::stretch_of() gives them.
  float stretch_by_col = 0;
  float stretch_by_row = 0;
  /// What multiplies the friction, and the added parts, of each cell.
  float friction_scale = 1;
  float off_trail = 1;
  /// Turns a `run` into metres times `off_trail`.
  float added_per_run = 1;
};

}  // namespace switchback
