#pragma once

#include "switchback/cost/least_cost.h"
#include "switchback/cost/moves.h"
#include "switchback/search/request.h"
#include "switchback/terrain/terrain.h"

namespace switchback {

class TrailGraph;

/// The graph that searches run on: a terrain's cells, joined by moves that a traveller pays for,
/// and its trails. Immutable and safe to share between threads.
class SearchSpace {
 public:
  SearchSpace(Terrain terrain, Traveller traveller, MoveSet moves)
      : SearchSpace(std::move(terrain), std::move(traveller), std::move(moves), std::nullopt) {}

  /// The graph that stands in for free directions: searches on it start and end at exact points,
  /// and under a grade limit, steep ground costs what its switchbacks would.
  static SearchSpace free(const Terrain& terrain, const Traveller& traveller, int neighbors);
  /// The one that comes closest to free directions. Under a grade limit it has fans.
  static SearchSpace free(const Terrain& terrain, const Traveller& traveller);
  [[nodiscard]] SearchSpace on(const Terrain& terrain) const;

  /// In a space from free(), the traveller that it stands in for.
  [[nodiscard]] const std::optional<Traveller>& free_traveller() const { return free_traveller_; }
  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] const Traveller& traveller() const { return traveller_; }
  [[nodiscard]] const MoveSet& moves() const { return moves_; }
  [[nodiscard]] const LeastCost& least_cost() const { return least_cost_; }
  /// True if a tile search also follows lines that hold a grade between the centres. Its costs are
  /// then lower than those of any path of moves, and depend a little on the order of its visits.
  [[nodiscard]] bool has_fans() const { return has_fans_; }
  /// Null if the terrain has none.
  [[nodiscard]] const TrailGraph* trails() const { return trails_.get(); }
  /// One who does not zigzag on trails.
  [[nodiscard]] const Traveller& real_traveller() const {
    return free_traveller_ ? *free_traveller_ : traveller_;
  }
  [[nodiscard]] GridPoint point_of(Place place) const;
  /// True if the cost is a time with penalties, so that the time itself differs.
  [[nodiscard]] bool has_times() const {
    return terrain_.has_penalties() && traveller_.model.is_time();
  }

 private:
  SearchSpace(Terrain terrain, Traveller traveller, MoveSet moves,
              std::optional<Traveller> free_traveller);

  Terrain terrain_;
  Traveller traveller_;
  MoveSet moves_;
  LeastCost least_cost_;
  std::optional<Traveller> free_traveller_;
  bool has_fans_ = false;
  std::shared_ptr<const TrailGraph> trails_;
};

}  // namespace switchback
