// Boruvka's method: in each round, each group of sites takes its cheapest link to another. A search
// from a whole group stops at the first other site, so a round covers the terrain a few times.

#include "analysis/sites/spanning_tree.h"

#include <map>

#include "analysis/sites/site_groups.h"
#include "base/parallel.h"

namespace switchback {
namespace {

struct Offer {
  std::size_t from = 0;
  std::size_t to = 0;
  double cost = infinity;
};

/// The sites of one group that are on land, or those that are at sea.
struct Party {
  std::size_t group = 0;
  /// In rising order.
  std::vector<std::size_t> members{};
};

/// The cheapest link between a party and another group, in the direction of the searches `away`.
Offer cheapest_link(const Party& party, const std::vector<std::size_t>& group_of,
                    const Destinations& away, const Destinations& back, double max_cost,
                    const Control& control) {
  std::vector<const Source*> sources;
  sources.reserve(party.members.size());
  for (const std::size_t site : party.members) sources.push_back(away.ends[site].source);
  const auto is_apart = [&](std::size_t site) { return group_of[site] != party.group; };
  const Spread outward(away, *sources.front(), {max_cost, 1, is_apart}, control,
                       std::span(sources).subspan(1));
  if (outward.arrivals().empty()) return {};
  const auto [other, cost] = outward.arrivals().front();
  std::size_t own = party.members.front();
  if (party.members.size() > 1) {
    const auto is_member = [&](std::size_t site) {
      return std::ranges::binary_search(party.members, site);
    };
    const Spread inward(back, *back.ends[other].source, {infinity, 1, is_member}, control);
    if (inward.arrivals().empty()) return {};
    own = inward.arrivals().front().end;
  }
  return away.direction == Direction::from_seeds ? Offer{own, other, cost}
                                                 : Offer{other, own, cost};
}

/// Of all groups but the largest, which the others will find.
std::vector<Party> parties_of(const std::vector<std::size_t>& group_of,
                              const std::vector<bool>& is_at_sea) {
  std::map<std::pair<std::size_t, bool>, Party> found;
  std::vector<std::size_t> sizes(group_of.size());
  for (std::size_t site = 0; site < group_of.size(); ++site) {
    const std::size_t group = group_of[site];
    found.try_emplace({group, is_at_sea[site]}, Party{group}).first->second.members.push_back(site);
    ++sizes[group];
  }
  const auto largest = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
  std::vector<Party> parties;
  for (auto& [key, party] : found) {
    if (party.group != largest) parties.push_back(std::move(party));
  }
  return parties;
}

}  // namespace

std::vector<std::vector<std::size_t>> spanning_tree(const std::vector<Source>& sites,
                                                    const Destinations& outward, double max_cost,
                                                    const Control& control) {
  const Destinations inward(outward.groups[0].space, sites, Direction::toward_seeds);
  std::vector<std::vector<std::size_t>> targets(sites.size());
  SiteGroups groups(sites.size());
  for (double done = 0;; done = (1 + done) / 2) {
    std::vector<std::size_t> group_of(sites.size());
    for (std::size_t site = 0; site < sites.size(); ++site) group_of[site] = groups.leader(site);
    const std::vector<Party> parties = parties_of(group_of, outward.is_at_sea);
    std::vector<Offer> offers(parties.size());
    share_out(parties.size(), control.part(done, (1 + done) / 2), [&](std::size_t i) {
      const Offer out =
          cheapest_link(parties[i], group_of, outward, inward, max_cost, control.silent());
      const Offer in = cheapest_link(parties[i], group_of, inward, outward,
                                     std::min(max_cost, out.cost), control.silent());
      offers[i] = in.cost < out.cost ? in : out;
    });
    std::vector<Offer> best(sites.size());
    for (std::size_t i = 0; i < parties.size(); ++i) {
      Offer& held = best[parties[i].group];
      if (offers[i].cost < held.cost) held = offers[i];
    }
    const std::size_t before = groups.count();
    for (const Offer& link : best) {
      if (link.cost < infinity && groups.join(link.from, link.to))
        targets[link.from].push_back(link.to);
    }
    if (groups.count() == before) return targets;
  }
}

}  // namespace switchback
