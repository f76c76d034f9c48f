#include "design/track.h"

namespace switchback {

DrawnLine::DrawnLine(const std::vector<PlanePoint>& line, double offset_m)
    : offset_m_(offset_m),
      points_{line.front()},
      along_{0},
      segments_near_(line.front(), std::max(2 * offset_m, 4.0)) {
  for (const PlanePoint vertex : line) {
    const PlanePoint from = points_.back();
    const int parts =
        static_cast<int>(std::ceil(2 * length(vertex - from) / segments_near_.spacing()));
    charge_.add(parts * (25 * sizeof(int) + 3 * sizeof(double)));
    for (int part = 1; part <= parts; ++part) {
      const PlanePoint next =
          part == parts ? vertex : from + (vertex - from) * (1.0 * part / parts);
      for_each_cell(window_of(segments_near_.node_near(next)).grown(2), [&](Cell node) {
        segments_near_[node].push_back(static_cast<int>(points_.size()) - 1);
      });
      along_.push_back(along_.back() + length(next - points_.back()));
      points_.push_back(next);
    }
  }
}

DrawnLine::Foot DrawnLine::foot_on(std::size_t segment, PlanePoint point) const {
  const PlanePoint at = nearest_on_segment(point, points_[segment], points_[segment + 1]);
  return {at, along_[segment] + length(at - points_[segment]), length(point - at)};
}

std::size_t DrawnLine::segment_at(double along_m) const {
  return std::upper_bound(along_.begin() + 1, along_.end() - 1, along_m) - along_.begin() - 1;
}

DrawnLine::Foot DrawnLine::nearest(PlanePoint point) {
  Foot best;
  for (const int segment : segments_near_[segments_near_.node_near(point)]) {
    if (const Foot foot = foot_on(segment, point); foot.away_m < best.away_m) best = foot;
  }
  return best;
}

DrawnLine::Foot DrawnLine::nearest_from(PlanePoint point, double along_m, double reach_m) const {
  Foot best;
  for (std::size_t i = segment_at(along_m); i + 1 < points_.size(); ++i) {
    if (const Foot foot = foot_on(i, point); foot.away_m < best.away_m) best = foot;
    if (length(points_[i + 1] - point) > reach_m) break;
  }
  return best;
}

std::vector<PlanePoint> DrawnLine::corners() const {
  std::vector<PlanePoint> found;
  for (std::size_t i = 1; i + 1 < points_.size(); ++i) {
    const PlanePoint in = points_[i] - points_[segment_at(along_[i] - offset_m_)];
    const PlanePoint out = points_[segment_at(along_[i] + offset_m_) + 1] - points_[i];
    if (dot(in, out) < 0.7 * length(in) * length(out)) found.push_back(points_[i]);
  }
  return found;
}

}  // namespace switchback
