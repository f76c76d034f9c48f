#pragma once

#include <map>

#include "base/page_pool.h"
#include "search/tiles/tile_visit.h"

namespace switchback {

/// The open set of a tile search, and the field behind it.
class Front {
 public:
  /// The shares of the open set that a round may take. Where the front is long, a small one keeps
  /// the threads busy, and fewer tiles are visited too early.
  static constexpr double of_long_front = 0.25, of_short_front = 0.5;

  /// `space` and `request` must outlive it.
  Front(const SearchSpace& space, const SearchRequest& request, Heuristic heuristic, double share);
  Front(const Front&) = delete;
  Front& operator=(const Front&) = delete;

  [[nodiscard]] CostField& field() { return field_; }
  /// The least key and the least cost in the open set. Infinity once it is empty.
  [[nodiscard]] News first() const;
  /// Those of the last round.
  [[nodiscard]] const std::vector<Visit>& visits() const { return visits_; }

  /// Takes the tiles near the front of the open set that go before all tiles around them.
  void choose_visits(double last_key);
  /// Carries out the chosen visits of all these fronts in parallel, and then opens the tiles that
  /// they lowered. Nothing in that depends on the number of threads. False if there were none.
  static bool run_round(std::span<Front* const> fronts);

 private:
  void plant_seeds();
  /// Touches none of it. A tile that the search has not come near has no page.
  TileState& state_of(TileIndex index);
  /// A new tile's floats are relative to `base`, which should be a little below its costs.
  void give_page(TileState& tile, TileIndex index, double base);
  void link(TileState& tile);
  void tell(TileState& tile, const News& news);
  [[nodiscard]] double front_key() const;
  void read_ground();
  /// Job 0 makes pages ready, and the others are the visits.
  void work(std::size_t job, std::size_t worker);
  void conclude();
  void free_rails_behind_front();

  const SearchSpace* space_;
  const SearchRequest* request_;
  TileSet region_;
  Heuristic heuristic_;
  double share_;
  CostField field_;
  struct Group : InPages {
    TileGroup<TileState> tiles;
  };
  std::unordered_map<TileIndex, std::unique_ptr<Group>, GridHash> groups_;
  MemoryCharge charge_;
  TileIndex last_group_index_;
  Group* last_group_ = nullptr;
  std::uint32_t last_lot_ = 0;
  /// All that each round reads of every open tile, close together.
  struct Open {
    double key;
    TileState* tile;
    /// A tile around went before it, and none of those has been visited since.
    bool waits;
  };
  std::vector<Open> open_;
  double last_key_ = infinity;
  std::vector<std::size_t> early_;
  std::vector<TileState*> chosen_;
  std::vector<Visit> visits_;
  std::vector<std::unique_ptr<TileVisitor>> visitors_;
  /// By their dearest cell.
  std::multimap<double, TileState*> with_rails_;
};

}  // namespace switchback
