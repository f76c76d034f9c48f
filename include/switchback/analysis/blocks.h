#pragma once

// A surface too large to hold, in square blocks that are solved one at a time. A block is searched
// with the ring of tiles around it, from its own sources and from what its neighbours found by its
// border. It is solved again whenever a neighbour knows a cheaper way to a place there than it did.
// When none does, every move has been tried from a final cost, so the surface is exact.

#include <map>
#include <vector>

#include "switchback/analysis/surface.h"

namespace switchback {

struct BlockTask {
  Window cells;
  SurfaceOptions options;
  TerrainRules rules;
  std::vector<Terminal> seeds;
};

struct BlockAnswer {
  /// Right for the block's own cells, as far as its seeds are.
  CostValues costs;
  /// The places within a step of its border, on both sides, that have a cost.
  std::vector<Terminal> border;
};

/// `space` has the task's rules.
BlockAnswer solve_block(const SearchSpace& space, const BlockTask& task,
                        const Control& control = {});

/// Chooses the blocks to solve. It holds only their borders.
class BlockRounds {
 public:
  /// Throws InputError unless `side` is a multiple of 32 cells, or if every source is blocked.
  BlockRounds(const SearchSpace& space, const std::vector<Source>& sources,
              const SurfaceOptions& options, int side);

  /// The blocks with cheaper news than any beside them. Empty when the surface is whole.
  [[nodiscard]] std::vector<BlockTask> next_round();
  void accept(Window cells, std::vector<Terminal> border);

  [[nodiscard]] std::vector<Window> solved() const;
  [[nodiscard]] int round_count() const { return rounds_; }
  [[nodiscard]] int visit_count() const { return visits_; }
  /// The share of all blocks that are solved and have no news.
  [[nodiscard]] double share_done() const;

 private:
  /// The row and the column of a block.
  using Index = std::pair<int, int>;
  struct Block {
    std::vector<Terminal> sources;
    std::vector<Terminal> border;
    bool is_solved = false;
    /// The least cost that it has yet to be told.
    double news = infinity;
    bool is_stale = false;
  };

  [[nodiscard]] Index index_of(Cell cell) const { return {cell.row / side_, cell.col / side_}; }
  [[nodiscard]] Window cells_of(Index index) const;
  [[nodiscard]] std::vector<Index> around(Index index) const;
  /// What its neighbours found in their own cells by its border.
  [[nodiscard]] std::vector<Terminal> offered_to(Index index) const;
  void weigh_news(Index index, Block& block) const;

  Window whole_;
  int side_;
  int reach_;
  SurfaceOptions options_;
  TerrainRules rules_;
  std::map<Index, Block> blocks_;
  int rounds_ = 0;
  int visits_ = 0;
};

}  // namespace switchback
