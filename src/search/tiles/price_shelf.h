#pragma once

#include <deque>

#include "switchback/base/memory.h"
#include "switchback/search/request.h"
#include "switchback/search/space.h"

namespace switchback {

/// Keeps the prices of the tiles that a search visited last, since it comes back to most of them.
/// Only the search's own thread calls it; a visit uses the slot that it was given.
class PriceShelf {
 public:
  struct Slot {
    FloatBuffer planes;
    bool is_filled = false;
    std::int64_t last_round = 0;
    /// The tile's pointer to this slot.
    Slot** holder = nullptr;
  };

  explicit PriceShelf(const SearchSpace& space);

  /// True once the search has come back to tiles often enough for copying to beat pricing.
  [[nodiscard]] bool pays(const SearchCounters& so_far) const {
    return static_cast<double>(so_far.tile_visits) >
           least_visits_each_ * static_cast<double>(so_far.tiles_reached) + 50;
  }

  /// Sets a tile's pointer to its slot for this round, or to null if there is none to spare.
  void provide(Slot*& slot, std::int64_t round);

 private:
  std::size_t floats_each_;
  double least_visits_each_;
  std::size_t most_slots_ = 0;
  std::deque<Slot> slots_;
  std::size_t hand_ = 0;
};

}  // namespace switchback
