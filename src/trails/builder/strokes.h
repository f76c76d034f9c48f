#pragma once

#include "trails/builder/meetings.h"

namespace switchback {

/// Ways cut into *edges* where they meet, and those strung into strokes. The two *arms* of edge e
/// are numbered 2 e and 2 e + 1.
class Strokes {
 public:
  /// `ways` must outlive it.
  Strokes(const std::vector<Way>& ways, const std::vector<Meeting>& meetings);

  [[nodiscard]] int count() const { return static_cast<int>(firsts_.size()) - 1; }
  /// The arm by which a stroke enters each of its edges.
  [[nodiscard]] std::span<const int> arms(int stroke) const {
    return {arms_.data() + firsts_[stroke], arms_.data() + firsts_[stroke + 1]};
  }
  /// A number below most_junctions().
  [[nodiscard]] int junction(int arm) const { return parent_[edges_[arm / 2].cuts[arm % 2]]; }
  [[nodiscard]] std::size_t most_junctions() const { return cuts_.size(); }
  [[nodiscard]] int way(int arm) const { return edges_[arm / 2].way; }
  /// Fills `line` with the edge, from this arm to its other.
  void trace(int arm, Polyline& line) const;

 private:
  struct Edge {
    int way = 0;
    std::array<int, 2> cuts{};
  };

  int root(int cut);
  [[nodiscard]] GridPoint place(int cut) const;
  /// Which way an arm leaves its junction, as a unit vector in cells.
  [[nodiscard]] GridPoint heading(int arm) const;
  void cut_ways(const std::vector<Meeting>& meetings);
  /// For each arm, the one that its stroke goes on by, or -1.
  [[nodiscard]] std::vector<int> pair_arms() const;
  void string_together(const std::vector<int>& partners);

  const std::vector<Way>* ways_;
  LargeVector<WayPoint> cuts_;
  /// Cuts that are one junction have one root, which is the parent of each once all are made.
  LargeVector<int> parent_;
  LargeVector<Edge> edges_;
  std::vector<int> arms_;
  std::vector<int> firsts_{0};
};

}  // namespace switchback
