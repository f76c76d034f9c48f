// Lays stations along the strokes, and numbers their nodes tile by tile.

#include <utility>

#include "base/parallel.h"
#include "switchback/base/error.h"
#include "terrain/segments.h"
#include "trails/builder/clipping.h"
#include "trails/builder/group_by.h"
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
    share_ranges(strokes.count(), [&](int stroke, int end) {
      for (Layer layer{*this, strokes, MetricReader(elevation)}; stroke < end; ++stroke)
        layer.lay_stroke(stroke, starts[stroke]);
    });
    number_nodes(strokes.most_junctions());
    share_out(2, [&](std::size_t job) {
      if (job == 0) return list_stations_by_node();
      place_nodes();
      for (Way& way : net_.ways_) way.points = Polyline();
    });
    mark_structures();
    mark_junctions();
  }

 private:
  static constexpr int no_junction = -1;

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

    // In a loop of their own, the roots overlap.
    void measure(Room start) {
      const GridPoint* const vertices = built.net_.vertices_.data() + start.vertices;
      along_m.resize(next.vertices - start.vertices);
      for (std::size_t i = 1; i < along_m.size(); ++i)
        along_m[i] = along_m[i - 1] + metric.run(vertices[i - 1], vertices[i]);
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
      built.tiles_[next.stations] = tile_of(cell_at(last));
      built.net_.stations_[next.stations++] = {0, junction, static_cast<int>(next.vertices - 1), -1,
                                               stroke};
    }

    Builder& built;
    const Strokes& strokes;
    MetricReader metric;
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
    tiles_.resize(stations);
    return starts;
  }

  /// Calls `visit(station, nodes)` with the nodes of each station's tile.
  void for_each_station(const auto& visit) {
    NumberRange* nodes = nullptr;
    for (std::size_t i = 0; i < tiles_.size(); ++i) {
      if (i == 0 || tiles_[i] != tiles_[i - 1])
        nodes = &net_.groups_[group_of(tiles_[i])][index_in_group(tiles_[i])];
      visit(net_.stations_[i], *nodes);
    }
  }

  /// Within a tile, nodes come in the order of their strokes.
  void number_nodes(std::size_t junctions) {
    std::vector<int> known(junctions, -1);
    for_each_station([&](Station& station, NumberRange& nodes) {
      if (station.node == no_junction) return void(station.node = nodes.end++);
      if (known[station.node] < 0) known[station.node] = nodes.end++;
      station.node = known[station.node];
    });
    int count = 0;
    for (auto& [group, tiles] : net_.groups_) {
      for (NumberRange& nodes : tiles) {
        const int first = std::exchange(count, count + nodes.size());
        nodes = {first, count};
      }
    }
    for_each_station([](Station& station, NumberRange nodes) { station.node += nodes.first; });
    net_.passages_.assign(count, Passage::trail);
  }

  void place_nodes() {
    net_.places_.resize(net_.passages_.size());
    net_.in_tile_.resize(net_.passages_.size());
    for (const Station& station : net_.stations_) {
      const GridPoint place = net_.places_[station.node] = net_.vertices_[station.vertex];
      net_.in_tile_[station.node] = static_cast<std::uint16_t>(index_in_tile(cell_at(place)));
    }
  }

  void list_stations_by_node() {
    group_by(
        net_.stations_.size(), net_.passages_.size(),
        [&](std::size_t i) { return net_.stations_[i].node; }, net_.first_by_node_, net_.by_node_);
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
  LargeVector<TileIndex> tiles_;  ///< Of each station.
};

TrailNetwork::TrailNetwork(const Elevation& elevation, std::vector<Way> ways)
    : ways_(clipped_to(elevation.size(), std::move(ways))),
      has_classes_(
          std::ranges::any_of(ways_, [](const Way& way) { return way.kind || way.has_speed; })) {
  const Builder built(elevation, *this);
}

}  // namespace switchback
