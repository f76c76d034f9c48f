#include "trails/profile.h"

namespace switchback {

double TrailProfile::find_height(int station, int depth) {
  constexpr int most_branchings = 8;
  const auto is_within = [&](int at) { return is_structure(at - 1) && is_structure(at); };
  const auto along = [&](int at) { return network_->station(at).along_m; };
  if (is_within(station)) {
    const NumberRange links = network_->structure_of(station);
    return std::lerp(
        find_height(links.first, depth), find_height(links.end, depth),
        (along(station) - along(links.first)) / (along(links.end) - along(links.first)));
  }
  const int node = network_->station(station).node;
  if (network_->node(node).passage != Passage::trail && depth < most_branchings) {
    for (const int other : network_->stations_at(node)) {
      if (is_within(other)) return find_height(other, depth + 1);
    }
  }
  return smoothed(station);
}

// A least-squares line through the stations on the ground nearby, the nearer weighing more.
double TrailProfile::smoothed(int station) {
  constexpr double radius_cells = 3;
  const TrailNetwork::Station& own = network_->station(station);
  const NumberRange stroke = network_->stroke(own.stroke);
  const double radius =
      radius_cells * ground_->metric().at(network_->node(own.node).place).cell_size();
  const double whole = network_->station(stroke.end - 1).along_m;
  // Near an end the window moves inward, or it would hold too little to smooth.
  const double inset = std::min(radius * 2 / 3, whole / 2);
  const double middle = std::clamp(own.along_m, inset, whole - inset);
  int at = station;
  while (at > stroke.first && network_->station(at - 1).along_m > middle - radius) --at;
  const auto on_ground = [&](int link) {
    return network_->is_link(link) && !is_structure(link) ? network_->length_m(link) : 0;
  };
  double weights = 0, offsets = 0, squares = 0, heights = 0, products = 0;
  for (; at < stroke.end && network_->station(at).along_m < middle + radius; ++at) {
    const double along = network_->station(at).along_m;
    const double metres = on_ground(at - 1) + on_ground(at) + (at == station ? 1e-6 : 0);
    const double height = metres > 0 ? ground_height(at) : 0;
    if (std::isnan(height)) continue;
    const double weight = metres * (radius - std::abs(along - middle));
    const double offset = along - own.along_m;
    weights += weight;
    offsets += weight * offset;
    squares += weight * offset * offset;
    heights += weight * height;
    products += weight * offset * height;
  }
  const double mean = offsets / weights;
  const double spread = squares - mean * offsets;
  const double slope = spread > 1e-9 * weights ? (products - mean * heights) / spread : 0;
  return heights / weights - slope * mean;
}

}  // namespace switchback
