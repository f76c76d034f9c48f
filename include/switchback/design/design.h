#pragma once

#include <optional>
#include <string>
#include <vector>

#include "switchback/design/alignment.h"
#include "switchback/design/standard.h"
#include "switchback/route/route.h"

namespace switchback {

/// Where one side of a cross-section ends.
struct Catch {
  double offset_m = 0;  ///< From the centre line.
  double height_m = 0;
  bool is_cut = false;
  double wall_m = 0;  ///< Its height, where the slope has not met the ground.
};

/// The design and its cross-section at one place.
struct Station {
  double station_m = 0;
  PlanePoint at;
  double heading = 0;
  double curvature = 0;
  double height_m = 0;
  double grade = 0;
  double ground_m = 0;
  double side_slope = 0;  ///< Of the ground, rising to the left.
  double cut_m2 = 0;
  double fill_m2 = 0;
  Catch left{}, right{};
  /// From the start.
  double cut_m3 = 0;
  double fill_m3 = 0;
  double cost = 0;

  [[nodiscard]] const Catch& catch_towards(PlanePoint point) const {
    return cross(towards(heading), point - at) > 0 ? left : right;
  }
  /// So far to the left of the centre line.
  [[nodiscard]] PlanePoint beside(double metres) const {
    return at + left_of(towards(heading)) * metres;
  }
};

struct Wall {
  double station_m = 0;
  double length_m = 0;
  double area_m2 = 0;
  double height_m = 0;  ///< The greatest.
  bool is_left = false;
  bool holds_cut = false;
};

struct DesignFigures {
  double cost = 0;
  double length_m = 0;
  double cut_m3 = 0;
  double fill_m3 = 0;
  double wall_m2 = 0;
  double min_radius_m = infinity;
  double max_grade = 0;
  double max_cut_m = 0;
  double max_fill_m = 0;
  double ascent_m = 0;
  double descent_m = 0;
  double mean_side_slope = 0;
  double max_side_slope = 0;
  double full_bench_m = 0;  ///< The length that is all in cut, on ground too steep for fill.
  int curves = 0;
  int hairpins = 0;  ///< Turns of over 135 degrees on arcs of under three times the least radius.
};

struct Design {
  std::string name;
  Standard standard;
  Plane plane;
  Alignment alignment;
  /// Evenly spaced, under 2 m apart.
  std::vector<Station> stations{};
  /// At round stations and at the end, for setting out.
  std::vector<Station> stakes{};
  /// The middle of each one that is built.
  std::vector<Station> landings{}, reversals{};
  std::vector<Wall> walls{};
  std::vector<Stop> stops{};
  DesignFigures total{};
  std::optional<Comparison> comparison{};

  [[nodiscard]] const Station& station_near(double station_m) const;
  /// The centre line at its designed heights, for what draws or compares routes.
  [[nodiscard]] Route as_route() const;
};

/// What is to be designed.
struct Brief {
  Standard standard;
  Plane plane;
  /// Two or more, in order. The line passes through one place of each, and meets the ground at its
  /// ends.
  std::vector<std::vector<Stop>> stops{};
  /// In place of stops: a line to follow, no further than `track_offset_m` from it.
  Polyline track{};
  std::optional<double> track_offset_m{};
  /// Between stakes.
  double stake_spacing_m = 20;
  /// The most designs to give.
  int count = 1;
};

struct Designs {
  /// The best first. Empty if none was found.
  std::vector<Design> designs;
  /// Then, which limit binds and where.
  std::string failure{};
  std::vector<std::string> notes{};
};

/// The cheapest line that it finds within the standard, whose formation touches no blocked cell.
/// Friction multiplies the cost of length and earthwork. Throws InputError for a brief that cannot
/// be used, and as a Planner does.
Designs design(const Terrain& terrain, const Brief& brief, const Control& control = {});

}  // namespace switchback
