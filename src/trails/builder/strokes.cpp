#include "trails/builder/strokes.h"

#include <ranges>
#include <utility>

#include "base/parallel.h"
#include "trails/builder/group_by.h"

namespace switchback {
namespace {

/// True if the line goes nowhere between two positions.
bool is_one_place(const Polyline& line, double from, double to) {
  const GridPoint start = point_at(line, from);
  for (double at = from; at < to;) {
    at = std::min(std::floor(at) + 1, to);
    if (grid_length(point_at(line, at) - start) > same_place) return false;
  }
  return true;
}

int links_between(const Polyline& line, GridPoint start, NumberRange vertices, GridPoint end) {
  double cells = 0;
  for (int i = vertices.first; i < vertices.end; ++i)
    cells += grid_length(line[i] - std::exchange(start, line[i]));
  return std::max(1, static_cast<int>(std::ceil(cells + grid_length(end - start) - 1e-6)));
}

std::array<float, 2> heading_of(const Polyline& line, double from, double toward) {
  const GridPoint step =
      point_at(line, std::clamp(toward, from - 0.5, from + 0.5)) - point_at(line, from);
  const GridPoint unit = step * (1 / std::max(grid_length(step), 1e-12));
  return {static_cast<float>(unit.col), static_cast<float>(unit.row)};
}

/// The ends of all ways, and the points where they meet. Those that are one junction have one root.
class Cuts {
 public:
  Cuts(const std::vector<Way>& ways, const Meetings& meetings) {
    std::size_t count = ways.size();
    for (const std::vector<Meeting>& some : meetings) count += some.size();
    points_.reserve(2 * count);
    parents_.reserve(points_.capacity());
    for (int way = 0; way < std::ssize(ways); ++way) {
      add({way, 0});
      add({way, static_cast<double>(ways[way].points.size() - 1)});
    }
    const auto cut_at = [&](WayPoint point) {
      const int end = 2 * point.way + (point.position == 0 ? 0 : 1);
      return points_[end] == point ? end : add(point);
    };
    for (const auto& [one, other] : meetings | std::views::join) {
      const int first = cut_at(one);
      join(first, cut_at(other));
    }
  }

  [[nodiscard]] std::size_t size() const { return points_.size(); }
  [[nodiscard]] WayPoint operator[](std::size_t cut) const { return points_[cut]; }
  int root(int cut) {
    while (parents_[cut] != cut) cut = parents_[cut] = parents_[parents_[cut]];
    return cut;
  }
  void join(int kept, int other) { parents_[root(other)] = root(kept); }

 private:
  int add(WayPoint point) {
    points_.push_back(point);
    parents_.push_back(static_cast<int>(parents_.size()));
    return parents_.back();
  }

  LargeVector<WayPoint> points_;
  LargeVector<int> parents_;
};

}  // namespace

Strokes::Strokes(const std::vector<Way>& ways, const Meetings& meetings) : ways_(&ways) {
  string_together(pair_arms(cut_ways(meetings)));
}

// All that needs a way's points is done way by way, as they lie in memory.
LargeVector<Strokes::Heading> Strokes::cut_ways(const Meetings& meetings) {
  const std::vector<Way>& ways = *ways_;
  Cuts cuts(ways, meetings);
  LargeVector<int> first;
  LargeVector<int> order;
  group_by(cuts.size(), ways.size(), [&](std::size_t cut) { return cuts[cut].way; }, first, order);
  places_.resize(cuts.size());
  // For each place in `order`, the stretch of the way that ends there. Its junctions are cuts for
  // now.
  enum : std::int8_t { no_stretch = -2, no_length = -1 };
  edges_.resize(cuts.size());
  LargeVector<Heading> headings(2 * cuts.size());
  share_ranges(ways.size(), [&](int way, int end) {
    for (; way < end; ++way) {
      const Polyline& line = ways[way].points;
      std::ranges::sort(&order[first[way]], order.data() + first[way + 1], {},
                        [&](int cut) { return std::pair(cuts[cut].position, cut); });
      places_[order[first[way]]] = line.front();
      edges_[first[way]].way = no_stretch;
      for (std::size_t i = first[way] + 1; i < static_cast<std::size_t>(first[way + 1]); ++i) {
        const double from = cuts[order[i - 1]].position;
        const double to = cuts[order[i]].position;
        places_[order[i]] = point_at(line, to);
        const NumberRange between{static_cast<int>(from + 1e-9) + 1,
                                  static_cast<int>(std::ceil(to - 1e-9))};
        edges_[i] = {is_one_place(line, from, to) ? no_length : way,
                     between,
                     {order[i - 1], order[i]},
                     links_between(line, places_[order[i - 1]], between, places_[order[i]])};
        headings[2 * i] = heading_of(line, from, to);
        headings[2 * i + 1] = heading_of(line, to, from);
      }
    }
  });
  std::size_t count = 0;
  for (std::size_t i = 0; i < edges_.size(); ++i) {
    if (edges_[i].way == no_length) cuts.join(edges_[i].junctions[0], edges_[i].junctions[1]);
    if (edges_[i].way < 0) continue;
    std::copy_n(&headings[2 * i], 2, &headings[2 * count]);
    edges_[count++] = edges_[i];
  }
  edges_.resize(count);
  for (Edge& edge : edges_) {
    for (int& junction : edge.junctions) junction = cuts.root(junction);
  }
  return headings;
}

void Strokes::trace(int arm, Polyline& line) const {
  const auto& [way, vertices, junctions, links] = edges_[arm / 2];
  const Polyline& points = (*ways_)[way].points;
  line.assign(1, places_[junctions[0]]);
  if (vertices.size() > 0)
    line.insert(line.end(), points.begin() + vertices.first, points.begin() + vertices.end);
  line.push_back(places_[junctions[1]]);
  if (arm % 2 == 1) std::ranges::reverse(line);
}

std::vector<int> Strokes::pair_arms(const LargeVector<Heading>& headings) const {
  constexpr std::size_t most_arms = 32;
  std::vector<int> partners(2 * edges_.size(), -1);
  LargeVector<int> first;
  LargeVector<int> arms;
  group_by(
      partners.size(), most_junctions(),
      [&](std::size_t arm) { return junction(static_cast<int>(arm)); }, first, arms);
  share_ranges(most_junctions(), [&](int cut, int end) {
    std::vector<std::tuple<double, int, int>> bends;
    for (; cut < end; ++cut) {
      const std::span<const int> own(arms.data() + first[cut],
                                     std::min<std::size_t>(first[cut + 1] - first[cut], most_arms));
      bends.clear();
      for (std::size_t i = 0; i < own.size(); ++i) {
        for (const int other : own.first(i)) {
          const Heading a = headings[own[i]];
          const Heading b = headings[other];
          bends.emplace_back(own.size() > 2 ? double{a[0]} * b[0] + double{a[1]} * b[1] : 0, own[i],
                             other);
        }
      }
      std::ranges::sort(bends);
      for (const auto& [cosine, one, other] : bends) {
        if (cosine > 0 || partners[one] >= 0 || partners[other] >= 0) continue;
        partners[one] = other;
        partners[other] = one;
      }
    }
  });
  return partners;
}

void Strokes::string_together(const std::vector<int>& partners) {
  std::vector<bool> is_taken(edges_.size());
  arms_.reserve(edges_.size());
  // Strokes with ends come first, and then the rings that are left.
  for (const bool is_ring : {false, true}) {
    for (int first = 0; first < std::ssize(partners); ++first) {
      if (is_taken[first / 2] || (!is_ring && partners[first] >= 0)) continue;
      for (int arm = first; arm >= 0 && !is_taken[arm / 2]; arm = partners[arm ^ 1]) {
        is_taken[arm / 2] = true;
        arms_.push_back(arm);
      }
      firsts_.push_back(static_cast<int>(arms_.size()));
    }
  }
}

}  // namespace switchback
