#pragma once

#include <span>
#include <string>
#include <vector>

#include "switchback/base/large_vector.h"
#include "switchback/terrain/terrain.h"
#include "switchback/terrain/tile_groups.h"

namespace switchback {

/// A trail's line as it was drawn.
struct Way {
  Polyline points;
  std::string name{};
  /// `ground` is for the short ways that close gaps.
  Passage passage = Passage::trail;
  /// Ways on different levels cross without meeting.
  int level = 0;
  /// Null for one that is walked with no friction.
  std::shared_ptr<const TravelClass> kind{};
  bool has_speed = false;

  [[nodiscard]] bool is_structure() const { return passage >= Passage::bridge; }
};

/// The numbers from `first` up to, and not including, `end`.
struct NumberRange {
  int first = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - first; }
  [[nodiscard]] bool contains(int number) const { return number >= first && number < end; }
};

/// Ways joined into a graph. It knows no heights. Immutable, and safe to share between threads.
///
/// A *node* is a junction, an end, or one of the places between them, at most a cell apart, where
/// a route may leave. A *stroke* runs on through junctions as straight as it can, and has a
/// *station* at each node that it passes. A *link* leads from the station of its own number to the
/// next.
class TrailNetwork {
 public:
  /// An end this near another way joins it.
  static constexpr double widest_gap_m = 1.5;

  /// What lies beyond the DEM is left out.
  TrailNetwork(const Elevation& elevation, std::vector<Way> ways);

  struct Node {
    GridPoint place;
    /// `trail` wherever it can be reached from the ground.
    Passage passage = Passage::trail;
  };
  struct Station {
    double along_m = 0;  ///< From the start of its stroke.
    int node = 0;
    int vertex = 0;
    int way = -1;  ///< Of its link; -1 at the end of a stroke.
    unsigned stroke : 30 = 0;
    bool starts_structure : 1 = false;  ///< Its link is a bridge or a tunnel.
    bool is_junction : 1 = false;       ///< Strokes meet at its node, on the ground.
  };

  [[nodiscard]] int node_count() const { return static_cast<int>(places_.size()); }
  [[nodiscard]] int station_count() const { return static_cast<int>(stations_.size()); }
  [[nodiscard]] Node node(int number) const { return {places_[number], passages_[number]}; }
  [[nodiscard]] NumberRange nodes_in(TileIndex tile) const;
  [[nodiscard]] const Station& station(int number) const { return stations_[number]; }
  [[nodiscard]] const GridPoint& place_of(int station) const {
    return vertices_[stations_[station].vertex];
  }
  [[nodiscard]] std::span<const int> stations_at(int node) const {
    return {&by_node_[first_by_node_[node]], by_node_.data() + first_by_node_[node + 1]};
  }

  /// The links of the unbroken bridges and tunnels that this link is one of.
  [[nodiscard]] NumberRange structure_of(int link) const;

  /// False also for the numbers just outside a stroke's.
  [[nodiscard]] bool is_link(int number) const { return number >= 0 && stations_[number].way >= 0; }
  /// True if some way has a `kind` or a speed.
  [[nodiscard]] bool has_classes() const { return has_classes_; }
  /// Without its points.
  [[nodiscard]] const Way& way(int link) const { return ways_[stations_[link].way]; }
  [[nodiscard]] double length_m(int link) const {
    return stations_[link + 1].along_m - stations_[link].along_m;
  }
  [[nodiscard]] std::span<const GridPoint> shape(int link) const {
    return {&vertices_[stations_[link].vertex], &vertices_[stations_[link + 1].vertex] + 1};
  }

  /// Calls `visit(node)` for each node in the cells of a window.
  template <class Visit>
  void for_each_node(Window window, Visit&& visit) const {
    for_each_tile(window, [&](TileIndex tile) {
      const NumberRange nodes = nodes_in(tile);
      if (nodes.size() == 0) return;
      const Window part = tile.window().clipped_to(window);
      const auto bits = [](int first, int count) {
        return (~0U >> (tile_side - count)) << (first % tile_side);
      };
      const std::uint32_t cols = bits(part.col, part.cols);
      const std::uint32_t rows = bits(part.row, part.rows);
      for (int node = nodes.first; node < nodes.end; ++node) {
        if (((cols >> (in_tile_[node] % tile_side)) & (rows >> (in_tile_[node] / tile_side)) &
             1U) != 0)
          visit(node);
      }
    });
  }
  /// Every link that meets the window, and some that are near it, in order.
  [[nodiscard]] std::vector<int> links_near(Window window) const;
  [[nodiscard]] std::vector<Outline> outlines(Window window) const;

 private:
  class Builder;

  std::vector<Way> ways_;
  bool has_classes_;
  LargeVector<GridPoint> vertices_;
  LargeVector<Station> stations_;
  std::vector<NumberRange> structures_;
  // Of each node.
  LargeVector<GridPoint> places_;
  std::vector<Passage> passages_;
  LargeVector<std::uint16_t> in_tile_;  ///< The index of its cell.
  LargeVector<int> first_by_node_;
  LargeVector<int> by_node_;
  TileGroups<NumberRange> groups_;  ///< The nodes of each tile.
  MemoryCharge charge_;
};

}  // namespace switchback
