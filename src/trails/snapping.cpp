// Points along the line each choose a nearby trail, or none. The choices are those that together
// stray least from the line, in place and in length (Viterbi's algorithm).

#include "trails/snapping.h"

#include <map>
#include <set>

#include "terrain/segments.h"

namespace switchback {
namespace {

struct Choice {
  GridPoint at;
  std::optional<Foothold> foot{};
  double misfit = 0;
  std::size_t previous = 0;
};

/// The shortest ways along the trails from one foothold, up to some length.
class NearbyWays {
 public:
  NearbyWays(const TrailNetwork& network, const Foothold& from, double most_m)
      : network_(&network), from_(from) {
    std::set<std::tuple<double, int, int>> open;
    for (const int end : {0, 1})
      open.emplace(metres_to_end(from, end), network.station(from.link + end).node, -1);
    while (!open.empty()) {
      const auto [metres, node, by] = open.extract(open.begin()).value();
      if (metres > most_m || !reached_.try_emplace(node, metres, by).second) continue;
      for (const int station : network.stations_at(node)) {
        for (const int link : {station - 1, station}) {
          if (network.is_link(link))
            open.emplace(metres + network.length_m(link), other_end(link, node), link);
        }
      }
    }
  }

  [[nodiscard]] double metres_to(const Foothold& to) const {
    return to.link == from_.link ? std::abs(to.share - from_.share) * network_->length_m(to.link)
                                 : std::min(metres_by(to, 0), metres_by(to, 1));
  }

  /// Without its first point.
  [[nodiscard]] Polyline line_to(const Foothold& to) const {
    Polyline back{to.at};
    // Adds the vertices of a link that lie between two of its segments.
    const auto follow = [&](int link, int segment, int until) {
      for (; segment != until; segment += until > segment ? 1 : -1)
        back.push_back(network_->shape(link)[until > segment ? segment + 1 : segment]);
    };
    const auto beyond = [&](int link, int node) {
      return network_->station(link).node == node
                 ? -1
                 : static_cast<int>(network_->shape(link).size()) - 1;
    };
    int segment = to.segment;
    if (to.link != from_.link) {
      int node = network_->station(to.link + (metres_by(to, 0) <= metres_by(to, 1) ? 0 : 1)).node;
      follow(to.link, segment, beyond(to.link, node));
      for (int link = 0; (link = reached_.at(node).second) >= 0; node = other_end(link, node))
        follow(link, beyond(link, node), beyond(link, other_end(link, node)));
      segment = beyond(from_.link, node);
    }
    follow(from_.link, segment, from_.segment);
    return {back.rbegin(), back.rend()};
  }

 private:
  [[nodiscard]] int other_end(int link, int node) const {
    return network_->station(network_->station(link).node == node ? link + 1 : link).node;
  }
  [[nodiscard]] double metres_to_end(const Foothold& foot, int end) const {
    return std::abs(end - foot.share) * network_->length_m(foot.link);
  }
  [[nodiscard]] double metres_by(const Foothold& to, int end) const {
    const auto found = reached_.find(network_->station(to.link + end).node);
    return found == reached_.end() ? infinity : found->second.first + metres_to_end(to, end);
  }

  const TrailNetwork* network_;
  Foothold from_;
  /// For each node, its metres and the link that leads there.
  std::map<int, std::pair<double, int>> reached_;
};

/// The first is to stay off the trails.
std::vector<Choice> choices_at(TrailPricer& pricer, GridPoint point, double error_m) {
  constexpr std::size_t most = 6;
  const TrailNetwork& network = pricer.network();
  std::vector<Choice> choices{{point, std::nullopt, 1}};
  for (const Foothold& foot : pricer.all_footholds(point, error_m)) {
    const auto is_same_trail = [&](const Choice& other) {
      return other.foot &&
             network.station(other.foot->link).stroke == network.station(foot.link).stroke &&
             std::abs(network.station(other.foot->link).along_m +
                      other.foot->share * network.length_m(other.foot->link) -
                      network.station(foot.link).along_m -
                      foot.share * network.length_m(foot.link)) < 2 * error_m;
    };
    if (choices.size() < most && std::ranges::none_of(choices, is_same_trail))
      choices.push_back({foot.at, foot, std::pow(foot.metres_away / error_m, 2)});
  }
  return choices;
}

}  // namespace

Polyline snapped_to_trails(TrailPricer& pricer, const Polyline& line, double error_m) {
  constexpr double change_misfit = 2;
  const TrailNetwork& network = pricer.network();
  MetricReader& metric = pricer.ground().metric();
  const double most_m = 5 * error_m;
  const auto is_on_ground = [&](const Choice& one) {
    return !one.foot || !network.way(one.foot->link).is_structure();
  };
  std::vector<std::vector<Choice>> steps{choices_at(pricer, line.front(), error_m)};
  for (std::size_t i = 1; i < line.size(); ++i) {
    const int parts = static_cast<int>(metric.distance(line[i - 1], line[i]) / error_m) + 1;
    for (int part = 1; part <= parts; ++part) {
      std::vector<Choice> choices =
          choices_at(pricer, Segment{line[i - 1], line[i]}.at(1.0 * part / parts), error_m);
      const std::vector<Choice>& before = steps.back();
      const double step_m = metric.run(before.front().at, choices.front().at);
      std::vector<double> least(choices.size(), infinity);
      for (std::size_t from = 0; from < before.size(); ++from) {
        const std::optional<Foothold>& foot = before[from].foot;
        const auto ways = foot ? std::optional(NearbyWays(network, *foot, most_m)) : std::nullopt;
        for (std::size_t to = 0; to < choices.size(); ++to) {
          const std::optional<Foothold>& next = choices[to].foot;
          double misfit =
              is_on_ground(before[from]) && is_on_ground(choices[to]) ? change_misfit : infinity;
          if (ways.has_value() == next.has_value())
            misfit = ways && next ? std::abs(ways->metres_to(*next) - step_m) / error_m : 0;
          if (before[from].misfit + misfit < least[to])
            std::tie(least[to], choices[to].previous) =
                std::pair(before[from].misfit + misfit, from);
        }
      }
      // A step counts by its length, so that close points weigh no more than others.
      for (std::size_t to = 0; to < choices.size(); ++to)
        choices[to].misfit = least[to] + choices[to].misfit * step_m / error_m;
      steps.push_back(std::move(choices));
    }
  }

  std::vector<const Choice*> chosen(steps.size());
  chosen.back() = &*std::ranges::min_element(steps.back(), {}, &Choice::misfit);
  for (std::size_t i = steps.size() - 1; i > 0; --i)
    chosen[i - 1] = &steps[i - 1][chosen[i]->previous];
  Polyline moved{chosen.front()->at};
  for (std::size_t i = 1; i < chosen.size(); ++i) {
    const std::optional<Foothold>& from = chosen[i - 1]->foot;
    const std::optional<Foothold>& to = chosen[i]->foot;
    for (const GridPoint point :
         from&& to ? NearbyWays(network, *from, most_m).line_to(*to) : Polyline{chosen[i]->at}) {
      if (point != moved.back()) moved.push_back(point);
    }
  }
  return moved;
}

}  // namespace switchback
