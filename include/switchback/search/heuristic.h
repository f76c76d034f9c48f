#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "switchback/search/request.h"
#include "switchback/search/space.h"

namespace switchback {

/// How distance is measured: straight, or along the best mix of 8 or 4 directions.
enum class Norm : std::uint8_t { euclidean, octile, manhattan };

/// A lower bound on ground distance to one cell, in any CRS.
class DistanceBound {
 public:
  DistanceBound() = default;
  /// The bound is tightest for cells within `around` and a margin.
  DistanceBound(const Elevation& elevation, Cell aim, Window around, Norm norm);

  /// Metres.
  [[nodiscard]] double operator()(GridPoint point) const {
    const GridPoint offset = point - centre_of(aim_);
    double distance = facet_count_ == 0 ? metric_.length(offset) : 0;
    for (int i = 0; i < facet_count_; ++i) {
      distance =
          std::max(distance, std::abs(facets_[i].col * offset.col + facets_[i].row * offset.row));
    }
    return std::min(distance, cap_);
  }
  /// The linear function that equals the distance at this offset and is nowhere above it, in metres
  /// for each column and row.
  [[nodiscard]] GridPoint gradient(GridPoint offset) const;
  /// The metres from a point to where the bound stops growing. Infinity if it never does.
  [[nodiscard]] double room_at(GridPoint point) const {
    return cap_ < infinity ? cap_ - (*this)(point) : infinity;
  }

 private:
  Cell aim_;
  Metric metric_{0, 0, 0};
  std::array<GridPoint, 4> facets_{};
  int facet_count_ = 0;
  double cap_ = infinity;
};

/// The tightest norm that never exceeds the length of a path over these moves.
Norm norm_for(const MoveSet& moves);

/// A lower bound on the cost from a point to the end of a search. It is 0 unless the search is for
/// the cheapest of some targets.
class CostBound {
 public:
  CostBound(const SearchSpace& space, const SearchRequest& request);

  /// `height` is the ground's there. With trails it does not count.
  [[nodiscard]] double operator()(GridPoint point, double height) const {
    if (!aimed_) return 0;
    const double distance = distance_(point);
    const double least = sign_ == 0 ? least_cost_.per_metre() * distance
                                    : least_cost_(distance, sign_ * (aim_height_ - height));
    return std::max(0.0, least - slack_);
  }
  [[nodiscard]] bool is_zero() const { return !aimed_; }

 private:
  LeastCost least_cost_;
  DistanceBound distance_;
  double sign_;
  double aim_height_ = 0;
  /// What aiming at one cell could overstate the cost to the others by.
  double slack_ = 0;
  bool aimed_ = false;
};

/// An estimate for two searches that meet. It falls evenly from the seeds toward the targets, and
/// with the height, by no more than any move costs. It is no bound on the cost to the end, and need
/// not be: that of the search from the other end is span() less this one. Each search then covers
/// an ellipse, which reaches little behind its own end.
class Incline {
 public:
  Incline(const SearchSpace& space, const SearchRequest& request);

  /// `height` is the ground's there, or on a trail the trail's.
  [[nodiscard]] double operator()(GridPoint point, double height) const {
    return std::min(span_, std::max(0.0, level_ + unlevelled(point, height)));
  }
  [[nodiscard]] double span() const { return span_; }
  [[nodiscard]] bool is_zero() const { return span_ == 0; }
  /// For the search from the other end.
  [[nodiscard]] Incline reversed() const;

 private:
  [[nodiscard]] double unlevelled(GridPoint point, double height) const {
    const double room = distance_.room_at(point);
    const double behind = std::clamp(Metric{}.dot(backward_, point - middle_), -room, room);
    return line_.per_metre * behind - (line_.per_rise == 0 ? 0 : line_.per_rise * height);
  }

  GridPoint middle_;
  DistanceBound distance_;  ///< From the middle.
  GridPoint backward_;      ///< Metres toward the seeds, for each column and row.
  PaceLine line_{};
  double level_ = 0;
  double span_ = 0;
};

/// The h of A*.
class Heuristic {
 public:
  Heuristic(const SearchSpace& space, const SearchRequest& request)
      : estimate_(std::in_place_type<CostBound>, space, request) {}
  explicit Heuristic(const Incline& incline) : estimate_(incline) {}

  [[nodiscard]] double operator()(GridPoint point, double height) const {
    return std::visit([&](const auto& estimate) { return estimate(point, height); }, estimate_);
  }
  [[nodiscard]] bool is_zero() const {
    return std::visit([](const auto& estimate) { return estimate.is_zero(); }, estimate_);
  }

 private:
  std::variant<CostBound, Incline> estimate_;
};

}  // namespace switchback
