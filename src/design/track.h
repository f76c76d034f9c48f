#pragma once

#include <vector>

#include "design/lattice.h"

namespace switchback {

/// A drawn line that a design must stay near.
class DrawnLine {
 public:
  struct Foot {
    PlanePoint at;
    double along_m = 0;
    double away_m = infinity;
  };

  DrawnLine(const std::vector<PlanePoint>& line, double offset_m);

  [[nodiscard]] double offset_m() const { return offset_m_; }
  [[nodiscard]] double length_m() const { return along_.back(); }
  [[nodiscard]] PlanePoint end() const { return points_.back(); }
  /// A place that is over twice the offset away may be missed.
  [[nodiscard]] Foot nearest(PlanePoint point);
  /// The nearest place that the line comes to from `along_m` without going beyond `reach_m`.
  [[nodiscard]] Foot nearest_from(PlanePoint point, double along_m, double reach_m) const;
  /// The vertices at which it turns by half a right angle or more within the offset.
  [[nodiscard]] std::vector<PlanePoint> corners() const;

 private:
  [[nodiscard]] Foot foot_on(std::size_t segment, PlanePoint point) const;
  [[nodiscard]] std::size_t segment_at(double along_m) const;

  double offset_m_;
  std::vector<PlanePoint> points_;
  std::vector<double> along_;
  Lattice<std::vector<int>> segments_near_;
  MemoryCharge charge_;
};

}  // namespace switchback
