#include "trails/builder/meetings.h"

#include <bit>
#include <ranges>
#include <set>

#include "base/parallel.h"
#include "terrain/segments.h"
#include "trails/builder/by_tile.h"
#include "trails/builder/group_by.h"

namespace switchback {
namespace {

/// A few segments of one way.
struct Chunk {
  Box box;
  double margin = 0;  ///< The cells that the widest gap can span. The box includes it.
  const GridPoint* line = nullptr;  ///< All of the way's vertices.
  int way = 0;
  int first = 0;  ///< Vertices.
  int last = 0;
  bool ends_way = false;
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
  MemoryCharge charge;
};

double last_position(const Way& way) { return static_cast<double>(way.points.size()) - 1; }

std::vector<Chunk> chunks_of(const std::vector<Way>& ways, NumberRange some, MetricReader metric) {
  constexpr int most_segments = 24;
  constexpr double widest = 12;
  std::vector<Chunk> chunks;
  chunks.reserve(some.size());
  for (int way = some.first; way < some.end; ++way) {
    const Polyline& line = ways[way].points;
    for (int first = 0; first + 1 < std::ssize(line);) {
      const double margin =
          1.01 * span_in_cells(metric.at(line[first]), TrailNetwork::widest_gap_m);
      Chunk chunk{{line[first], line[first]}, margin, line.data(), way, first, first};
      while (chunk.last + 1 < std::ssize(line) && chunk.last - first < most_segments &&
             std::max(chunk.box.high.col - chunk.box.low.col,
                      chunk.box.high.row - chunk.box.low.row) < widest)
        chunk.box.add(line[++chunk.last]);
      first = chunk.last;
      chunk.ends_way = chunk.last + 1 == std::ssize(line);
      chunk.box = chunk.box.grown(margin);
      chunks.push_back(chunk);
    }
  }
  return chunks;
}

/// All chunks, with a list for each tile of those that meet it.
struct Chunks {
  using Tiles = ByTile<const Chunk*>;

  Chunks(const Elevation& elevation, const std::vector<Way>& ways)
      : made(count_ranges(ways.size())), by_tile(make(elevation, ways)) {}

  std::vector<Tiles::List> make(const Elevation& elevation, const std::vector<Way>& ways) {
    std::vector<Tiles::List> lists(made.size());
    share_ranges(ways.size(), [&](int first, int end) {
      const std::size_t job = first / range_size;
      made[job] = chunks_of(ways, {first, end}, MetricReader(elevation));
      for (const Chunk& chunk : made[job])
        for_each_tile(chunk.box.cells(),
                      [&](TileIndex tile) { lists[job].emplace_back(tile, &chunk); });
    });
    return lists;
  }

  std::vector<std::vector<Chunk>> made;
  Tiles by_tile;
};

class Finder {
 public:
  Finder(const Elevation& elevation, const std::vector<Way>& ways, Finds& finds)
      : metric_(elevation), ways_(&ways), finds_(&finds) {}

  void sweep(TileIndex tile, std::span<const Chunk* const> listed) {
    std::vector<Chunk>& chunks = chunks_;
    chunks.clear();
    for (const Chunk* chunk : listed) chunks.push_back(*chunk);
    // Ways lie all over memory, so they are asked for together.
    for (const Chunk& chunk : chunks) {
      for (int i = chunk.first; i < chunk.last + 4; i += 4)
        __builtin_prefetch(chunk.line + std::min(i, chunk.last));
      __builtin_prefetch(&(*ways_)[chunk.way].passage);
    }
    std::ranges::sort(chunks, {}, [](const Chunk& chunk) { return chunk.box.low.col; });
    for (auto a = chunks.begin(); a != chunks.end(); ++a) {
      for (auto b = a; b != chunks.end() && b->box.low.col <= a->box.high.col; ++b) {
        const GridPoint corner{b->box.low.col, std::max(a->box.low.row, b->box.low.row)};
        // Two chunks may share several tiles.
        if (!a->box.meets(b->box) || tile_of(cell_at(corner)) != tile) continue;
        if (a == b && is_clear_of_itself(*a)) continue;
        find_crossings(*a, *b);
        find_approaches(*a, *b);
        if (a != b) find_approaches(*b, *a);
      }
    }
  }

 private:
  static Segment segment(const Chunk& chunk, int first) {
    return {chunk.line[first], chunk.line[first + 1]};
  }

  /// A line that never turns back along some direction cannot meet itself.
  static bool keeps_ahead(const GridPoint* line, int first, int last) {
    for (int i = first; i < last; ++i) {
      if (Metric{}.dot(line[i + 1] - line[i], line[last] - line[first]) <= 0) return false;
    }
    return true;
  }

  /// Most chunks keep ahead, and their first and last steps take them out of reach of their ends.
  static bool is_clear_of_itself(const Chunk& chunk) {
    const GridPoint chord = chunk.line[chunk.last] - chunk.line[chunk.first];
    const auto is_long = [&, least = chunk.margin * grid_length(chord)](int first) {
      return Metric{}.dot(chunk.line[first + 1] - chunk.line[first], chord) > least;
    };
    return is_long(chunk.first) && is_long(chunk.last - 1) &&
           keeps_ahead(chunk.line, chunk.first, chunk.last);
  }

  /// A bit for each segment of the chunk whose box meets this one.
  static std::uint32_t segments_near(const Chunk& chunk, const Box& box) {
    using Axes [[gnu::vector_size(16)]] = double;
    using Bits [[gnu::vector_size(16)]] = std::int64_t;  // A comparison gives 0 or -1.
    Bits below{}, above{};
    for (int i = chunk.last; i >= chunk.first; --i) {
      const auto vertex = std::bit_cast<Axes>(chunk.line[i]);
      below += below - (vertex < std::bit_cast<Axes>(box.low));
      above += above - (vertex > std::bit_cast<Axes>(box.high));
    }
    const Bits beyond = (below & below >> 1) | (above & above >> 1);
    return ((1U << (chunk.last - chunk.first)) - 1) &
           ~static_cast<std::uint32_t>(beyond[0] | beyond[1]);
  }

  /// Calls `visit(first vertex)` for each of those.
  static void for_each_segment(const Chunk& chunk, std::uint32_t bits, const auto& visit) {
    for (; bits != 0; bits &= bits - 1) visit(chunk.first + std::countr_zero(bits));
  }

  static bool is_end(const Chunk& chunk, WayPoint point) {
    return point.position == 0 || (chunk.ends_way && point.position == chunk.last);
  }

  /// Where one way ends on another on the ground, find_approaches() joins them.
  void find_crossings(const Chunk& a, const Chunk& b) {
    const Way& one = (*ways_)[a.way];
    const Way& other = (*ways_)[b.way];
    const bool is_own = a.way == b.way;
    if (one.passage != other.passage) return;
    if (is_own && a.first <= b.last && b.first <= a.last &&
        keeps_ahead(a.line, std::min(a.first, b.first), std::max(a.last, b.last)))
      return;
    near_.clear();
    Box all_near;
    for_each_segment(b, segments_near(b, a.box), [&](int j) {
      const Box box = near_.emplace_back(Box::around(segment(b, j)).grown(1e-8), j).first;
      all_near.add(box.low);
      all_near.add(box.high);
    });
    if (near_.empty()) return;
    for_each_segment(a, segments_near(a, all_near), [&](int i) {
      const Segment own = segment(a, i);
      const Box own_box = Box::around(own);
      // Within one chunk, each pair is tried once.
      for (const auto& [box, j] : std::span(near_).subspan(&a == &b ? i - a.first : 0)) {
        if (!box.meets(own_box) || (is_own && std::abs(i - j) < 2)) continue;
        const auto shares = crossing(own, segment(b, j));
        if (!shares) continue;
        const bool is_shared_vertex = std::abs(shares->first - 0.5) > 0.5 - 1e-6 &&
                                      std::abs(shares->second - 0.5) > 0.5 - 1e-6;
        const Meeting found{{a.way, i + shares->first}, {b.way, j + shares->second}};
        const bool is_an_approach =
            !is_own && !one.is_structure() && (is_end(a, found.first) || is_end(b, found.second));
        if (!is_an_approach && (one.level == other.level || is_shared_vertex))
          finds_->crossings.push_back(found);
      }
    });
  }

  void find_approaches(const Chunk& from, const Chunk& to) {
    const GridPoint* const line = from.line;
    for (const int end : {from.first == 0 ? 0 : -1, from.ends_way ? from.last : -1}) {
      if (end < 0 || !to.box.meets({line[end], line[end]})) continue;
      const std::uint32_t near = segments_near(to, Box{line[end], line[end]}.grown(from.margin));
      if (near == 0) continue;
      const Metric metric = metric_.at(line[end]);
      Approach nearest{{from.way, static_cast<double>(end)}, {}, infinity};
      // Along its own way, an end must first get well away from itself.
      NumberRange own{end, end};
      const auto is_near = [&](int vertex) {
        return from.way == to.way && vertex >= 0 &&
               vertex < std::ssize((*ways_)[from.way].points) &&
               metric.length(line[vertex] - line[end]) <= 2 * TrailNetwork::widest_gap_m;
      };
      while (is_near(own.first)) --own.first;
      while (is_near(own.end)) ++own.end;
      for_each_segment(to, near, [&](int i) {
        if (own.contains(i)) return;
        const Segment other = segment(to, i);
        const double share = other.nearest_share(line[end], metric);
        const double metres = metric.length(other.at(share) - line[end]);
        if (metres < nearest.metres) nearest = {nearest.end, {to.way, i + share}, metres};
      });
      if (nearest.metres <= TrailNetwork::widest_gap_m) finds_->approaches.push_back(nearest);
    }
  }

  MetricReader metric_;
  const std::vector<Way>* ways_;
  Finds* finds_;
  std::vector<std::pair<Box, int>> near_;
  std::vector<Chunk> chunks_;
};

/// Ends that are junctions, and those that become one by a way across the gap.
struct Joins {
  std::vector<Meeting> meetings, gaps;
};

/// Decides which of the approaches of one end are junctions.
class EndJoiner {
 public:
  EndJoiner(const Elevation& elevation, const std::vector<Way>& ways, Joins& joins)
      : metric_(elevation), ways_(&ways), joins_(&joins) {}

  void join(std::span<const Approach> approaches) {
    const WayPoint end = approaches.front().end;
    const bool is_structure = (*ways_)[end.way].is_structure();
    const auto meets_structure = [&](const Approach& one) {
      return (*ways_)[one.foot.way].is_structure();
    };
    if (!is_structure && std::ranges::none_of(approaches, meets_structure)) {
      for (const Approach& approach : approaches)
        approach.metres == 0 ? joins_->meetings.push_back({end, approach.foot})
                             : connect(end, approach.foot);
      return;
    }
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
    const bool is_gap = grid_length(place(end) - place(foot)) > same_place;
    (is_gap ? joins_->gaps : joins_->meetings).emplace_back(end, foot);
  }

  MetricReader metric_;
  const std::vector<Way>* ways_;
  Joins* joins_;
};

std::vector<Finds> find_all(const Elevation& elevation, const std::vector<Way>& ways) {
  constexpr std::size_t per_job = Chunks::Tiles::per_job;
  const Chunks chunks(elevation, ways);
  std::vector<Finds> finds(count_ranges(chunks.by_tile.size(), per_job));
  share_ranges(
      chunks.by_tile.size(),
      [&](int tile, int end) {
        Finds& found = finds[tile / per_job];
        for (Finder finder(elevation, ways, found); tile < end; ++tile) {
          const std::size_t known = found.crossings.size();
          finder.sweep(chunks.by_tile.tile(tile), chunks.by_tile.items(tile));
          found.charge.add(3 * (found.crossings.size() - known) * sizeof(Meeting));
        }
      },
      per_job);
  return finds;
}

std::vector<Joins> join_ends(const Elevation& elevation, const std::vector<Way>& ways,
                             const std::vector<Finds>& finds) {
  std::vector<const Approach*> approaches;
  std::vector<int> ends;
  for (const Approach& approach :
       finds | std::views::transform(&Finds::approaches) | std::views::join) {
    approaches.push_back(&approach);
    ends.push_back(2 * approach.end.way + (approach.end.position > 0 ? 1 : 0));
  }
  LargeVector<int> first;
  LargeVector<int> order;
  group_by(ends.size(), 2 * ways.size(), [&](std::size_t i) { return ends[i]; }, first, order);
  std::vector<Joins> joins(count_ranges(2 * ways.size()));
  share_ranges(2 * ways.size(), [&](int end, int last) {
    const auto of_ends = [&](int from, int to) {
      return std::span(order.data() + first[from], order.data() + first[to]) |
             std::views::transform([&](int i) -> const Approach& { return *approaches[i]; });
    };
    for (const Approach& approach : of_ends(end, last)) __builtin_prefetch(&approach);
    joins[end / range_size].meetings.reserve(of_ends(end, last).size());
    std::vector<Approach> own;
    for (EndJoiner joiner(elevation, ways, joins[end / range_size]); end < last; ++end) {
      own.assign_range(of_ends(end, end + 1));
      std::ranges::sort(own, {}, [](const Approach& one) {
        return std::tuple(one.foot.way, one.metres, one.foot.position);
      });
      own.erase(
          std::ranges::unique(own, {}, [](const Approach& one) { return one.foot.way; }).begin(),
          own.end());
      if (!own.empty()) joiner.join(own);
    }
  });
  return joins;
}

/// Adds a way across each gap, once, and returns where those meet the others.
std::vector<Meeting> close_gaps(const std::vector<Joins>& joins, std::vector<Way>& ways) {
  const auto place = [&](WayPoint point) {
    return point_at(ways[point.way].points, point.position);
  };
  std::vector<Meeting> meetings;
  std::set<Meeting> closed;
  for (const auto& [end, foot] : joins | std::views::transform(&Joins::gaps) | std::views::join) {
    if (!closed.insert(std::minmax(end, foot)).second) continue;
    const Way& way = ways[end.way];
    const bool is_aloft = way.is_structure() && ways[foot.way].is_structure();
    const int gap = static_cast<int>(ways.size());
    ways.push_back({{place(end), place(foot)},
                    way.name,
                    is_aloft ? way.passage : Passage::ground,
                    0,
                    way.kind,
                    way.has_speed});
    meetings.insert(meetings.end(), {{end, {gap, 0}}, {foot, {gap, 1}}});
  }
  return meetings;
}

}  // namespace

GridPoint point_at(const Polyline& line, double position) {
  const auto vertex = static_cast<std::size_t>(position);
  const double share = position - static_cast<double>(vertex);
  return share == 0 ? line[vertex] : Segment{line[vertex], line[vertex + 1]}.at(share);
}

Meetings find_meetings(const Elevation& elevation, std::vector<Way>& ways) {
  std::vector<Finds> finds = find_all(elevation, ways);
  std::vector<Joins> joins = join_ends(elevation, ways, finds);
  Meetings meetings;
  for (Finds& found : finds) meetings.push_back(std::move(found.crossings));
  for (Joins& joined : joins) meetings.push_back(std::move(joined.meetings));
  meetings.push_back(close_gaps(joins, ways));
  return meetings;
}

}  // namespace switchback
