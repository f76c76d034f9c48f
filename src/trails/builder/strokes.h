#pragma once

#include "trails/builder/meetings.h"

namespace switchback {

/// Ways cut into *edges* where they meet, and those strung into strokes. The two *arms* of edge e
/// are numbered 2 e and 2 e + 1.
class Strokes {
 public:
  /// `ways` must outlive it.
  Strokes(const std::vector<Way>& ways, const Meetings& meetings);

  [[nodiscard]] int count() const { return static_cast<int>(firsts_.size()) - 1; }
  /// The arm by which a stroke enters each of its edges.
  [[nodiscard]] std::span<const int> arms(int stroke) const {
    return {arms_.data() + firsts_[stroke], arms_.data() + firsts_[stroke + 1]};
  }
  /// A number below most_junctions().
  [[nodiscard]] int junction(int arm) const { return edges_[arm / 2].junctions[arm % 2]; }
  [[nodiscard]] std::size_t most_junctions() const { return places_.size(); }
  [[nodiscard]] int way(int arm) const { return edges_[arm / 2].way; }
  /// So many that none is over a cell long.
  [[nodiscard]] int links(int arm) const { return edges_[arm / 2].links; }
  [[nodiscard]] int inner_vertices(int arm) const {
    return std::max(0, edges_[arm / 2].vertices.size());
  }
  /// Fills `line` with the edge, from this arm to its other.
  void trace(int arm, Polyline& line) const;

 private:
  struct Edge {
    int way = 0;
    /// The way's vertices that lie between its junctions.
    NumberRange vertices;
    std::array<int, 2> junctions{};
    int links = 0;
  };
  /// Which way an arm leaves its junction, as a unit vector in cells.
  using Heading = std::array<float, 2>;

  /// Makes the edges, and returns the heading of each arm.
  LargeVector<Heading> cut_ways(const Meetings& meetings);
  /// For each arm, the one that its stroke goes on by, or -1.
  [[nodiscard]] std::vector<int> pair_arms(const LargeVector<Heading>& headings) const;
  void string_together(const std::vector<int>& partners);

  const std::vector<Way>* ways_;
  LargeVector<GridPoint> places_;  ///< Of each junction.
  LargeVector<Edge> edges_;
  std::vector<int> arms_;
  std::vector<int> firsts_{0};
};

}  // namespace switchback
