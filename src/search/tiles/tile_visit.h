#pragma once

#include "search/tiles/tile_state.h"

namespace switchback {

/// One turn of a tile: what it is told, and what it tells the tiles around it.
struct alignas(64) Visit {
  /// The part of the tile that it will probably change, given what it was told.
  [[nodiscard]] Changes likely(Changes told) const {
    return is_first || told.rows == 0 ? Changes::whole() : told.in_blocks();
  }

  TileState* tile = nullptr;
  News news;
  bool is_first = false;
  std::array<News, 9> passed_on;
  int sweeps = 0;
  /// With fans, TileState::dearest() afterwards.
  double dearest = 0;
};

static_assert(2 * MoveSet::max_reach <= tile_side, "visits at once must not write the same cell");

class RailVisitor;
class TrailVisitor;

/// Carries out visits. Use one per thread. Visits to tiles that do not touch may run at once:
/// they write to different halves of any tile between them.
class alignas(64) TileVisitor {
 public:
  TileVisitor(const SearchSpace& space, Direction direction, const Heuristic& heuristic);
  ~TileVisitor();

  /// `next` is the one that this thread is likely to carry out then, or null.
  void run(Visit& visit, const Visit* next);

 private:
  void open(const TileState& tile, Changes likely, const Visit* next);
  News pass_on(const TileState& from, Changes settled, TileIndex step, const TileState& to);

  TileCosts costs_;
  std::unique_ptr<SweepPlan> plan_;
  const Heuristic* heuristic_;
  std::unique_ptr<TrailVisitor> trails_;
  std::unique_ptr<RailVisitor> rails_;
};

}  // namespace switchback
