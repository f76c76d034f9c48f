#include "trails/profile.h"

#include <utility>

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

// If each trail kept its own height at a junction, a detour could skip a climb.
double TrailProfile::bent_to_junctions(int station) {
  const TrailNetwork::Station& own = network_->station(station);
  if (own.is_junction) return junction_height(own.node);
  const Estimate estimate = smoothed(station);
  const double radius = estimate.radius_m;
  // The metres to the next junction each way, and how far the line must bend there.
  std::array<std::pair<double, double>, 2> bends{{{radius, 0}, {radius, 0}}};
  for (const int step : {-1, 1}) {
    for (int at = station + step;
         network_->is_link(std::min(at, at - step)) && !is_within_structure(at); at += step) {
      const double metres = std::abs(network_->station(at).along_m - own.along_m);
      if (metres >= radius) break;
      if (!network_->station(at).is_junction) continue;
      const double bend = junction_height(network_->station(at).node) - smoothed(at).height;
      bends.at(step > 0 ? 1 : 0) = {metres, std::isnan(bend) ? 0 : bend};
      break;
    }
  }
  const double reach = std::min(radius, bends[0].first + bends[1].first);
  double height = estimate.height;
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
      const auto stations = network_->stations_at(other);
      if (stations.size() == 1 || !network_->station(stations[0]).is_junction) return;
      const double nearness = 1 - grid_length(network_->node(other).place - place);
      if (nearness <= 0) return;
      for (const int station : stations) {
        const Estimate estimate = smoothed(station);
        if (is_within_structure(station) || std::isnan(estimate.height)) continue;
        sum += nearness * estimate.trust * estimate.height;
        weights += nearness * estimate.trust;
      }
    });
    return sum / weights;
  });
}

double TrailProfile::radius_in(TileIndex tile) {
  constexpr double cells = 3;
  if (tile != radius_.first) {
    const Window inside = tile.window().clipped_to(ground_->terrain().size().window());
    const GridPoint middle{inside.col + (inside.cols - 1) / 2.0,
                           inside.row + (inside.rows - 1) / 2.0};
    radius_ = {tile, cells * ground_->metric().at(middle).cell_size()};
  }
  return radius_.second;
}

// A least-squares line through the stations on the ground nearby, the nearer weighing more.
TrailProfile::Estimate TrailProfile::fit_line(int station) {
  const TrailNetwork::Station& own = network_->station(station);
  const auto along_m = [&](int at) { return network_->station(at).along_m; };
  const double radius = radius_in(tile_of(cell_at(network_->place_of(station))));
  int last = station;
  while (network_->is_link(last) && along_m(last) < own.along_m + 2 * radius) ++last;
  // Near an end the window moves inward, or it would hold too little to smooth.
  const double inset = std::min(radius * 2 / 3, along_m(last) / 2);
  const double middle = std::clamp(own.along_m, inset, along_m(last) - inset);
  int at = station;
  while (network_->is_link(at - 1) && along_m(at - 1) > middle - radius) --at;
  const auto on_ground = [&](int link) {
    return network_->is_link(link) && !is_structure(link) ? network_->length_m(link) : 0;
  };
  double weights = 0, offsets = 0, squares = 0, heights = 0, products = 0;
  for (double before = on_ground(at - 1); at <= last && along_m(at) < middle + radius; ++at) {
    const double along = along_m(at);
    const double after = on_ground(at);
    const double metres = std::exchange(before, after) + after + (at == station ? 1e-6 : 0);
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
  const double per_weight = 1 / weights;
  const double mean = offsets * per_weight;
  const double spread = squares - mean * offsets;
  if (!(spread > 1e-9 * weights)) return {heights * per_weight, weights, radius};
  const double lever = mean / spread;
  return {heights * per_weight - (products - mean * heights) * lever,
          1 / (per_weight + mean * lever), radius};
}

}  // namespace switchback
