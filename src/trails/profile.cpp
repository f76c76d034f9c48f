#include "trails/profile.h"

namespace switchback {

double TrailProfile::find_height(int station, int depth) {
  constexpr int most_branchings = 8;
  const auto along = [&](int at) { return network_->station(at).along_m; };
  if (is_within_structure(station)) {
    const NumberRange links = network_->structure_of(station);
    return std::lerp(
        find_height(links.first, depth), find_height(links.end, depth),
        (along(station) - along(links.first)) / (along(links.end) - along(links.first)));
  }
  const int node = network_->station(station).node;
  if (network_->node(node).passage != Passage::trail && depth < most_branchings) {
    for (const int other : network_->stations_at(node)) {
      if (is_within_structure(other)) return find_height(other, depth + 1);
    }
  }
  return bent_to_junctions(station);
}

double TrailProfile::radius_m(int station) {
  constexpr double radius_cells = 3;
  return radius_cells *
         ground_->metric().at(network_->node(network_->station(station).node).place).cell_size();
}

// If each trail kept its own height at a junction, a detour could skip a climb.
double TrailProfile::bent_to_junctions(int station) {
  const TrailNetwork::Station& own = network_->station(station);
  if (is_junction(own.node)) return junction_height(own.node);
  const NumberRange stroke = network_->stroke(own.stroke);
  const double radius = radius_m(station);
  // The metres to the next junction each way, and how far the line must bend there.
  std::array<std::pair<double, double>, 2> bends{{{radius, 0}, {radius, 0}}};
  for (const int step : {-1, 1}) {
    for (int at = station + step; stroke.contains(at) && !is_within_structure(at); at += step) {
      const double metres = std::abs(network_->station(at).along_m - own.along_m);
      if (metres >= radius) break;
      if (!is_junction(network_->station(at).node)) continue;
      const double bend = junction_height(network_->station(at).node) - smoothed(at).height;
      bends.at(step > 0 ? 1 : 0) = {metres, std::isnan(bend) ? 0 : bend};
      break;
    }
  }
  const double reach = std::min(radius, bends[0].first + bends[1].first);
  double height = smoothed(station).height;
  for (const auto& [metres, bend] : bends) height += bend * (1 - metres / reach);
  return height;
}

// Junctions within a cell share their estimates, or the few metres between two could be a wall.
double TrailProfile::junction_height(int node) {
  return remembered(junction_heights_, node, [&] {
    const GridPoint place = network_->node(node).place;
    double sum = 0;
    double weights = 0;
    network_->for_each_node(window_of(cell_at(place)).grown(1), [&](int other) {
      const double nearness = 1 - grid_length(network_->node(other).place - place);
      if (nearness <= 0 || !is_junction(other)) return;
      for (const int station : network_->stations_at(other)) {
        const Estimate estimate = smoothed(station);
        if (is_within_structure(station) || std::isnan(estimate.height)) continue;
        sum += nearness * estimate.trust * estimate.height;
        weights += nearness * estimate.trust;
      }
    });
    return sum / weights;
  });
}

// A least-squares line through the stations on the ground nearby, the nearer weighing more.
TrailProfile::Estimate TrailProfile::fit_line(int station) {
  const TrailNetwork::Station& own = network_->station(station);
  const NumberRange stroke = network_->stroke(own.stroke);
  const double radius = radius_m(station);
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
  if (!(spread > 1e-9 * weights)) return {heights / weights, weights};
  return {heights / weights - (products - mean * heights) / spread * mean,
          1 / (1 / weights + mean * mean / spread)};
}

}  // namespace switchback
