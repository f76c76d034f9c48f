#include "search/tiles/price_shelf.h"

#include "switchback/base/resources.h"

namespace switchback {

PriceShelf::PriceShelf(const SearchSpace& space)
    : floats_each_(static_cast<std::size_t>(space.moves().size()) * tile_cells),
      least_visits_each_(space.moves().size() > 32 || space.traveller().model.zigzags() ? 2.25
                                                                                        : 5) {
  constexpr std::size_t most_bytes = 96 << 20;
  // Eight moves are priced as fast as they are copied. Under a bound, the search needs the memory.
  if (space.moves().size() > 8 && !Resources::current().memory)
    most_slots_ = most_bytes / (floats_each_ * sizeof(float));
}

void PriceShelf::provide(Slot*& slot, std::int64_t round) {
  // A slot goes to another tile after so many rounds unused; sooner once there is no room for more.
  const std::int64_t patience = slots_.size() < most_slots_ ? 16 : 2;
  if (slot == nullptr) {
    for (int tries = 0; tries < 8 && slot == nullptr && !slots_.empty(); ++tries) {
      Slot& next = slots_[hand_++ % slots_.size()];
      if (next.last_round < round - patience) slot = &next;
    }
    if (slot == nullptr && slots_.size() < most_slots_)
      slot = &slots_.emplace_back(FloatBuffer(floats_each_));
    if (slot == nullptr) return;
    if (slot->holder != nullptr) *slot->holder = nullptr;
    slot->holder = &slot;
    slot->is_filled = false;
  }
  slot->last_round = round;
}

}  // namespace switchback
