// Ways are cut into edges where they meet, edges are strung into strokes, and strokes get stations.

#include <numeric>

#include <array>
#include <utility>
#include "base/platform.h"
#include "switchback/base/error.h"
#include "terrain/segments.h"
#include "trails/clipping.h"
#include "trails/meetings.h"

namespace switchback {
namespace {

/// Sorts the numbers below `count` by a key below `keys`. Those of key k are `items` from
/// `first[k]` up to `first[k + 1]`.
template <class Key>
void group_by(std::size_t count, std::size_t keys, Key key, std::vector<int>& first,
              std::vector<int>& items) {
  first.assign(keys + 2, 0);
  for (std::size_t i = 0; i < count; ++i) ++first[key(i) + 2];
  std::partial_sum(first.begin(), first.end(), first.begin());
  items.resize(count);
  for (std::size_t i = 0; i < count; ++i) items[first[key(i) + 1]++] = static_cast<int>(i);
}

template <class Item>
void reserve_at_once(std::vector<Item>& items, std::size_t count) {
  items.reserve(count);
  expect_writes(static_cast<void*>(items.data()),
                std::as_bytes(std::span(items.data(), count)).size());
}

/// True if the line goes nowhere between two positions.
bool is_one_place(const Polyline& line, double from, double to) {
  const GridPoint start = point_at(line, from);
  for (double at = from; at < to;) {
    at = std::min(std::floor(at) + 1, to);
    if (grid_length(point_at(line, at) - start) > same_place) return false;
  }
  return true;
}

/// The part of a way between two junctions. Its two arms are numbered 2 e and 2 e + 1.
struct Edge {
  int way = 0;
  std::array<int, 2> cuts{};
};

}  // namespace

class TrailNetwork::Builder {
 public:
  Builder(const Elevation& elevation, TrailNetwork& network) : net_(network), metric_(elevation) {
    cut_ways(find_meetings(elevation, net_.ways_));
    pair_arms();
    reserve();
    // Strokes with ends come first, and then the rings that are left.
    for (const bool is_ring : {false, true}) {
      for (int arm = 0; arm < std::ssize(partner_); ++arm) {
        if (!is_laid_[arm / 2] && (is_ring || partner_[arm] < 0)) lay_stroke(arm);
      }
    }
    for (Way& way : net_.ways_) way.points = {};
    number_nodes_by_tile();
    mark_structures();
  }

 private:
  int root(int cut) {
    while (parent_[cut] != cut) cut = parent_[cut] = parent_[parent_[cut]];
    return cut;
  }
  [[nodiscard]] GridPoint place(int cut) const {
    return point_at(net_.ways_[cuts_[cut].way].points, cuts_[cut].position);
  }
  int junction(int arm) { return root(edges_[arm / 2].cuts[arm % 2]); }

  void cut_ways(const std::vector<Meeting>& meetings) {
    const std::vector<Way>& ways = net_.ways_;
    for (const auto& [one, other] : meetings) {
      const int first = static_cast<int>(cuts_.size());
      cuts_.insert(cuts_.end(), {one, other});
      parent_.insert(parent_.end(), 2, first);
    }
    for (int way = 0; way < std::ssize(ways); ++way) {
      for (const std::size_t end : {std::size_t{0}, ways[way].points.size() - 1}) {
        parent_.push_back(static_cast<int>(cuts_.size()));
        cuts_.push_back({way, static_cast<double>(end)});
      }
    }
    std::vector<int> first;
    std::vector<int> order;
    group_by(
        cuts_.size(), ways.size(), [&](std::size_t cut) { return cuts_[cut].way; }, first, order);
    for (int way = 0; way < std::ssize(ways); ++way) {
      const std::span<int> own(&order[first[way]], order.data() + first[way + 1]);
      std::ranges::sort(own, {}, [&](int cut) { return std::pair(cuts_[cut].position, cut); });
      for (std::size_t i = 1; i < own.size(); ++i) {
        if (is_one_place(ways[way].points, cuts_[own[i - 1]].position, cuts_[own[i]].position)) {
          parent_[root(own[i])] = root(own[i - 1]);
        } else {
          edges_.push_back({way, {own[i - 1], own[i]}});
        }
      }
    }
  }

  /// Fills `line_` with the edge, from this arm to its other.
  void trace(int arm) {
    const Edge& edge = edges_[arm / 2];
    const Polyline& points = net_.ways_[edge.way].points;
    const auto first = static_cast<std::ptrdiff_t>(cuts_[edge.cuts[0]].position + 1e-9) + 1;
    const auto end = static_cast<std::ptrdiff_t>(std::ceil(cuts_[edge.cuts[1]].position - 1e-9));
    line_.assign(1, place(root(edge.cuts[0])));
    if (first < end) line_.insert(line_.end(), points.begin() + first, points.begin() + end);
    line_.push_back(place(root(edge.cuts[1])));
    if (arm % 2 == 1) std::ranges::reverse(line_);
  }

  /// Which way an arm leaves its junction, as a unit vector in cells.
  [[nodiscard]] GridPoint heading(int arm) const {
    const Edge& edge = edges_[arm / 2];
    const Polyline& points = net_.ways_[edge.way].points;
    const double here = cuts_[edge.cuts[arm % 2]].position;
    const double there = cuts_[edge.cuts[1 - arm % 2]].position;
    const GridPoint step =
        point_at(points, std::clamp(there, here - 0.5, here + 0.5)) - point_at(points, here);
    return step * (1 / std::max(grid_length(step), 1e-12));
  }

  void pair_arms() {
    constexpr std::size_t most_arms = 32;
    partner_.assign(2 * edges_.size(), -1);
    std::vector<int> first;
    std::vector<int> arms;
    group_by(
        partner_.size(), cuts_.size(),
        [&](std::size_t arm) { return junction(static_cast<int>(arm)); }, first, arms);
    std::vector<std::tuple<double, int, int>> bends;
    std::vector<GridPoint> headings;
    for (std::size_t cut = 0; cut < cuts_.size(); ++cut) {
      const std::span<const int> own(arms.data() + first[cut],
                                     std::min<std::size_t>(first[cut + 1] - first[cut], most_arms));
      bends.clear();
      headings.clear();
      for (std::size_t i = 0; i < own.size(); ++i) {
        headings.push_back(own.size() > 2 ? heading(own[i]) : GridPoint{});
        for (std::size_t j = 0; j < i; ++j)
          bends.emplace_back(Metric{}.dot(headings[i], headings[j]), own[i], own[j]);
      }
      std::ranges::sort(bends);
      for (const auto& [cosine, one, other] : bends) {
        if (cosine > 0 || partner_[one] >= 0 || partner_[other] >= 0) continue;
        partner_[one] = other;
        partner_[other] = one;
      }
    }
  }

  void reserve() {
    double cells = 0;
    std::size_t vertices = 0;
    for (const Way& way : net_.ways_) {
      vertices += way.points.size();
      for (std::size_t i = 1; i < way.points.size(); ++i)
        cells += grid_length(way.points[i] - way.points[i - 1]);
    }
    const std::size_t stations = static_cast<std::size_t>(cells * 1.001) + 2 * edges_.size();
    if (stations + vertices > std::numeric_limits<int>::max())
      throw InputError("the trails are over 2 billion cells long; give a smaller part of them");
    net_.charge_.add((stations + vertices) * sizeof(GridPoint) + net_.ways_.size() * sizeof(Way) +
                     stations * (sizeof(Station) + sizeof(Node) + 2 * sizeof(int)));
    reserve_at_once(net_.vertices_, stations + vertices);
    reserve_at_once(net_.stations_, stations);
    reserve_at_once(tile_of_node_, stations);
    is_laid_.assign(edges_.size(), false);
    node_of_.assign(cuts_.size(), -1);
  }

  void lay_stroke(int arm) {
    const int first = static_cast<int>(net_.stations_.size());
    along_m_ = 0;
    net_.vertices_.push_back(place(junction(arm)));
    add_station(node_of_[junction(arm)]);
    for (; arm >= 0 && !is_laid_[arm / 2]; arm = partner_[arm ^ 1]) lay_edge(arm);
    net_.strokes_.push_back({first, static_cast<int>(net_.stations_.size())});
  }

  void lay_edge(int arm) {
    is_laid_[arm / 2] = true;
    trace(arm);
    lengths_.clear();
    for (std::size_t i = 1; i < line_.size(); ++i)
      lengths_.push_back(grid_length(line_[i] - line_[i - 1]));
    const double whole = std::accumulate(lengths_.begin(), lengths_.end(), 0.0);
    const int links = std::max(1, static_cast<int>(std::ceil(whole - 1e-6)));
    const auto end_link = [&](int& node) {
      net_.stations_.back().way = edges_[arm / 2].way;
      add_station(node);
    };
    double done = 0;
    for (int i = 0, link = 1; i < std::ssize(lengths_); done += lengths_[i++]) {
      for (; link < links && whole * link / links <= done + lengths_[i]; ++link) {
        add_vertex(Segment{line_[i], line_[i + 1]}.at((whole * link / links - done) / lengths_[i]));
        int fresh = -1;
        end_link(fresh);
      }
      if (i + 1 == std::ssize(lengths_) || grid_length(line_[i + 1] - net_.vertices_.back()) > 1e-9)
        add_vertex(line_[i + 1]);
    }
    end_link(node_of_[junction(arm ^ 1)]);
  }

  void add_vertex(GridPoint point) {
    along_m_ += metric_.run(net_.vertices_.back(), point);
    net_.vertices_.push_back(point);
  }

  /// At the last vertex. A `node` of -1 becomes a new one.
  void add_station(int& node) {
    if (node < 0) {
      node = static_cast<int>(tile_of_node_.size());
      const TileIndex tile = tile_of(cell_at(net_.vertices_.back()));
      if (tile_of_node_.empty() || tile != last_tile_)
        last_range_ = &net_.tiles_[last_tile_ = tile];
      ++last_range_->end;
      tile_of_node_.push_back(last_range_);
    }
    net_.stations_.push_back({along_m_, node, static_cast<int>(net_.vertices_.size()) - 1,
                              static_cast<int>(net_.strokes_.size())});
  }

  void number_nodes_by_tile() {
    int count = 0;
    for (auto& [tile, nodes] : net_.tiles_) {
      const int first = std::exchange(count, count + nodes.size());
      nodes = {first, first};
    }
    std::vector<int> numbers(count);
    for (int node = 0; node < count; ++node) numbers[node] = tile_of_node_[node]->end++;
    reserve_at_once(net_.nodes_, count);
    net_.nodes_.resize(count);
    net_.in_tile_.resize(count);
    for (Station& station : net_.stations_) {
      station.node = numbers[station.node];
      net_.nodes_[station.node].place = net_.vertices_[station.vertex];
      net_.in_tile_[station.node] =
          static_cast<std::uint16_t>(index_in_tile(cell_at(net_.vertices_[station.vertex])));
    }
    group_by(
        net_.stations_.size(), count, [&](std::size_t i) { return net_.stations_[i].node; },
        net_.first_by_node_, net_.by_node_);
  }

  void mark_structures() {
    for (int link = 0; link < std::ssize(net_.stations_); ++link) {
      if (!net_.is_link(link) || !net_.way(link).is_structure()) continue;
      if (net_.structures_.empty() || net_.structures_.back().end != link)
        net_.structures_.push_back({link, link});
      ++net_.structures_.back().end;
      for (const int end : {link, link + 1}) {
        const int node = net_.stations_[end].node;
        int arms = 0;
        Passage lowest = Passage::tunnel;
        for (const int station : net_.stations_at(node)) {
          for (const int other : {station - 1, station}) {
            if (!net_.is_link(other)) continue;
            ++arms;
            lowest = std::min(lowest, net_.way(other).passage);
          }
        }
        if (arms > 1) net_.nodes_[node].passage = std::max(lowest, Passage::trail);
      }
    }
  }

  TrailNetwork& net_;
  MetricReader metric_;
  std::vector<WayPoint> cuts_;
  /// Cuts that are one junction have one root.
  std::vector<int> parent_;
  std::vector<Edge> edges_;
  /// For each arm, the one that its stroke goes on by, or -1.
  std::vector<int> partner_;
  std::vector<bool> is_laid_;
  std::vector<int> node_of_;
  std::vector<NumberRange*> tile_of_node_;
  TileIndex last_tile_;
  NumberRange* last_range_ = nullptr;
  Polyline line_;
  std::vector<double> lengths_;
  double along_m_ = 0;
};

TrailNetwork::TrailNetwork(const Elevation& elevation, std::vector<Way> ways)
    : ways_(clipped_to(elevation.size(), std::move(ways))) {
  const Builder built(elevation, *this);
}

}  // namespace switchback
