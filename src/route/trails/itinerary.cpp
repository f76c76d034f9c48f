#include "route/trails/itinerary.h"

#include "trails/trail_graph.h"

namespace switchback {
namespace {

Polyline reversed(std::span<const GridPoint> points) { return {points.rbegin(), points.rend()}; }

const Approach* cheapest_at(const std::vector<Approach>& approaches, Place place) {
  const Approach* best = nullptr;
  for (const Approach& one : approaches) {
    if (one.terminal.place() == place &&
        (best == nullptr || one.terminal.cost < best->terminal.cost))
      best = &one;
  }
  return best;
}

Polyline link_between(const TrailNetwork& network, TrailReader& trails, Place from, Place to) {
  const int link =
      std::ranges::min(trails.tile(tile_of(from.cell)).arcs_of(from.node), {},
                       [&](const TrailTile::Arc& arc) {
                         return arc.to == to.node ? arc.leaving(Direction::from_seeds) : infinity;
                       })
          .link;
  const std::span<const GridPoint> shape = network.shape(link);
  return network.station(link).node == from.node ? Polyline(shape.begin(), shape.end())
                                                 : reversed(shape);
}

bool is_join_on_trail(TrailReader& trails, Place node, Place centre) {
  if (!node.is_node()) std::swap(node, centre);
  return node.is_node() &&
         std::ranges::any_of(trails.tile(tile_of(node.cell)).odd_joins_of(node.node),
                             [&](const TrailTile::Join& join) {
                               return join.cell == centre.cell && join.is_on_trail;
                             });
}

}  // namespace

void Itinerary::add(std::span<const GridPoint> points, bool is_on_ground) {
  for (const GridPoint point : points) {
    if (parts.empty()) parts.push_back({{point}, is_on_ground});
    const GridPoint last = parts.back().points.back();
    if (grid_length(point - last) < 1e-9) continue;
    if (parts.back().points.size() == 1) parts.back().is_on_ground = is_on_ground;
    if (parts.back().is_on_ground != is_on_ground) parts.push_back({{last}, is_on_ground});
    parts.back().points.push_back(point);
  }
}

Polyline Itinerary::line() const {
  Polyline whole;
  for (const Part& part : parts)
    whole.insert(whole.end(), part.points.begin() + (whole.empty() ? 0 : 1), part.points.end());
  return whole;
}

Itinerary along_one_link(const SearchSpace& space, const std::vector<Approach>& from,
                         const std::vector<Approach>& to) {
  Itinerary best;
  std::optional<TrailPricer> pricer;
  for (const Approach& start : from) {
    for (const Approach& goal : to) {
      if (!start.foothold || !goal.foothold) continue;
      const Foothold& a = start.foothold.value();
      const Foothold& b = goal.foothold.value();
      if (a.link != b.link) continue;
      if (!pricer) pricer.emplace(space.terrain(), space.real_traveller());
      const double along = a.share == b.share
                               ? 0
                               : std::abs(b.share - a.share) *
                                     pricer->link_costs(a.link).at(b.share > a.share ? 0 : 1);
      if (!(start.ground_cost + along + goal.ground_cost < best.cost)) continue;
      best = {{}, start.ground_cost + along + goal.ground_cost};
      const auto between = pricer->network().shape(a.link).subspan(
          std::min(a.segment, b.segment) + 1, std::abs(b.segment - a.segment));
      best.add(start.on_ground, true);
      b.share > a.share ? best.add(between, false) : best.add(reversed(between), false);
      best.add({&goal.on_ground.back(), 1}, false);
      best.add(reversed(goal.on_ground), true);
    }
  }
  return best;
}

Itinerary itinerary_of(const SearchSpace& space, CellPath path, Direction direction,
                       const std::vector<Approach>& from, const std::vector<Approach>& to) {
  Itinerary direct = along_one_link(space, from, to);
  if (direct.cost <= path.cost) return direct;
  if (direction == Direction::toward_seeds) {
    std::ranges::reverse(path.cells);
    std::ranges::reverse(path.nodes);
  }
  Itinerary made{{}, path.cost};
  if (const Approach* start = cheapest_at(from, path.place(0))) {
    made.add(start->on_ground, true);
    made.add(start->on_trail, false);
  }
  std::optional<TrailReader> trails;
  if (space.trails()) trails.emplace(*space.trails());
  for (std::size_t i = 0; i < path.cells.size(); ++i) {
    const Place here = path.place(i);
    if (!trails || i == 0) {
      made.add({{space.point_of(here)}}, true);
    } else if (const Place before = path.place(i - 1); before.is_node() && here.is_node()) {
      made.add(link_between(space.trails()->network(), *trails, before, here), false);
    } else {
      made.add({{space.point_of(here)}}, !is_join_on_trail(*trails, before, here));
    }
  }
  if (const Approach* goal = cheapest_at(to, path.place(path.cells.size() - 1))) {
    made.add(reversed(goal->on_trail), false);
    made.add(reversed(goal->on_ground), true);
  }
  return made;
}

}  // namespace switchback
