#pragma once

#include <array>

#include "switchback/terrain/ground.h"
#include "switchback/trails/network.h"

namespace switchback {

/// The heights along trails. A built trail does not have the DEM's noise, so its heights are a
/// running line through the ground's, bent a little so that trails meet at one height; a bridge or
/// tunnel is straight between its ends. Use one per thread.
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
    return remembered(ground_heights_, station,
                      [&] { return ground_->height(network_->place_of(station)); });
  }
  /// Rise over run, from its first station to its second.
  [[nodiscard]] double grade(int link) {
    return (height(link + 1) - height(link)) / std::max(network_->length_m(link), 1e-9);
  }

 private:
  struct Estimate {
    double height;
    double trust;     ///< One over its variance.
    double radius_m;  ///< Of the stations that went into it.
  };
  template <class Value>
  using Memory = std::array<std::pair<int, Value>, 256>;

  /// Keys are kept plus one, so that a new memory holds none.
  template <class Value>
  static Value remembered(Memory<Value>& memory, int key, const auto& find) {
    auto& known = memory[key % memory.size()];
    if (known.first != key + 1) known = {key + 1, find()};
    return known.second;
  }
  [[nodiscard]] bool is_within_structure(int station) const {
    return is_structure(station - 1) && is_structure(station);
  }
  [[nodiscard]] bool is_structure(int link) const {
    return link >= 0 && network_->station(link).starts_structure;
  }
  double find_height(int station, int depth);
  double bent_to_junctions(int station);
  double junction_height(int node);
  Estimate smoothed(int station) {
    return remembered(estimates_, station, [&] { return fit_line(station); });
  }
  /// Of the smoothing, in metres.
  double radius_in(TileIndex tile);
  Estimate fit_line(int station);

  Ground* ground_;
  const TrailNetwork* network_;
  Memory<double> heights_{}, ground_heights_{}, junction_heights_{};
  Memory<Estimate> estimates_{};
  std::pair<TileIndex, double> radius_{{-1, -1}, 0};
};

}  // namespace switchback
