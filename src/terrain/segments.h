#pragma once

// Plane geometry on the grid.

#include <optional>
#include <span>

#include "switchback/terrain/geography.h"

namespace switchback {

struct Segment {
  GridPoint from;
  GridPoint to;

  [[nodiscard]] GridPoint at(double share) const { return from + (to - from) * share; }
  /// How far along it, from 0 to 1, the point nearest to `point` lies.
  [[nodiscard]] double nearest_share(GridPoint point, const Metric& metric = {}) const {
    const double squared = metric.dot(to - from, to - from);
    return squared > 0 ? std::clamp(metric.dot(point - from, to - from) / squared, 0.0, 1.0) : 0;
  }
  [[nodiscard]] double distance(GridPoint point, const Metric& metric = {}) const {
    return metric.length(at(nearest_share(point, metric)) - point);
  }
};

inline double cross(GridPoint a, GridPoint b) { return a.col * b.row - a.row * b.col; }

/// How far along each of them two segments cross or touch. Parallel ones never do.
inline std::optional<std::pair<double, double>> crossing(const Segment& a, const Segment& b) {
  constexpr double rounding = 1e-9;
  const double area = cross(a.to - a.from, b.to - b.from);
  const double on_a = cross(b.from - a.from, b.to - b.from) / area;
  const double on_b = cross(b.from - a.from, a.to - a.from) / area;
  if (!(std::abs(on_a - 0.5) <= 0.5 + rounding && std::abs(on_b - 0.5) <= 0.5 + rounding))
    return std::nullopt;
  return std::pair(std::clamp(on_a, 0.0, 1.0), std::clamp(on_b, 0.0, 1.0));
}

/// True if a ray from the point to the right crosses it. An odd number of a ring's edges do if the
/// point is inside.
inline bool passes_right_of(const Segment& edge, GridPoint point) {
  return (edge.from.row > point.row) != (edge.to.row > point.row) &&
         edge.at((point.row - edge.from.row) / (edge.to.row - edge.from.row)).col > point.col;
}

/// The columns at which rings cross a row, in order.
inline std::vector<double> crossings_of_row(const std::vector<Polyline>& rings, double row) {
  std::vector<double> columns;
  for (const Polyline& ring : rings) {
    for (std::size_t i = 1; i < ring.size(); ++i) {
      if ((ring[i - 1].row > row) != (ring[i].row > row))
        columns.push_back(Segment{ring[i - 1], ring[i]}
                              .at((row - ring[i - 1].row) / (ring[i].row - ring[i - 1].row))
                              .col);
    }
  }
  std::ranges::sort(columns);
  return columns;
}

inline double distance_between(const Segment& a, const Segment& b, const Metric& metric) {
  return crossing(a, b) ? 0
                        : std::min({a.distance(b.from, metric), a.distance(b.to, metric),
                                    b.distance(a.from, metric), b.distance(a.to, metric)});
}

/// A rectangle around some points.
struct Box {
  GridPoint low{infinity, infinity};
  GridPoint high{-infinity, -infinity};

  static Box around(std::span<const GridPoint> points) {
    Box box;
    for (const GridPoint point : points) box.add(point);
    return box;
  }
  static Box around(const Segment& segment) {
    Box box{segment.from, segment.from};
    box.add(segment.to);
    return box;
  }
  void add(GridPoint point) {
    low = {std::min(low.col, point.col), std::min(low.row, point.row)};
    high = {std::max(high.col, point.col), std::max(high.row, point.row)};
  }
  [[nodiscard]] Box grown(double cells) const {
    return {low - GridPoint{cells, cells}, high + GridPoint{cells, cells}};
  }
  [[nodiscard]] bool meets(const Box& other) const {
    return std::min({other.high.col - low.col, high.col - other.low.col, other.high.row - low.row,
                     high.row - other.low.row}) >= 0;
  }
  [[nodiscard]] Window cells() const {
    return window_of(cell_at(low)).joined_with(window_of(cell_at(high)));
  }
};

inline std::optional<Segment> clipped(const Segment& segment, const Box& box) {
  double first = 0;
  double last = 1;
  for (const auto axis : {&GridPoint::col, &GridPoint::row}) {
    const double start = segment.from.*axis;
    const double change = segment.to.*axis - start;
    if (change == 0 && (start < box.low.*axis || start > box.high.*axis)) return std::nullopt;
    if (change == 0) continue;
    const double at_low = (box.low.*axis - start) / change;
    const double at_high = (box.high.*axis - start) / change;
    first = std::max(first, std::min(at_low, at_high));
    last = std::min(last, std::max(at_low, at_high));
  }
  if (first >= last) return std::nullopt;
  return Segment{first == 0 ? segment.from : segment.at(first),
                 last == 1 ? segment.to : segment.at(last)};
}

/// How many cells `metres` can span.
inline double span_in_cells(const Metric& metric, double metres) {
  const Metric inverse = metric.inverse();
  return metres * std::sqrt(std::max(inverse.col_col, inverse.row_row));
}

}  // namespace switchback
