#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "switchback/analysis/route_counts.h"
#include "switchback/analysis/surface.h"
#include "switchback/base/job_share.h"

namespace switchback {

inline constexpr std::size_t most_network_sites = 10'000;

struct NetworkOptions {
  /// Links each site to so many of those that are cheapest to reach from it. Unset: the cheapest
  /// spanning tree, in which two sites are as far apart as the cheaper of their two directions.
  std::optional<std::size_t> nearest{};
  /// No link costs more.
  double max_cost = infinity;

  /// Only the links from these sites.
  JobShare share{};

  [[nodiscard]] bool links_all() const { return nearest == most_network_sites; }
};

/// What to keep of a network, which may have a hundred million links.
struct NetworkParts {
  bool links = true;
  bool counts = false;
  /// For a Study, which then returns them all.
  bool routes = false;
  /// Takes the links' routes in order, some at a time. It is not called if there is no link.
  std::function<void(std::vector<Plan>&& some, bool is_last)> take_routes{};
};

struct Link {
  /// Positions among the sites.
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double cost = 0;
  /// The cost without its penalties.
  double time = 0;
};

struct Network {
  std::vector<Stop> sites;
  /// In order of `from`, then `to`.
  std::vector<Link> links{};
  RouteCounts counts{};
  std::size_t link_count = 0;
  double total_cost = 0;
  /// How many sets of sites there are with no link between them.
  std::size_t groups = 0;
  /// The sites that are groups by themselves.
  std::vector<std::size_t> unlinked{};
};

/// In free directions, costs and counts are those of the routes themselves only if the routes are
/// taken. Throws InputError for fewer than 2 sites, or more than most_network_sites.
Network find_network(const SearchSpace& space, const std::vector<Source>& sites,
                     const NetworkOptions& options = {}, const NetworkParts& parts = {},
                     const Control& control = {});

/// Works out the count, the total and the groups from the links, as after joining shares.
void sum_up(Network& network);

/// The open cells of a lattice that is centred on the terrain, named 1, 2, 3 by rows. Throws
/// InputError if they are too many for a network, or closer than a cell.
std::vector<Source> sites_on_lattice(const Terrain& terrain, double spacing_m);

}  // namespace switchback
