#pragma once

#include <cstdint>
#include <optional>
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
    return std::max(
        0.0,
        least_cost_(distance_(point), sign_ == 0 ? 0 : sign_ * (aim_height_ - height)) - slack_);
  }
  [[nodiscard]] bool is_aimed() const { return aimed_; }

 private:
  LeastCost least_cost_;
  DistanceBound distance_;
  double sign_;
  double aim_height_ = 0;
  /// What aiming at one cell could overstate the cost to the others by.
  double slack_ = 0;
  bool aimed_ = false;
};

/// The h of A*.
class Heuristic {
 public:
  Heuristic(const SearchSpace& space, const SearchRequest& request) : ahead_(space, request) {}
  /// For a search that meets its `reverse`. The two heuristics add up to span() everywhere.
  Heuristic(const SearchSpace& space, const SearchRequest& request, const SearchRequest& reverse);

  [[nodiscard]] double operator()(GridPoint point, double height) const {
    const double ahead = ahead_(point, height);
    return behind_ ? std::clamp((ahead - (*behind_)(point, height) + span_) / 2, 0.0, span_)
                   : ahead;
  }
  [[nodiscard]] bool is_zero() const { return !ahead_.is_aimed() && !behind_; }
  [[nodiscard]] double span() const { return span_; }

 private:
  CostBound ahead_;
  std::optional<CostBound> behind_;
  double span_ = 0;
};

}  // namespace switchback
