#include "trails/matching.h"

#include "cost/straighten.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

constexpr double tolerance = matching_tolerance;

/// Positions are in cells along the line.
struct Match {
  double from = 0;
  double to = 0;
  int link = -1;
  bool is_reversed = false;
};

class Matcher {
 public:
  Matcher(TrailPricer& pricer, const Polyline& line)
      : pricer_(&pricer), network_(&pricer.network()), line_(&line) {
    for (std::size_t i = 1; i < line.size(); ++i)
      along_.push_back(along_.back() + grid_length(line[i] - line[i - 1]));
    // From bend to bend, so that the cuts in a written line change nothing.
    std::size_t first = 0;
    for (const GridPoint bend : simplified(line, 1.5 * snap_tolerance)) {
      const auto last = static_cast<std::size_t>(
          std::find(line.begin() + static_cast<std::ptrdiff_t>(first), line.end(), bend) -
          line.begin());
      find_matches({line[first], bend}, along_[first], along_[last]);
      first = last;
    }
    std::ranges::stable_sort(matches_, {}, &Match::from);
    drop_unreachable_structures();
  }

  std::vector<LinePart> parts() {
    std::vector<Match> chosen;
    std::vector<Match> active;
    auto next = matches_.begin();
    for (double done = 0; done < along_.back();) {
      for (; next != matches_.end() && next->from <= done + 2 * tolerance; ++next)
        active.push_back(*next);
      std::erase_if(active, [&](const Match& match) { return match.to <= done + 1e-4; });
      Match best{done, next == matches_.end() ? along_.back() : next->from};
      // What only begins a little further on comes second.
      if (!active.empty())
        best = std::ranges::min(active, {}, [&](const Match& match) {
          const double pace = rank(match);
          return std::tuple(pace == infinity, match.from > done + 1e-6, pace);
        });
      best.to = vertex_near(best.to, done);
      if (!chosen.empty() && chosen.back().link == best.link &&
          chosen.back().is_reversed == best.is_reversed) {
        chosen.back().to = best.to;
      } else {
        chosen.push_back({done, best.to, best.link, best.is_reversed});
      }
      done = best.to;
    }
    std::vector<LinePart> parts;
    parts.reserve(chosen.size());
    for (const Match& match : chosen) parts.push_back(part_of(match));
    if (parts.empty()) parts.push_back({*line_});
    return parts;
  }

 private:
  void find_matches(const Segment& own, double start, double end) {
    const double length = end - start;
    if (own.from == own.to) return;
    const std::size_t known = matches_.size();
    std::vector<int> links;
    const int steps = static_cast<int>(length / 4) + 1;
    for (int i = 0; i < steps; ++i) {
      const Window cells =
          Box::around(Segment{own.at(1.0 * i / steps), own.at((i + 1.0) / steps)}).cells();
      if (cells != last_cells_) near_ = network_->links_near(last_cells_ = cells);
      links.append_range(near_);
    }
    std::ranges::sort(links);
    links.erase(std::unique(links.begin(), links.end()), links.end());
    const Box box = Box::around(own).grown(tolerance);
    for (const int link : links) {
      const std::span<const GridPoint> shape = network_->shape(link);
      for (std::size_t i = 1; i < shape.size(); ++i) {
        const Segment other{shape[i - 1], shape[i]};
        if (!box.meets(Box::around(other))) continue;
        const double first = own.nearest_share(other.from);
        const double last = own.nearest_share(other.to);
        const bool is_alongside = std::abs(cross(own.to - own.from, other.to - other.from)) <
                                  std::abs(Metric{}.dot(own.to - own.from, other.to - other.from));
        if (first != last && is_alongside && other.distance(own.at(first)) <= tolerance &&
            other.distance(own.at(last)) <= tolerance)
          matches_.push_back({start + length * std::min(first, last),
                              start + length * std::max(first, last), link, last < first});
      }
    }
    drop_grazes(known, start, end);
    take_ground_where_too_steep(known, start, end);
  }

  /// Where a trail is too steep and the ground under it is not, a route may take the ground: for
  /// that part of a leg, or else for all of it.
  void take_ground_where_too_steep(std::size_t first, double start, double end) {
    const std::span<Match> own = std::span(matches_).subspan(first);
    Match steep{infinity, -infinity};
    for (const Match& match : own) {
      if (rank(match) == infinity && match.to - match.from > tolerance)
        steep = {std::min(steep.from, match.from), std::max(steep.to, match.to)};
    }
    if (steep.from == infinity) return;
    Match between{start, end};
    for (const Match& match : own) {
      if (match.to <= steep.from + tolerance) between.from = std::max(between.from, match.to);
      if (match.from >= steep.to - tolerance) between.to = std::min(between.to, match.from);
    }
    for (const Match& part : {between, Match{start, end}}) {
      if (pricer_->leg_costs(point_at(part.from), point_at(part.to))[0] == infinity) continue;
      const auto dropped = std::ranges::remove_if(
          own, [&](const Match& match) { return match.to > part.from && match.from < part.to; });
      return matches_.resize(matches_.size() - dropped.size());
    }
  }

  /// A leg that leaves a trail at a slant is close to it for a while, but is not on it. So unless
  /// all of a leg is matched, only the parts count that are exactly on a trail.
  void drop_grazes(std::size_t first, double start, double end) {
    constexpr double exactly = 1e-4;
    const std::span<Match> own = std::span(matches_).subspan(first);
    std::ranges::stable_sort(own, {}, &Match::from);
    double covered = start;
    for (const Match& match : own)
      covered = match.from <= covered + tolerance ? std::max(covered, match.to) : covered;
    if (covered >= end - tolerance) return;
    const auto grazes = std::remove_if(own.begin(), own.end(), [&](const Match& match) {
      return match.to - match.from < tolerance ||
             std::ranges::any_of(
                 std::array{match.from, match.to},
                 [&](double position) {
                   return grid_length(pricer_->foot_on(match.link, point_at(position)).at -
                                      point_at(position)) > exactly;
                 });
    });
    matches_.resize(matches_.size() - (own.end() - grazes));
  }

  void drop_unreachable_structures() {
    std::vector<Match> kept;
    std::vector<Match> run;
    std::size_t farthest = 0;
    const auto end_run = [&] {
      if (!run.empty() && is_way_in(run.front().link, run.front().from) &&
          is_way_in(run[farthest].link, run[farthest].to))
        kept.append_range(run);
      run.clear();
      farthest = 0;
    };
    for (const Match& match : matches_) {
      if (!network_->way(match.link).is_structure()) {
        kept.push_back(match);
        continue;
      }
      if (!run.empty() && match.from > run[farthest].to + 2 * tolerance) end_run();
      run.push_back(match);
      if (match.to > run[farthest].to) farthest = run.size() - 1;
    }
    end_run();
    std::ranges::stable_sort(kept, {}, &Match::from);
    matches_ = std::move(kept);
  }

  bool is_way_in(int link, double position) {
    const GridPoint point = point_at(position);
    const bool is_end = std::min(position, along_.back() - position) <= tolerance;
    for (const int station : {link, link + 1}) {
      const TrailNetwork::Node node = network_->node(network_->station(station).node);
      const bool ends_way =
          station == 0 || network_->station(station - 1).way != network_->station(station).way;
      if (grid_length(node.place - point) <= 4 * tolerance &&
          (node.passage == Passage::trail || (is_end && ends_way)))
        return true;
    }
    return is_end && pricer_->stands_on(link, point);
  }

  /// Of links that lie on one another, the least is taken.
  double rank(const Match& match) {
    if (match.link != priced_link_) costs_ = pricer_->link_costs(priced_link_ = match.link);
    return costs_.at(match.is_reversed ? 1 : 0) / std::max(network_->length_m(match.link), 1e-9) -
           (network_->way(match.link).is_structure() ? 1e9 : 0);
  }

  /// A part ends at a vertex if one is close and beyond `done`, so that no sliver is left.
  [[nodiscard]] double vertex_near(double position, double done) const {
    if (along_.back() - position <= tolerance) return along_.back();
    double best = position;
    double least = tolerance;
    for (std::size_t i = vertex_after(std::max(done, position - tolerance));
         along_[i] <= position + tolerance; ++i) {
      if (std::abs(along_[i] - position) <= least)
        std::tie(best, least) = std::pair(along_[i], std::abs(along_[i] - position));
    }
    return best;
  }

  /// The first vertex beyond a position.
  [[nodiscard]] std::size_t vertex_after(double position) const {
    return std::ranges::upper_bound(along_, position + 1e-9) - along_.begin();
  }

  [[nodiscard]] GridPoint point_at(double position) const {
    const std::size_t next = vertex_after(position);
    if (next == along_.size() || position - along_[next - 1] <= 1e-9) return (*line_)[next - 1];
    return Segment{(*line_)[next - 1], (*line_)[next]}.at((position - along_[next - 1]) /
                                                          (along_[next] - along_[next - 1]));
  }

  [[nodiscard]] LinePart part_of(const Match& match) const {
    LinePart part{{point_at(match.from)}, match.link, match.is_reversed};
    for (std::size_t i = vertex_after(match.from); i < vertex_after(match.to); ++i)
      part.points.push_back((*line_)[i]);
    part.ends_at_vertex = part.points.back() == point_at(match.to);
    if (!part.ends_at_vertex) part.points.push_back(point_at(match.to));
    return part;
  }

  TrailPricer* pricer_;
  const TrailNetwork* network_;
  const Polyline* line_;
  std::vector<double> along_{0};
  std::vector<Match> matches_;
  Window last_cells_;
  std::vector<int> near_;
  int priced_link_ = -1;
  std::array<double, 2> costs_{};
};

}  // namespace

std::vector<LinePart> match_to_trails(TrailPricer& pricer, const Polyline& line) {
  return Matcher(pricer, line).parts();
}

}  // namespace switchback
