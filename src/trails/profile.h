#pragma once

#include <array>

#include "switchback/terrain/ground.h"
#include "switchback/trails/network.h"

namespace switchback {

/// The heights along trails. A built trail does not have the DEM's noise, so its heights are a
/// running line through the ground's; a bridge or tunnel is straight between its ends. Use one per
/// thread.
class TrailProfile {
 public:
  /// `ground` must outlive it.
  explicit TrailProfile(Ground& ground)
      : ground_(&ground), network_(ground.terrain().trails().network.get()) {}

  /// Metres, or NaN.
  [[nodiscard]] double height(int station) {
    return remembered(heights_, station, [&] { return find_height(station, 0); });
  }
  [[nodiscard]] double ground_height(int station) {
    return remembered(ground_heights_, station, [&] {
      return ground_->height(network_->node(network_->station(station).node).place);
    });
  }
  /// Rise over run, from its first station to its second.
  [[nodiscard]] double grade(int link) {
    return (height(link + 1) - height(link)) / std::max(network_->length_m(link), 1e-9);
  }

 private:
  struct Known {
    int station = -1;
    double height = 0;
  };
  using Memory = std::array<Known, 32>;

  static double remembered(Memory& memory, int station, const auto& find) {
    Known& known = memory[station % memory.size()];
    if (known.station != station) known = {station, find()};
    return known.height;
  }
  [[nodiscard]] bool is_structure(int link) const {
    return network_->is_link(link) && network_->way(link).is_structure();
  }
  double find_height(int station, int depth);
  double smoothed(int station);

  Ground* ground_;
  const TrailNetwork* network_;
  Memory heights_, ground_heights_;
};

}  // namespace switchback
