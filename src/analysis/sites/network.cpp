#include "switchback/analysis/network.h"

#include <fmt/format.h>

#include <utility>

#include "analysis/sites/site_groups.h"
#include "analysis/sites/spanning_tree.h"
#include "base/parallel.h"

namespace switchback {
namespace {

/// The links that leave one site.
struct Fan {
  std::vector<Link> links;
  std::vector<Plan> routes;
  MemoryCharge charge;
};

Fan fan_of(std::size_t site, Spread& spread, const SearchSpace& space, const NetworkParts& parts,
           double max_cost, RouteCounts& counts) {
  const bool with_routes = parts.take_routes != nullptr;
  const bool counts_routes = parts.counts && with_routes && space.free_traveller();
  if (parts.counts && !counts_routes) spread.count(counts);
  Fan fan;
  for (const Reached arrival : spread.arrivals()) {
    Trip trip = spread.trip_to(arrival, parts.links && space.has_times(), with_routes);
    if (trip.cost == infinity || (trip.cost != arrival.cost && trip.cost > max_cost)) continue;
    fan.links.push_back({static_cast<std::uint32_t>(site), static_cast<std::uint32_t>(arrival.end),
                         trip.cost, trip.time});
    if (!trip.plan.route) continue;
    if (counts_routes) counts.add(trip.plan.route->lines);
    fan.charge.add(sizeof(Plan) + trip.plan.route->bytes());
    fan.routes.push_back(std::move(trip.plan));
  }
  return fan;
}

/// Counts the groups that links make of a network's sites.
class Connections {
 public:
  explicit Connections(std::size_t sites) : groups_(sites), is_linked_(sites) {}

  void add(const std::vector<Link>& links) {
    for (const Link& link : links) {
      groups_.join(link.from, link.to);
      is_linked_[link.from] = is_linked_[link.to] = true;
      total_cost_ += link.cost;
    }
    count_ += links.size();
  }
  void describe(Network& network) const {
    network.link_count = count_;
    network.total_cost = total_cost_;
    network.groups = groups_.count();
    network.unlinked.clear();
    for (std::size_t site = 0; site < is_linked_.size(); ++site) {
      if (!is_linked_[site]) network.unlinked.push_back(site);
    }
  }

 private:
  SiteGroups groups_;
  std::vector<bool> is_linked_;
  std::size_t count_ = 0;
  double total_cost_ = 0;
};

}  // namespace

void sum_up(Network& network) {
  Connections connections(network.sites.size());
  connections.add(network.links);
  connections.describe(network);
}

Network find_network(const SearchSpace& space, const std::vector<Source>& sites,
                     const NetworkOptions& options, const NetworkParts& parts,
                     const Control& control) {
  if (sites.size() < 2 || sites.size() > most_network_sites) {
    throw InputError(fmt::format("a network takes 2 to {} sites, and there {}", most_network_sites,
                                 sites.size() == 1 ? "is 1" : fmt::format("are {}", sites.size())));
  }
  const Destinations all(space, sites, Direction::from_seeds);
  const double searched =
      options.max_cost / (parts.take_routes ? least_share_of_estimate(space) : 1);
  const double choosing = options.nearest ? 0 : 0.7;
  const auto tree = options.nearest
                        ? std::vector<std::vector<std::size_t>>{}
                        : spanning_tree(sites, all, searched, control.part(0, choosing));
  const auto reach_of = [&](std::size_t site) -> Reach {
    if (options.nearest)
      return {searched, *options.nearest, [site](std::size_t end) { return end != site; }};
    return {.wants = [&ends = tree[site]](std::size_t end) {
      return std::ranges::contains(ends, end);
    }};
  };

  Network network{stops_at(sites)};
  Connections connections(sites.size());
  std::vector<RouteCounts> counts(thread_count());
  const std::size_t each = std::clamp<std::size_t>(options.nearest.value_or(1), 1, sites.size());
  const std::size_t batch =
      counts.size() * (parts.take_routes ? std::max<std::size_t>(1, 256 / each) : 32);
  std::vector<Plan> held;
  MemoryCharge charge;
  const std::size_t begin = options.share.begin(sites.size());
  const std::size_t end = options.share.end(sites.size());
  for (std::size_t first = begin; first < end; first += batch) {
    control.part(choosing, 1)
        .report(static_cast<double>(first - begin) / static_cast<double>(end - begin));
    std::vector<Fan> fans(std::min(batch, end - first));
    share_among(counts.size(), fans.size(), [&](std::size_t i, std::size_t worker) {
      Spread spread(all, sites[first + i], reach_of(first + i), control.silent());
      fans[i] = fan_of(first + i, spread, space, parts, options.max_cost, counts[worker]);
    });
    for (Fan& fan : fans) {
      connections.add(fan.links);
      if (parts.links) {
        charge.add(2 * fan.links.size() * sizeof(Link));
        network.links.append_range(fan.links);
      }
      if (fan.routes.empty()) continue;
      if (held.size() >= 256) parts.take_routes(std::exchange(held, {}), false);
      std::ranges::move(fan.routes, std::back_inserter(held));
    }
  }
  if (!held.empty()) parts.take_routes(std::move(held), true);
  for (const RouteCounts& some : counts) network.counts.add(some);
  connections.describe(network);
  return network;
}

std::vector<Source> sites_on_lattice(const Terrain& terrain, double spacing_m) {
  const GridSize size = terrain.size();
  const Metric metric = terrain.geography().metric_at(size.centre());
  const GridPoint step{spacing_m / std::sqrt(metric.col_col),
                       spacing_m / std::sqrt(metric.row_row)};
  if (!(std::min(step.col, step.row) > 0.99))
    throw OptionError("`grid` is finer than the DEM's cells; give a wider spacing");
  const auto places = [](int cells, double apart) {
    return std::max(1, static_cast<int>(std::lround(cells / std::max(apart, 1.0))));
  };
  const GridSize lattice{places(size.cols, step.col), places(size.rows, step.row)};
  const auto refuse = [] {
    throw OptionError(fmt::format(
        "`grid` gives more than the limit of {} sites; give a wider spacing", most_network_sites));
  };
  if (lattice.cells() > 100 * std::int64_t{most_network_sites}) refuse();
  Ground ground(terrain);
  std::vector<Source> sites;
  for_each_cell(lattice.window(), [&](Cell node) {
    const GridPoint away = centre_of(node) - lattice.centre();
    const Cell cell = cell_at(size.centre() + GridPoint{away.col * std::max(step.col, 1.0),
                                                        away.row * std::max(step.row, 1.0)});
    if (ground.blocked(cell)) return;
    if (sites.size() == most_network_sites) refuse();
    sites.push_back({std::to_string(sites.size() + 1), {cell}});
  });
  return sites;
}

}  // namespace switchback
