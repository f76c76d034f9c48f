#include "trails/builder/strokes.h"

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

}  // namespace

Strokes::Strokes(const std::vector<Way>& ways, const std::vector<Meeting>& meetings)
    : ways_(&ways) {
  cut_ways(meetings);
  string_together(pair_arms());
}

int Strokes::root(int cut) {
  while (parent_[cut] != cut) cut = parent_[cut] = parent_[parent_[cut]];
  return cut;
}

GridPoint Strokes::place(int cut) const {
  return point_at((*ways_)[cuts_[cut].way].points, cuts_[cut].position);
}

void Strokes::cut_ways(const std::vector<Meeting>& meetings) {
  const std::vector<Way>& ways = *ways_;
  cuts_.reserve(2 * (ways.size() + meetings.size()));
  for (int way = 0; way < std::ssize(ways); ++way) {
    cuts_.push_back({way, 0});
    cuts_.push_back({way, static_cast<double>(ways[way].points.size() - 1)});
  }
  const auto cut_at = [&](WayPoint point) {
    const int end = 2 * point.way + (point.position == 0 ? 0 : 1);
    if (cuts_[end] == point) return end;
    cuts_.push_back(point);
    return static_cast<int>(cuts_.size()) - 1;
  };
  parent_.resize(cuts_.capacity());
  std::ranges::iota(parent_, 0);
  for (const auto& [one, other] : meetings) {
    const int first = root(cut_at(one));
    parent_[root(cut_at(other))] = first;
  }

  LargeVector<int> first;
  LargeVector<int> order;
  group_by(
      cuts_.size(), ways.size(), [&](std::size_t cut) { return cuts_[cut].way; }, first, order);
  std::vector<std::uint8_t> ends_edge(order.size());
  share_ranges(ways.size(), [&](int way, int end) {
    for (; way < end; ++way) {
      std::ranges::sort(&order[first[way]], order.data() + first[way + 1], {},
                        [&](int cut) { return std::pair(cuts_[cut].position, cut); });
      for (int i = first[way] + 1; i < first[way + 1]; ++i) {
        ends_edge[i] =
            is_one_place(ways[way].points, cuts_[order[i - 1]].position, cuts_[order[i]].position)
                ? 0
                : 1;
      }
    }
  });
  edges_.reserve(std::ranges::count(ends_edge, 1));
  for (int way = 0; way < std::ssize(ways); ++way) {
    for (int i = first[way] + 1; i < first[way + 1]; ++i) {
      if (ends_edge[i] != 0) {
        edges_.push_back({way, {order[i - 1], order[i]}});
      } else {
        parent_[root(order[i])] = root(order[i - 1]);
      }
    }
  }
  for (int cut = 0; cut < std::ssize(cuts_); ++cut) parent_[cut] = root(cut);
}

void Strokes::trace(int arm, Polyline& line) const {
  const Edge& edge = edges_[arm / 2];
  const Polyline& points = (*ways_)[edge.way].points;
  const auto first = static_cast<std::ptrdiff_t>(cuts_[edge.cuts[0]].position + 1e-9) + 1;
  const auto end = static_cast<std::ptrdiff_t>(std::ceil(cuts_[edge.cuts[1]].position - 1e-9));
  line.assign(1, place(parent_[edge.cuts[0]]));
  if (first < end) line.insert(line.end(), points.begin() + first, points.begin() + end);
  line.push_back(place(parent_[edge.cuts[1]]));
  if (arm % 2 == 1) std::ranges::reverse(line);
}

GridPoint Strokes::heading(int arm) const {
  const Edge& edge = edges_[arm / 2];
  const Polyline& points = (*ways_)[edge.way].points;
  const double here = cuts_[edge.cuts[arm % 2]].position;
  const double there = cuts_[edge.cuts[1 - arm % 2]].position;
  const GridPoint step =
      point_at(points, std::clamp(there, here - 0.5, here + 0.5)) - point_at(points, here);
  return step * (1 / std::max(grid_length(step), 1e-12));
}

std::vector<int> Strokes::pair_arms() const {
  constexpr std::size_t most_arms = 32;
  std::vector<int> partners(2 * edges_.size(), -1);
  LargeVector<int> first;
  LargeVector<int> arms;
  group_by(
      partners.size(), cuts_.size(),
      [&](std::size_t arm) { return junction(static_cast<int>(arm)); }, first, arms);
  share_ranges(cuts_.size(), [&](int cut, int end) {
    std::vector<std::tuple<double, int, int>> bends;
    std::vector<GridPoint> headings;
    for (; cut < end; ++cut) {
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
