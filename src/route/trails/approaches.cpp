#include "route/trails/approaches.h"

#include "route/grid_search.h"
#include "trails/matching.h"
#include "trails/trail_graph.h"

namespace switchback {
namespace {

void add_footholds(TrailPricer& pricer, GridPoint stop, Direction direction,
                   std::vector<Approach>& found) {
  constexpr double reach_cells = 1.5;
  const TrailNetwork& network = pricer.network();
  const bool stays = pricer.ground().terrain().trails().stay_on;
  const std::size_t outward = direction == Direction::from_seeds ? 0 : 1;
  double farthest = std::max(reach_cells * pricer.ground().metric().at(stop).cell_size(),
                             TrailNetwork::widest_gap_m);
  for (const Foothold& foot : pricer.footholds(stop, farthest)) {
    if (foot.metres_away > farthest) break;
    Approach step{{}, {stop}, {}, foot};
    if (grid_length(foot.at - stop) <= 2 * matching_tolerance) {
      // `measure` would take so short a leg for part of the trail.
      if (grid_length(foot.at - stop) > snap_tolerance) step.on_ground = {foot.at};
    } else {
      step.on_ground.push_back(foot.at);
      step.ground_cost = network.way(foot.link).is_structure()
                             ? infinity
                             : pricer.leg_costs(stop, foot.at).at(outward);
    }
    if (step.ground_cost == infinity) {
      if (foot.metres_away > TrailNetwork::widest_gap_m) continue;
      step = {{}, {foot.at}, {}, foot};  // It is on the trail, as nearly as people give points.
    }
    const std::span<const GridPoint> shape = network.shape(foot.link);
    const std::array<double, 2> costs = pricer.link_costs(foot.link);
    for (const bool is_ahead : {true, false}) {
      const double share = is_ahead ? 1 - foot.share : foot.share;
      const double cost = share < 1e-9 ? 0 : share * costs.at(is_ahead ? outward : 1 - outward);
      if (cost == infinity) continue;
      const int node = network.station(foot.link + (is_ahead ? 1 : 0)).node;
      Approach& made = found.emplace_back(step);
      made.terminal = {cell_at(network.node(node).place), step.ground_cost + cost, node};
      made.on_trail = {step.on_ground.back()};
      for (int i = foot.segment + (is_ahead ? 1 : 0); i >= 0 && i < std::ssize(shape);
           i += is_ahead ? 1 : -1)
        made.on_trail.push_back(shape[i]);
      if (stays) farthest = foot.metres_away + 1e-3;
    }
  }
}

/// The cheapest way over the ground to any trail.
std::vector<Approach> walk_to_trails(const SearchSpace& space, GridPoint stop, Direction direction,
                                     bool is_exact) {
  Trails trails = space.terrain().trails();
  trails.stay_on = false;
  const SearchSpace roaming = space.on(space.terrain().with_trails(trails));
  const std::vector<Approach> first_steps = approaches(roaming, stop, direction, is_exact);
  const Window whole = space.terrain().size().window();
  for (int radius = 8;; radius *= 4) {
    const Window around = window_of(cell_at(stop)).grown(radius).clipped_to(whole);
    SearchRequest request = request_between(terminals_of(first_steps), {}, {});
    request.direction = direction;
    trails.network->for_each_node(around, [&](int node) {
      request.until.targets.push_back({roaming.trails()->cell_of(node), 0, node});
    });
    if (request.until.targets.empty() && around != whole) continue;
    const GridRoute found = search_grid(roaming, std::move(request));
    if (!found.path.found()) return {};
    Approach made = *std::ranges::find(first_steps, found.path.place(0),
                                       [](const Approach& one) { return one.terminal.place(); });
    std::size_t last = 0;
    while (!found.path.place(last).is_node())
      made.on_ground.push_back(roaming.point_of(found.path.place(++last)));
    // A cheaper trail could lie just outside the square.
    const Cell reached = found.path.cells[last];
    if (around != whole && grid_length(centre_of(reached) - stop) > radius / 2.0) continue;
    made.terminal = {reached, found.reached(roaming)->of(found.path.place(last)),
                     found.path.nodes[last]};
    return {made};
  }
}

}  // namespace

std::vector<Approach> approaches(const SearchSpace& space, GridPoint stop, Direction direction,
                                 bool is_exact) {
  TrailPricer pricer(space.terrain(), space.real_traveller());
  const Cell cell = cell_at(stop);
  const bool stays = space.terrain().trails().stay_on;
  const bool is_blocked = pricer.ground().blocked(cell);
  std::vector<Approach> found;
  if (!is_exact && !stays && !is_blocked) stop = centre_of(cell);
  add_footholds(pricer, stop, direction, found);
  if (stays) return found.empty() ? walk_to_trails(space, stop, direction, is_exact) : found;
  if (is_blocked) {
    for_each_cell(window_of(cell).grown(TrailGraph::reach), [&](Cell other) {
      if (pricer.ground().blocked(other)) return;
      const double cost =
          pricer.leg_costs(stop, centre_of(other)).at(direction == Direction::from_seeds ? 0 : 1);
      if (cost < infinity) found.push_back({{other, cost}, {stop, centre_of(other)}});
    });
    return found;
  }
  const std::vector<Terminal> centres =
      is_exact ? joins(space, stop, direction) : std::vector<Terminal>{};
  for (const Terminal& centre : centres) found.push_back({centre, {stop, centre_of(centre.cell)}});
  if (centres.empty() && (!is_exact || found.empty())) found.push_back({{cell}, {centre_of(cell)}});
  return found;
}

std::vector<Terminal> terminals_of(const std::vector<Approach>& approaches) {
  std::vector<Terminal> terminals(approaches.size());
  std::ranges::transform(approaches, terminals.begin(), &Approach::terminal);
  return terminals;
}

std::vector<Terminal> terminals_in(const SearchSpace& space, const std::vector<Cell>& cells) {
  if (!space.trails()) return terminals_at(cells);
  const bool stays = space.terrain().trails().stay_on;
  std::vector<Terminal> terminals = stays ? std::vector<Terminal>{} : terminals_at(cells);
  Ground ground(space.terrain());
  const TrailNetwork& network = space.trails()->network();
  for (const Cell cell : cells) {
    if (!stays && !ground.blocked(cell)) continue;
    network.for_each_node(window_of(cell), [&](int node) {
      if (network.node(node).passage != Passage::tunnel) terminals.push_back({cell, 0, node});
    });
  }
  return terminals;
}

}  // namespace switchback
