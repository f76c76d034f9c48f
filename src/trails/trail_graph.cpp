#include "trails/trail_graph.h"

#include "terrain/segments.h"
#include "trails/matching.h"
#include "trails/trail_pricer.h"

namespace switchback {
namespace {

TwoWayCost narrowed(double leaving, double arriving) {
  return {{static_cast<float>(leaving), static_cast<float>(arriving)}};
}

void add_arcs(TrailPricer& pricer, int node, TrailTile& tile, std::pair<int, TwoWayCost>& last) {
  const TrailNetwork& network = pricer.network();
  for (const int station : network.stations_at(node)) {
    for (const int link : {station - 1, station}) {
      if (!network.is_link(link)) continue;
      if (last.first != link) {  // Nodes mostly come in the order of their stroke.
        const auto [along, against] = pricer.link_costs(link);
        last = {link, narrowed(along, against)};
      }
      const auto [along, against] = last.second.costs;
      if (std::min(along, against) == infinity) continue;
      tile.arcs.push_back({link == station ? last.second : narrowed(against, along),
                           network.station(link == station ? link + 1 : link).node, link});
    }
  }
}

/// The costs there and back, if the leg from a node to a point runs along one of its open links.
/// `measure` then takes it for the trail.
std::optional<std::array<double, 2>> costs_along_trail(TrailPricer& pricer, int node,
                                                       GridPoint point) {
  const TrailNetwork& network = pricer.network();
  for (const int station : network.stations_at(node)) {
    for (const int link : {station - 1, station}) {
      if (!network.is_link(link)) continue;
      const std::span<const GridPoint> shape = network.shape(link);
      const Segment first =
          link == station ? Segment{shape[0], shape[1]} : Segment{shape.back(), shape.end()[-2]};
      const double aside = cross(first.to - first.from, point - first.from);
      if (std::abs(aside) > 2 * matching_tolerance || first.distance(point) > matching_tolerance)
        continue;
      std::array<double, 2> costs = pricer.link_costs(link);
      if (std::max(costs[0], costs[1]) == infinity) continue;
      const double share =
          pricer.ground().metric().run(first.from, point) / std::max(network.length_m(link), 1e-9);
      if (link != station) std::ranges::reverse(costs);
      return std::array{share * costs[0], share * costs[1]};
    }
  }
  return std::nullopt;
}

/// To the cells in `within`.
void add_joins(TrailPricer& pricer, int node, Window within, TrailTile& tile) {
  const GridPoint place = pricer.network().node(node).place;
  Ground& ground = pricer.ground();
  if (pricer.network().node(node).passage != Passage::trail || ground.terrain().trails().stay_on)
    return;
  const auto add = [&](Cell cell, std::array<double, 2> costs) {
    if (!within.contains(cell) || std::min(costs[0], costs[1]) == infinity) return;
    costs = costs_along_trail(pricer, node, centre_of(cell)).value_or(costs);
    tile.joins.push_back({narrowed(costs[0], costs[1]), node, cell});
  };
  const Window square{floor_to_int(place.col), floor_to_int(place.row), 2, 2};
  if (square.clipped_to(within).empty() && !ground.blocked(cell_at(place))) return;
  if (const auto open = pricer.open_square_costs(place)) {
    for (const auto& [cell, costs] : *open) add(cell, costs);
    return;
  }
  const Obstacle own = ground.obstacle(cell_at(place));
  const bool is_by_barrier = own >= Obstacle::barrier && own <= Obstacle::uncovered;
  if (own != Obstacle::none && !is_by_barrier) return;
  for_each_cell(square.grown(is_by_barrier ? 1 : 0).clipped_to(within), [&](Cell cell) {
    if (!ground.blocked(cell)) add(cell, pricer.leg_costs(place, centre_of(cell)));
  });
}

}  // namespace

std::shared_ptr<const TrailTile> TrailGraph::tile(TileIndex index) const {
  return tiles_.get(index, [&] {
    auto tile = std::make_shared<TrailTile>();
    const NumberRange nodes = tile->nodes = network().nodes_in(index);
    TrailPricer pricer(terrain_, traveller_, on_ground_);
    tile->arcs.reserve(std::size_t{2} * nodes.size() + nodes.size() / 4);
    tile->joins.reserve(std::size_t{4} * nodes.size() + nodes.size() / 2);
    tile->starts.reserve(nodes.size() + 1);
    tile->starts.emplace_back();
    std::pair<int, TwoWayCost> last{-1, {}};
    for (int node = nodes.first; node < nodes.end; ++node) {
      add_arcs(pricer, node, *tile, last);
      add_joins(pricer, node, index.window().grown(reach), *tile);
      tile->starts.emplace_back(tile->arcs.size(), tile->joins.size());
    }
    network().for_each_node(index.window().grown(reach), [&](int node) {
      if (!nodes.contains(node)) add_joins(pricer, node, index.window(), *tile);
    });
    for (const TrailTile::Join& join : tile->joins) {
      if (tile_of(join.cell) == index)
        tile->joined[row_in_tile(join.cell)] |= 1U << col_in_tile(join.cell);
    }
    tile->charge.add(sizeof(TrailTile) + tile->arcs.capacity() * sizeof(TrailTile::Arc) +
                     tile->joins.capacity() * sizeof(TrailTile::Join) +
                     nodes.size() * 2 * sizeof(int));
    return tile;
  });
}

}  // namespace switchback
