#pragma once

#include <optional>
#include <string>
#include <vector>

#include "switchback/search/request.h"

namespace switchback {

/// A place that a route starts at, passes or ends at.
struct Stop {
  GridPoint point;
  std::string name{};
};

/// The stops of one route among many.
struct Journey {
  std::string name;
  std::vector<Stop> stops;
};

/// A vertex of the line. There is one at every cut, so the line lies on the ground.
struct RoutePoint {
  GridPoint at;
  double height_m = 0;    ///< The DEM's, or that of a bridge or tunnel.
  double distance_m = 0;  ///< Horizontal, from the start.
  double cost = 0;        ///< From the start.
  double grade = 0;       ///< Of the piece that ends here.
  /// A recorded track resumes here; nothing joins this point to the one before.
  bool after_gap = false;
  /// It lies on a straight leg, which would be the same without it.
  bool is_cut = false;
  /// The piece that ends here is on a trail.
  bool on_trail = false;
  /// The part of `cost` that is penalties.
  double penalty = 0;
};

struct RouteFigures {
  double cost = 0;
  double length_m = 0;  ///< Horizontal.
  double length_3d_m = 0;
  /// Both leave out the DEM's noise. Their difference is the net rise.
  double ascent_m = 0;
  double descent_m = 0;
  double max_grade = 0;  ///< Up or down, as rise over run.
  int switchbacks = 0;
  double off_trail_m = 0;  ///< 0 if the terrain has no trails.
  double penalty = 0;      ///< The part of `cost` that only steers.
  /// Of the ground, square to the line. The mean is by length; bridges and tunnels count as 0.
  double mean_side_slope = 0;
  double max_side_slope = 0;
};

/// All of a route that is in one class of land cover or of trail.
struct ClassShare {
  std::string label;
  double length_m = 0;
  double cost = 0;
  double penalty = 0;  ///< The part of `cost` that only steers.
};

/// A part of a route that is on trails of one name, or off the trails.
struct Stretch {
  std::string name;
  bool off_trail = false;
  double distance_m = 0;  ///< From the start of the route.
  double length_m = 0;
  double cost = 0;
};

/// What a recorded track was before it was cleaned.
struct Recording {
  std::size_t fixes = 0;
  double raw_length_m = 0;
  /// If it has times.
  std::optional<double> elapsed_s{};
  std::optional<double> moving_s{};
};

/// A stretch of a measured line that breaks the leg rule.
struct Violation {
  GridPoint at;           ///< Where it begins.
  double distance_m = 0;  ///< From the start of the line.
  double length_m = 0;
  /// What it crosses; none if it is too steep instead.
  Obstacle obstacle = Obstacle::none;
  double steepest_grade = 0;  ///< Signed.
  /// In words: "a climb of 34.0%, steeper than allowed".
  std::string what{};
};

/// How an alternative compares with the best route.
struct Comparison {
  double extra_cost = 0;  ///< As a share of the best route's.
  double shared = 0;      ///< The share of its length that runs along the best route.
};

/// The costs of the same stops over many draws of the DEM's error. NaN if none has a route.
struct CostSpread {
  int runs = 0;
  /// Those with no route, which the rest leaves out.
  int failed = 0;
  double mean = std::numeric_limits<double>::quiet_NaN();
  double deviation = mean;
  /// The 5th, 50th and 95th percentiles.
  double low = mean;
  double median = mean;
  double high = mean;
};

/// How far a line strays from a known one.
struct Deviation {
  /// The path deviation index: the area between them over the straight distance between the known
  /// one's ends. NaN if either is a loop, or the known one no single line.
  double index_m = std::numeric_limits<double>::quiet_NaN();
  /// The index over that distance again.
  double index_share = index_m;
  /// The share of its length that is within `buffer_m` of the known one.
  double share_within = 0;
  double buffer_m = 0;
  /// The two do not join the same places, so the index says little.
  bool has_other_ends = false;
};

struct Route {
  /// Two or more, even when start equals goal.
  std::vector<RoutePoint> points;
  /// Where the stops ended up. Empty for a measured line.
  std::vector<Stop> stops;
  RouteFigures total;
  /// From each stop to the next.
  std::vector<RouteFigures> legs;
  /// The same legs as they were given to measure(), without the cuts.
  std::vector<Polyline> lines;
  CostModel model;
  std::vector<Violation> violations;
  std::optional<Comparison> comparison;
  /// What the user should know, such as a stop that was moved.
  std::vector<std::string> notes;
  SearchCounters counters;
  /// Empty if the terrain has no trails.
  std::vector<Stretch> stretches{};
  /// The longest first. Empty if the terrain has no classes.
  std::vector<ClassShare> classes{};
  /// Set if the line is a recording, cleaned.
  std::optional<Recording> recording{};
  std::optional<CostSpread> spread{};
  std::optional<Deviation> deviation{};

  /// Roughly the memory that it holds.
  [[nodiscard]] std::size_t bytes() const {
    return points.capacity() * sizeof(RoutePoint) + points.size() * sizeof(GridPoint);
  }
};

/// The route's point this far along it.
RoutePoint point_along(const Route& route, double metres);

/// Prices any line by the leg rule, and lists where it breaks it. Ground with no height counts as
/// level. Each polyline becomes one of the route's legs. Where it follows a trail's own line, it is
/// priced as that trail. A line may be up to `error_m` from where the traveller was, and smaller
/// wiggles are then no ascent and no switchbacks. Throws InputError if there is no point, or one
/// lies off the terrain.
Route measure(const Terrain& terrain, const Traveller& traveller,
              const std::vector<Polyline>& lines, CornerRule corners = CornerRule::never,
              double error_m = 0);

}  // namespace switchback
