#include "trails/meetings.h"

#include <set>
#include "base/parallel.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

/// A few segments of one way.
struct Chunk {
  Box box;
  int way = 0;
  int first = 0;  ///< Vertices.
  int last = 0;
};

/// The end of a way, and the nearest point of a way that it nearly touches.
struct Approach {
  WayPoint end;
  WayPoint foot;
  double metres = 0;
};

struct Finds {
  std::vector<Meeting> crossings;
  std::vector<Approach> approaches;
};

double last_position(const Way& way) { return static_cast<double>(way.points.size()) - 1; }

std::vector<std::vector<Chunk>> chunks_by_tile(const std::vector<Way>& ways, MetricReader metric) {
  constexpr int most_segments = 24;
  constexpr double widest = 12;
  std::vector<std::vector<Chunk>> groups;
  std::unordered_map<TileIndex, std::size_t, GridHash> group_of;
  for (int way = 0; way < std::ssize(ways); ++way) {
    const Polyline& line = ways[way].points;
    const double margin = span_in_cells(metric.at(line.front()), TrailNetwork::widest_gap_m);
    for (int first = 0; first + 1 < std::ssize(line);) {
      Chunk chunk{{line[first], line[first]}, way, first, first};
      while (chunk.last + 1 < std::ssize(line) && chunk.last - first < most_segments &&
             std::max(chunk.box.high.col - chunk.box.low.col,
                      chunk.box.high.row - chunk.box.low.row) < widest)
        chunk.box.add(line[++chunk.last]);
      first = chunk.last;
      chunk.box = chunk.box.grown(margin);
      for_each_tile(chunk.box.cells(), [&](TileIndex tile) {
        const auto [entry, is_new] = group_of.try_emplace(tile, groups.size());
        (is_new ? groups.emplace_back() : groups[entry->second]).push_back(chunk);
      });
    }
  }
  return groups;
}

class Finder {
 public:
  Finder(const Elevation& elevation, const std::vector<Way>& ways, Finds& finds)
      : metric_(elevation), ways_(&ways), finds_(&finds) {}

  void sweep(std::vector<Chunk>& chunks) {
    std::ranges::sort(chunks, {}, [](const Chunk& chunk) { return chunk.box.low.col; });
    for (auto a = chunks.begin(); a != chunks.end(); ++a) {
      for (auto b = a; b != chunks.end() && b->box.low.col <= a->box.high.col; ++b) {
        if (!a->box.meets(b->box)) continue;
        find_crossings(*a, *b);
        find_approaches(*a, *b);
        if (a != b) find_approaches(*b, *a);
      }
    }
  }

 private:
  [[nodiscard]] Segment segment(int way, int first) const {
    return {(*ways_)[way].points[first], (*ways_)[way].points[first + 1]};
  }

  /// A line that never turns back along some direction cannot meet itself.
  [[nodiscard]] bool keeps_ahead(int way, int first, int last) const {
    const Polyline& line = (*ways_)[way].points;
    for (int i = first; i < last; ++i) {
      if (Metric{}.dot(line[i + 1] - line[i], line[last] - line[first]) <= 0) return false;
    }
    return true;
  }

  void find_crossings(const Chunk& a, const Chunk& b) {
    const Way& one = (*ways_)[a.way];
    const Way& other = (*ways_)[b.way];
    const bool is_own = a.way == b.way;
    if (one.passage != other.passage) return;
    if (is_own && a.first <= b.last && b.first <= a.last &&
        keeps_ahead(a.way, std::min(a.first, b.first), std::max(a.last, b.last)))
      return;
    near_.clear();
    for (int j = b.first; j < b.last; ++j) {
      if (const Box box = Box::around(segment(b.way, j)); box.meets(a.box))
        near_.emplace_back(box.grown(1e-8), j);
    }
    for (int i = a.first; i < a.last && !near_.empty(); ++i) {
      const Segment own = segment(a.way, i);
      const Box own_box = Box::around(own);
      if (!own_box.meets(b.box)) continue;
      for (const auto& [box, j] : near_) {
        if (!box.meets(own_box)) continue;
        const auto shares = crossing(own, segment(b.way, j));
        if (!shares || (is_own && std::abs(i - j) < 2)) continue;
        const bool is_shared_vertex = std::abs(shares->first - 0.5) > 0.5 - 1e-6 &&
                                      std::abs(shares->second - 0.5) > 0.5 - 1e-6;
        if (one.level == other.level || is_shared_vertex)
          finds_->crossings.push_back({{a.way, i + shares->first}, {b.way, j + shares->second}});
      }
    }
  }

  void find_approaches(const Chunk& from, const Chunk& to) {
    const Polyline& line = (*ways_)[from.way].points;
    for (const int end : {0, static_cast<int>(line.size()) - 1}) {
      if ((end != from.first && end != from.last) || !to.box.meets({line[end], line[end]}))
        continue;
      const Metric metric = metric_.at(line[end]);
      const Box around =
          Box{line[end], line[end]}.grown(span_in_cells(metric, TrailNetwork::widest_gap_m));
      Approach nearest{{from.way, static_cast<double>(end)}, {}, infinity};
      // Along its own way, an end must first get well away from itself.
      NumberRange own{end, end};
      const auto is_near = [&](int vertex) {
        return from.way == to.way && vertex >= 0 && vertex < std::ssize(line) &&
               metric.length(line[vertex] - line[end]) <= 2 * TrailNetwork::widest_gap_m;
      };
      while (is_near(own.first)) --own.first;
      while (is_near(own.end)) ++own.end;
      for (int i = to.first; i < to.last; ++i) {
        const Segment other = segment(to.way, i);
        if (own.contains(i) || !Box::around(other).meets(around)) continue;
        const double share = other.nearest_share(line[end], metric);
        const double metres = metric.length(other.at(share) - line[end]);
        if (metres < nearest.metres) nearest = {nearest.end, {to.way, i + share}, metres};
      }
      if (nearest.metres <= TrailNetwork::widest_gap_m) finds_->approaches.push_back(nearest);
    }
  }

  MetricReader metric_;
  const std::vector<Way>* ways_;
  Finds* finds_;
  std::vector<std::pair<Box, int>> near_;
};

/// Decides which of the approaches of one end are junctions.
class EndJoiner {
 public:
  EndJoiner(const Elevation& elevation, std::vector<Way>& ways, std::vector<Meeting>& meetings)
      : metric_(elevation), ways_(&ways), meetings_(&meetings) {}

  void join(std::span<const Approach> approaches) {
    const WayPoint end = approaches.front().end;
    const bool is_structure = (*ways_)[end.way].is_structure();
    // Where a bridge goes on, and so does the trail below it, both were only cut at the crossing.
    int structure_arms = is_structure ? 1 : 0;
    int ground_arms = 1 - structure_arms;
    for (const Approach& approach : approaches)
      ((*ways_)[approach.foot.way].is_structure() ? structure_arms : ground_arms) +=
          end_near(approach.foot) ? 1 : 2;
    const bool is_overpass = structure_arms == 2 && ground_arms > 1;
    for (const Approach& approach : approaches) {
      const Way& other = (*ways_)[approach.foot.way];
      const std::optional<WayPoint> other_end = end_near(approach.foot);
      if (other.is_structure() != is_structure && is_overpass) continue;
      if (!other.is_structure() || other.passage == (*ways_)[end.way].passage) {
        connect(end, approach.foot);
      } else if (other_end) {
        connect(end, *other_end);
      }
    }
  }

 private:
  [[nodiscard]] GridPoint place(WayPoint point) const {
    return point_at((*ways_)[point.way].points, point.position);
  }

  std::optional<WayPoint> end_near(WayPoint point) {
    for (const WayPoint end :
         {WayPoint{point.way, 0}, {point.way, last_position((*ways_)[point.way])}}) {
      if (metric_.run(place(end), place(point)) <= TrailNetwork::widest_gap_m &&
          std::abs(end.position - point.position) <= last_position((*ways_)[point.way]) / 2)
        return end;
    }
    return std::nullopt;
  }

  void connect(WayPoint end, WayPoint foot) {
    if (grid_length(place(end) - place(foot)) <= same_place)
      return meetings_->push_back({end, foot});
    if (!closed_gaps_.insert(std::minmax(end, foot)).second) return;
    const Way& way = (*ways_)[end.way];
    const bool is_aloft = way.is_structure() && (*ways_)[foot.way].is_structure();
    const int gap = static_cast<int>(ways_->size());
    ways_->push_back({{place(end), place(foot)},
                      way.name,
                      is_aloft ? way.passage : Passage::ground,
                      0,
                      way.kind,
                      way.has_speed});
    meetings_->insert(meetings_->end(), {{end, {gap, 0}}, {foot, {gap, 1}}});
  }

  MetricReader metric_;
  std::vector<Way>* ways_;
  std::vector<Meeting>* meetings_;
  std::set<Meeting> closed_gaps_;
};

}  // namespace

GridPoint point_at(const Polyline& line, double position) {
  const auto vertex = static_cast<std::size_t>(position);
  const double share = position - static_cast<double>(vertex);
  return share == 0 ? line[vertex] : Segment{line[vertex], line[vertex + 1]}.at(share);
}

std::vector<Meeting> find_meetings(const Elevation& elevation, std::vector<Way>& ways) {
  std::vector<std::vector<Chunk>> groups = chunks_by_tile(ways, MetricReader(elevation));
  std::vector<Finds> finds(groups.size());
  std::vector<MemoryCharge> charges(groups.size());
  share_out(groups.size(), [&](std::size_t i) {
    Finder(elevation, ways, finds[i]).sweep(groups[i]);
    groups[i] = {};
    charges[i].add(2 * finds[i].crossings.capacity() * sizeof(Meeting));
  });
  std::vector<Meeting> meetings;
  std::vector<Approach> approaches;
  for (const Finds& found : finds) {
    meetings.append_range(found.crossings);
    approaches.append_range(found.approaches);
  }

  std::ranges::sort(approaches, {}, [](const Approach& one) {
    return std::tuple(one.end, one.foot.way, one.metres, one.foot.position);
  });
  const auto is_repeat = [](const Approach& a, const Approach& b) {
    return a.end == b.end && a.foot.way == b.foot.way;
  };
  approaches.erase(std::unique(approaches.begin(), approaches.end(), is_repeat), approaches.end());
  EndJoiner joiner(elevation, ways, meetings);
  for (auto first = approaches.begin(), next = first; first != approaches.end(); first = next) {
    while (next != approaches.end() && next->end == first->end) ++next;
    joiner.join({first, next});
  }
  return meetings;
}

}  // namespace switchback
