#pragma once

#include "switchback/cost/least_cost.h"
#include "switchback/cost/moves.h"
#include "switchback/terrain/terrain.h"

namespace switchback {

/// The graph that searches run on: a terrain's cells, joined by moves that a traveller pays for.
/// Immutable and safe to share between threads.
class SearchSpace {
 public:
  SearchSpace(Terrain terrain, Traveller traveller, MoveSet moves)
      : terrain_(std::move(terrain)),
        traveller_(std::move(traveller)),
        moves_(std::move(moves)),
        least_cost_(terrain_, traveller_) {}

  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] const Traveller& traveller() const { return traveller_; }
  [[nodiscard]] const MoveSet& moves() const { return moves_; }
  [[nodiscard]] const LeastCost& least_cost() const { return least_cost_; }

 private:
  Terrain terrain_;
  Traveller traveller_;
  MoveSet moves_;
  LeastCost least_cost_;
};

}  // namespace switchback
