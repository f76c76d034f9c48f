// Boruvka's method: each group of sites takes its cheapest link to another. A search goes only as
// far as the cheapest that its group knows of, so most cover a few neighbours and not the terrain.

#include "analysis/sites/spanning_tree.h"

#include "analysis/sites/site_groups.h"
#include "base/parallel.h"

namespace switchback {
namespace {

struct Offer {
  std::size_t from = 0;
  std::size_t to = 0;
  double cost = infinity;
};

/// The searches from one site, or toward it.
struct Lookout {
  std::size_t site = 0;
  const Destinations* others = nullptr;
  /// It has offered every cheaper link to another group.
  double seen_to = 0;
  std::vector<Offer> offers{};

  void look(const Source& source, const std::vector<std::size_t>& group_of, double bound,
            const Control& control) {
    constexpr std::size_t at_once = 5;
    const auto is_apart = [&](std::size_t other) { return group_of[other] != group_of[site]; };
    const Spread spread(*others, source, {bound, at_once, is_apart}, control);
    const bool is_outward = others->direction == Direction::from_seeds;
    offers.clear();
    for (const auto [other, cost] : spread.arrivals())
      offers.push_back(is_outward ? Offer{site, other, cost} : Offer{other, site, cost});
    seen_to = offers.size() < at_once ? bound : std::ranges::max(offers, {}, &Offer::cost).cost;
  }
};

/// By leader: the cheapest link that is known between each group and another.
std::vector<Offer> best_offers(const std::vector<Lookout>& lookouts,
                               const std::vector<std::size_t>& group_of) {
  std::vector<Offer> best(group_of.size());
  for (const Lookout& lookout : lookouts) {
    for (const Offer& offer : lookout.offers) {
      if (group_of[offer.from] == group_of[offer.to]) continue;
      for (const std::size_t group : {group_of[offer.from], group_of[offer.to]})
        best[group] = offer.cost < best[group].cost ? offer : best[group];
    }
  }
  return best;
}

}  // namespace

std::vector<std::vector<std::size_t>> spanning_tree(const std::vector<Source>& sites,
                                                    const Destinations& outward, double max_cost,
                                                    const Control& control) {
  const Destinations inward(outward.groups[0].space, sites, Direction::toward_seeds);
  std::vector<Lookout> lookouts;
  for (std::size_t site = 0; site < sites.size(); ++site)
    lookouts.insert(lookouts.end(), {{site, &outward}, {site, &inward}});
  std::vector<std::vector<std::size_t>> targets(sites.size());
  SiteGroups groups(sites.size());
  for (bool is_first = true;; is_first = false) {
    std::vector<std::size_t> group_of(sites.size());
    std::vector<std::size_t> members(sites.size());
    for (std::size_t site = 0; site < sites.size(); ++site)
      ++members[group_of[site] = groups.leader(site)];
    // The largest group need not look: the others will find it.
    const auto largest =
        static_cast<std::size_t>(std::ranges::max_element(members) - members.begin());
    const std::vector<Offer> best = best_offers(lookouts, group_of);
    const auto bound_of = [&](const Lookout& one) {
      return std::min(best[group_of[one.site]].cost, max_cost);
    };
    std::vector<Lookout*> due;
    for (Lookout& lookout : lookouts) {
      if (group_of[lookout.site] != largest && lookout.seen_to < bound_of(lookout))
        due.push_back(&lookout);
    }
    share_out(due.size(), is_first ? control : control.silent(), [&](std::size_t i) {
      due[i]->look(sites[due[i]->site], group_of, bound_of(*due[i]), control.silent());
    });
    const std::size_t before = groups.count();
    const std::vector<Offer> chosen = best_offers(lookouts, group_of);
    for (std::size_t group = 0; group < chosen.size(); ++group) {
      const Offer& link = chosen[group];
      if (group != largest && link.cost < infinity && groups.join(link.from, link.to))
        targets[link.from].push_back(link.to);
    }
    if (groups.count() == before) return targets;
  }
}

}  // namespace switchback
