#include "switchback/trails/network.h"

namespace switchback {

NumberRange TrailNetwork::nodes_in(TileIndex tile) const {
  const auto found = groups_.find(group_of(tile));
  return found == groups_.end() ? NumberRange{} : found->second[index_in_group(tile)];
}

NumberRange TrailNetwork::structure_of(int link) const {
  return *std::ranges::upper_bound(structures_, link, {}, &NumberRange::end);
}

std::vector<int> TrailNetwork::links_near(Window window) const {
  std::vector<int> links;
  for_each_node(window.grown(2), [&](int node) {
    for (const int station : stations_at(node)) {
      if (is_link(station)) links.push_back(station);
    }
  });
  std::ranges::sort(links);
  return links;
}

std::vector<Outline> TrailNetwork::outlines(Window window) const {
  std::vector<Outline> drawn;
  int next = -1;
  for (const int link : links_near(window)) {
    const Passage passage = std::max(way(link).passage, Passage::trail);
    const std::span<const GridPoint> points = shape(link);
    if (link != next || passage != drawn.back().passage)
      drawn.push_back({.lines = {{points.front()}}, .passage = passage});
    Polyline& line = drawn.back().lines.front();
    line.insert(line.end(), points.begin() + 1, points.end());
    next = link + 1;
  }
  return drawn;
}

}  // namespace switchback
