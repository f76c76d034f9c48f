// Lays stations along the strokes, and numbers their nodes tile by tile.

#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "switchback/base/error.h"
#include "terrain/segments.h"
#include "trails/builder/by_tile.h"
#include "trails/builder/clipping.h"
#include "trails/builder/strokes.h"

namespace switchback {
namespace {

/// An edge as it is laid out: no link is over a cell long.
struct EdgeLine {
  void take(const Strokes& strokes, int arm) {
    strokes.trace(arm, points);
    lengths.resize(points.size() - 1);
    whole = 0;
    for (std::size_t i = 0; i < lengths.size(); ++i)
      whole += lengths[i] = grid_length(points[i + 1] - points[i]);
    links = strokes.links(arm);
  }

  Polyline points;
  std::vector<double> lengths;  ///< In cells.
  double whole = 0;
  int links = 0;
};

/// Numbers of stations and of vertices.
struct Room {
  std::int64_t stations = 0;
  std::int64_t vertices = 0;

  friend Room operator+(Room a, Room b) {
    return {a.stations + b.stations, a.vertices + b.vertices};
  }
};

}  // namespace

class TrailNetwork::Builder {
 public:
  Builder(const Elevation& elevation, TrailNetwork& network) : net_(network) {
    const Strokes strokes(net_.ways_, find_meetings(elevation, net_.ways_));
    const std::vector<Room> starts = make_room(strokes);
    std::vector<Runs::List> laid(count_ranges(strokes.count()));
    share_ranges(strokes.count(), [&](int stroke, int end) {
      for (Layer layer{*this, strokes, MetricReader(elevation), laid[stroke / range_size]};
           stroke < end; ++stroke)
        layer.lay_stroke(stroke, starts[stroke]);
    });
    std::optional<Runs> runs;
    share_out(2, [&](std::size_t job) {
      if (job == 0) return void(runs.emplace(laid));
      for (Way& way : net_.ways_) way.points = Polyline();
    });
    number_nodes(runs.value(), strokes.most_junctions());
    mark_structures();
    mark_junctions();
  }

 private:
  static constexpr int no_junction = -1;
  /// Of stations that follow each other in one tile.
  using Runs = ByTile<NumberRange>;

  /// Lays strokes into the room that was made for them. A station's node is its junction for now.
  struct Layer {
    void lay_stroke(int number, Room start) {
      const std::span<const int> arms = strokes.arms(number);
      stroke = number;
      next = start;
      for (const int& arm : arms) {
        edge.take(strokes, arm);
        if (&arm == arms.data()) {
          built.net_.vertices_[next.vertices++] = last = edge.points.front();
          add_station(strokes.junction(arm));
        }
        lay_edge(strokes.way(arm), strokes.junction(arm ^ 1));
      }
      measure(start);
    }

    // In a loop of their own, the roots overlap. A few cells are close enough to share a metric.
    void measure(Room start) {
      constexpr std::size_t sharing = 4;
      const std::span vertices(&built.net_.vertices_[start.vertices],
                               next.vertices - start.vertices);
      along_m.resize(vertices.size());
      double metres = 0;
      for (std::size_t i = 0; i + 1 < vertices.size();) {
        const std::size_t last = std::min(i + sharing, vertices.size() - 1);
        const Metric shared = metric.at((vertices[i] + vertices[last]) * 0.5);
        for (; i < last; ++i)
          along_m[i + 1] = metres += shared.length(vertices[i + 1] - vertices[i]);
      }
      for (Station& station :
           std::span(built.net_.stations_).subspan(start.stations, next.stations - start.stations))
        station.along_m = along_m[station.vertex - start.vertices];
    }

    void lay_edge(int way, int junction) {
      const auto& [points, lengths, whole, links] = edge;
      const auto end_link = [&, is_structure = built.net_.ways_[way].is_structure()](int at) {
        Station& start = built.net_.stations_[next.stations - 1];
        start.way = way;
        start.starts_structure = is_structure;
        add_station(at);
      };
      const double step = whole / links;
      double done = 0;
      for (int i = 0, link = 1; i < std::ssize(lengths); done += lengths[i++]) {
        for (; link < links && step * link <= done + lengths[i]; ++link) {
          add_vertex(Segment{points[i], points[i + 1]}.at((step * link - done) / lengths[i]));
          end_link(no_junction);
        }
        const GridPoint rest = points[i + 1] - last;
        if (i + 1 == std::ssize(lengths) || std::abs(rest.col) + std::abs(rest.row) > 1e-9)
          add_vertex(points[i + 1]);
      }
      end_link(junction);
    }

    void add_vertex(GridPoint point) { built.net_.vertices_[next.vertices++] = last = point; }

    void add_station(int junction) {
      const auto number = static_cast<int>(next.stations);
      if (const TileIndex tile = tile_of(cell_at(last)); runs.empty() || runs.back().first != tile)
        runs.push_back({tile, {number, number}});
      ++runs.back().second.end;
      built.net_.stations_[next.stations++] = {0, junction, static_cast<int>(next.vertices - 1), -1,
                                               stroke};
    }

    Builder& built;
    const Strokes& strokes;
    MetricReader metric;
    Runs::List& runs;
    EdgeLine edge{};
    unsigned stroke = 0;
    Room next{};
    GridPoint last{};
    std::vector<double> along_m{};  ///< At each vertex of the stroke.
  };

  /// Returns where each stroke starts.
  std::vector<Room> make_room(const Strokes& strokes) {
    std::vector<Room> starts(strokes.count() + 1);
    share_ranges(strokes.count(), [&](int stroke, int end) {
      for (; stroke < end; ++stroke) {
        Room& own = starts[stroke + 1] = {1, 1};
        for (const int arm : strokes.arms(stroke))
          own = own + Room{strokes.links(arm), strokes.links(arm) + strokes.inner_vertices(arm)};
      }
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto [stations, vertices] = starts.back();
    if (vertices > std::numeric_limits<int>::max())
      throw InputError("the trails are over 2 billion cells long; give a smaller part of them");
    net_.charge_.add((stations + vertices) * sizeof(GridPoint) + net_.ways_.size() * sizeof(Way) +
                     stations * (sizeof(Station) + 3 * sizeof(int)));
    net_.vertices_.resize(vertices);
    net_.stations_.resize(stations);
    return starts;
  }

  /// Calls `visit(number)` for each station of some runs.
  void for_each_station(std::span<const NumberRange> runs, const auto& visit) const {
    for (const NumberRange run : runs) __builtin_prefetch(&net_.stations_[run.first]);
    for (const NumberRange run : runs) {
      for (int station = run.first; station < run.end; ++station) visit(station);
    }
  }

  /// Within a tile, nodes come in the order of their strokes.
  void number_nodes(const Runs& runs, std::size_t junctions) {
    std::vector<int> known(junctions, -1);  // A junction lies in one tile, so in one job.
    std::vector<int> first_nodes(runs.size() + 1);
    std::vector<int> first_listed(runs.size() + 1);
    share_ranges(
        runs.size(),
        [&](int tile, int end) {
          for (; tile < end; ++tile) {
            int nodes = 0;
            for_each_station(runs.items(tile), [&](int station) {
              int& node = net_.stations_[station].node;
              if (node != no_junction && known[node] < 0) known[node] = nodes++;
              node = node == no_junction ? nodes++ : known[node];
            });
            first_nodes[tile + 1] = nodes;
            for (const NumberRange run : runs.items(tile)) first_listed[tile + 1] += run.size();
          }
        },
        Runs::per_job);
    std::partial_sum(first_nodes.begin(), first_nodes.end(), first_nodes.begin());
    std::partial_sum(first_listed.begin(), first_listed.end(), first_listed.begin());
    for (std::size_t i = 0; i < runs.size(); ++i)
      net_.groups_[group_of(runs.tile(i))][index_in_group(runs.tile(i))] = {first_nodes[i],
                                                                            first_nodes[i + 1]};
    net_.passages_.assign(first_nodes.back(), Passage::trail);
    net_.places_.resize(first_nodes.back());
    net_.in_tile_.resize(first_nodes.back());
    net_.first_by_node_.resize(first_nodes.back() + 1);
    net_.first_by_node_.back() = first_listed.back();
    net_.by_node_.resize(first_listed.back());
    share_ranges(
        runs.size(),
        [&](int tile, int end) {
          for (std::vector<int> next; tile < end; ++tile)
            fill_nodes(runs.items(tile), {first_nodes[tile], first_nodes[tile + 1]},
                       first_listed[tile], next);
        },
        Runs::per_job);
  }

  /// Gives the nodes of a tile their places, and lists their stations from `listed` on. Until now
  /// the stations had their nodes' numbers within the tile. `next` is scratch space.
  void fill_nodes(std::span<const NumberRange> runs, NumberRange nodes, int listed,
                  std::vector<int>& next) {
    next.assign(nodes.size(), 0);
    for_each_station(runs, [&](int station) {
      __builtin_prefetch(&net_.place_of(station));
      ++next[net_.stations_[station].node];
    });
    std::exclusive_scan(next.begin(), next.end(), next.begin(), listed);
    std::ranges::copy(next, &net_.first_by_node_[nodes.first]);
    for_each_station(runs, [&](int station) {
      int& node = net_.stations_[station].node;
      net_.by_node_[next[node]++] = station;
      node += nodes.first;
      net_.places_[node] = net_.place_of(station);
      net_.in_tile_[node] = static_cast<std::uint16_t>(index_in_tile(cell_at(net_.places_[node])));
    });
  }

  void mark_structures() {
    for (int link = 0; link < std::ssize(net_.stations_); ++link) {
      if (!net_.stations_[link].starts_structure) continue;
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
        if (arms > 1) net_.passages_[node] = std::max(lowest, Passage::trail);
      }
    }
  }

  void mark_junctions() {
    share_ranges(net_.passages_.size(), [&](int node, int end) {
      for (; node < end; ++node) {
        if (net_.stations_at(node).size() == 1 || net_.passages_[node] != Passage::trail) continue;
        for (const int station : net_.stations_at(node)) net_.stations_[station].is_junction = true;
      }
    });
  }

  TrailNetwork& net_;
};

TrailNetwork::TrailNetwork(const Elevation& elevation, std::vector<Way> ways)
    : ways_(clipped_to(elevation.size(), std::move(ways))),
      has_classes_(
          std::ranges::any_of(ways_, [](const Way& way) { return way.kind || way.has_speed; })) {
  const Builder built(elevation, *this);
}

}  // namespace switchback
