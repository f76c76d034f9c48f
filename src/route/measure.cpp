#include <fmt/format.h>

#include <numbers>

#include "cost/straighten.h"
#include "route/breakdown.h"
#include "route/climb.h"
#include "switchback/route/route.h"
#include "trails/matching.h"

namespace switchback {
namespace {

/// How far a grade may pass a limit unreported, for the rounding in written coordinates.
constexpr double grade_slack = 5e-4;

Polyline without_straight_vertices(const Polyline& line) {
  constexpr double exactly = 2e-5;
  return straightened(line, exactly,
                      [](GridPoint vertex) { return off_lattice(vertex) > 5 * exactly; });
}

/// A switchback is a turn of well over a right angle, made within about a cell.
int count_switchbacks(const Polyline& line, MetricReader& metric) {
  constexpr double least_turn = 100 * std::numbers::pi / 180;
  constexpr double widest_bend = 1.5;  // Cells.
  int count = 0;
  std::size_t first = 1;  // Turns before this vertex are counted, or too far back.
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    while (grid_length(line[i] - line[first]) > widest_bend) ++first;
    first = std::max(first, i > 8 ? i - 8 : 0);
    for (std::size_t j = first; j <= i; ++j) {
      if (metric.at(line[i]).angle(line[j] - line[j - 1], line[i + 1] - line[i]) > least_turn) {
        ++count;
        first = i + 1;
        break;
      }
    }
  }
  return count;
}

/// Over one cell, centred on the piece's middle.
double side_slope_of(const Piece& piece, Ground& ground) {
  const GridPoint middle = (piece.from + piece.to) * 0.5;
  const GridPoint way = piece.to - piece.from;
  const Metric metric = ground.metric().at(middle);
  const GridPoint square{metric.dot(way, {0, 1}), -metric.dot(way, {1, 0})};
  if (!(grid_length(square) > 0)) return 0;
  const GridPoint half = square * (0.5 / grid_length(square));
  const double rise = std::abs(ground.height(middle + half) - ground.height(middle - half));
  return std::isnan(rise) ? 0 : rise / (2 * metric.length(half));
}

std::string describe(const Violation& violation) {
  if (violation.obstacle != Obstacle::none) return std::string(describe(violation.obstacle));
  return fmt::format("a {} of {:.1f}%, steeper than allowed",
                     violation.steepest_grade > 0 ? "climb" : "descent",
                     std::abs(violation.steepest_grade) * 100);
}

void add_leg(RouteFigures& total, const RouteFigures& leg) {
  total.cost += leg.cost;
  total.length_m += leg.length_m;
  if (leg.length_m > 0)
    total.mean_side_slope =
        std::lerp(total.mean_side_slope, leg.mean_side_slope, leg.length_m / total.length_m);
  total.max_side_slope = std::max(total.max_side_slope, leg.max_side_slope);
  total.length_3d_m += leg.length_3d_m;
  total.ascent_m += leg.ascent_m;
  total.descent_m += leg.descent_m;
  total.max_grade = std::max(total.max_grade, leg.max_grade);
  total.switchbacks += leg.switchbacks;
  total.off_trail_m += leg.off_trail_m;
  total.penalty += leg.penalty;
}

/// A piece, with all that the route's figures need.
struct Step {
  Stride stride;
  double cost = 0;
  /// At its end: the height that its grade leads to, which on a trail is not the ground's.
  double level = 0;
  Obstacle obstacle = Obstacle::none;
  bool is_too_steep = false;
  int link = -1;
};

class Surveyor {
 public:
  Surveyor(const Terrain& terrain, const Traveller& traveller, CornerRule corners, double error_m)
      : pricer_(terrain, traveller), breakdown_(terrain), error_m_(error_m) {
    if (corners != CornerRule::never) corner_cutting_.emplace(8, corners);
    if (terrain.has_trails()) trails_.emplace(terrain, traveller);
    if (terrain.has_penalties()) plain_.emplace(terrain.without_penalties(), traveller);
    if (plain_ && trails_) plain_trails_.emplace(terrain.without_penalties(), traveller);
    route_.model = traveller.model;
  }

  void walk(const Polyline& given) {
    begin_at(snapped(given.front()));
    const std::size_t first = route_.points.size() - 1;
    leg_ = {};
    levels_.clear();
    const std::vector<LinePart> parts =
        trails_ ? match_to_trails(*trails_, given) : std::vector(1, LinePart{given});
    for (const LinePart& part : parts) {
      part.link < 0 ? walk_ground(part.points) : walk_trail(trails_.value(), part);
      route_.points.back().is_cut = !part.ends_at_vertex && part.link >= 0;
    }
    const std::span<const RoutePoint> points = std::span(route_.points).subspan(first);
    const auto known = std::ranges::find_if(
        points, [](const RoutePoint& point) { return !std::isnan(point.height_m); });
    if (known != points.end()) {
      const double noise = std::max(least_real_rise(pricer_.ground(), points), error_m_ / 2);
      const Climb climb = climb_of(levels_, noise, points.back().height_m - known->height_m);
      std::tie(leg_.ascent_m, leg_.descent_m) = std::pair(climb.ascent_m, climb.descent_m);
    }
    MetricReader& metric = pricer_.ground().metric();
    const Polyline turns =
        error_m_ == 0 ? without_straight_vertices(given)
                      : simplified(given, error_m_ / 5 / metric.at(given.front()).cell_size());
    leg_.switchbacks = leg_.max_grade > 0 ? count_switchbacks(turns, metric) : 0;
    route_.legs.push_back(leg_);
    route_.lines.push_back(given);
    add_leg(route_.total, leg_);
  }

  Route finish() {
    std::vector<RoutePoint>& points = route_.points;
    if (points.size() == 1) points.push_back(points.front());
    if (trails_ && route_.stretches.empty()) route_.stretches.emplace_back();
    route_.classes = breakdown_.shares();
    // A line that starts in a hole takes the first height that it meets.
    double next = 0;
    for (auto point = points.rbegin(); point != points.rend(); ++point) {
      if (std::isnan(point->height_m)) point->height_m = next;
      next = point->height_m;
    }
    for (Violation& violation : route_.violations) violation.what = describe(violation);
    return std::move(route_);
  }

 private:
  void begin_at(GridPoint start) {
    const bool is_first = route_.points.empty();
    if (!is_first && route_.points.back().at == start) return;
    route_.points.push_back({start, pricer_.ground().height(start), route_.total.length_m,
                             route_.total.cost, 0, !is_first, false, false, route_.total.penalty});
  }

  // A vertex on a straight leg is no cut. Those exactly on it go first, so that they move no cut by
  // snapping; the rest go from between two cuts, which stay where they are.
  void walk_ground(const Polyline& given) {
    const Polyline line = without_straight_vertices(given);
    Polyline between_cuts{snapped(line.front())};
    double height = pricer_.ground().height(between_cuts.front());
    levels_.push_back(height);
    const auto pay_up_to = [&](bool is_cut) {
      const Polyline bends = simplified(between_cuts, snap_tolerance);
      for (std::size_t i = 1; i < bends.size(); ++i) {
        const Piece piece{bends[i - 1], bends[i], is_cut && i + 1 == bends.size()};
        Stride stride = pricer_.stride_of(piece, height);
        // So little could as well belong to the trail beside it.
        if (trails_ && grid_length(piece.to - piece.from) < matching_tolerance) stride.rise = 0;
        height = stride.height;
        add_piece(piece, ground_step(piece, stride));
      }
      between_cuts.erase(between_cuts.begin(), between_cuts.end() - 1);
    };
    for (std::size_t i = 1; i < line.size(); ++i) {
      for_each_piece(line[i - 1], line[i], [&](const Piece& piece) {
        between_cuts.push_back(piece.to);
        if (off_lattice(piece.to) == 0) pay_up_to(piece.ends_at_cut);
        return true;
      });
    }
    pay_up_to(false);
  }

  Step ground_step(const Piece& piece, const Stride& stride) {
    const double grade = stride.grade();
    return {stride, pricer_.piece_cost(stride.run, grade, pricer_.going(piece)), stride.height,
            obstacle_on(piece, stride), !pricer_.allows(grade, grade_slack)};
  }

  void walk_trail(TrailPricer& trails, const LinePart& part) {
    const int link = part.link;
    const Way& way = trails.network().way(link);
    const double slope = trails.profile().grade(link) * (part.is_reversed ? -1 : 1);
    const double grade = std::isnan(slope) ? 0 : slope;
    const Obstacle obstacle = trails.obstacle_on(link);
    double level = std::lerp(trails.profile().height(link), trails.profile().height(link + 1),
                             trails.foot_on(link, part.points.front()).share);
    if (levels_.empty() && way.is_structure()) route_.points.back().height_m = level;
    levels_.push_back(level);
    for (std::size_t i = 1; i < part.points.size(); ++i) {
      for_each_piece(part.points[i - 1], part.points[i], [&](const Piece& piece) {
        Stride stride = pricer_.stride_of(piece, route_.points.back().height_m);
        stride.rise = stride.run * grade;
        level += stride.rise;
        if (way.is_structure() && !std::isnan(level)) stride.height = level;
        add_piece(piece, {stride, stride.run * trails.pace(link, grade), level, obstacle,
                          !trails.allows(grade, grade_slack), link});
        return true;
      });
    }
  }

  /// Without the penalties.
  double plain_cost(const Piece& piece, const Step& step) {
    const double grade = step.stride.grade();
    if (step.link >= 0)
      return plain_trails_ ? step.stride.run * plain_trails_->pace(step.link, grade) : step.cost;
    return plain_ ? plain_->piece_cost(step.stride.run, grade, plain_->going(piece)) : step.cost;
  }

  void add_piece(const Piece& piece, const Step& step) {
    const RoutePoint last = route_.points.back();
    const double run = step.stride.run;
    const double rise = step.stride.rise;
    const double grade = step.stride.grade();
    const Way* way = trails_ && step.link >= 0 ? &trails_->network().way(step.link) : nullptr;
    const bool off_trail = trails_ && way == nullptr;
    const double penalty = step.cost - plain_cost(piece, step);
    const double side_slope =
        way != nullptr && way->is_structure() ? 0 : side_slope_of(piece, pricer_.ground());
    way != nullptr ? breakdown_.add_trail(way->kind.get(), run, {step.cost, penalty})
                   : breakdown_.add_ground(piece, step.stride, {step.cost, penalty}, route_.model);
    add_leg(leg_, {step.cost, run, std::sqrt(run * run + rise * rise), 0, 0, std::abs(grade), 0,
                   off_trail ? run : 0, penalty, side_slope, side_slope});
    levels_.push_back(step.level);
    route_.points.push_back({piece.to, step.stride.height, last.distance_m + run,
                             last.cost + step.cost, grade, false, piece.ends_at_cut, way != nullptr,
                             last.penalty + penalty});
    if (trails_) {
      std::vector<Stretch>& stretches = route_.stretches;
      const std::string_view name = way == nullptr ? std::string_view() : way->name;
      if (stretches.empty() || stretches.back().off_trail != off_trail ||
          stretches.back().name != name)
        stretches.push_back({std::string(name), off_trail, last.distance_m});
      stretches.back().length_m += run;
      stretches.back().cost += step.cost;
    }

    const Obstacle obstacle = step.obstacle;
    if (obstacle == Obstacle::none && !step.is_too_steep) return;
    std::vector<Violation>& violations = route_.violations;
    if (violations.empty() || violations.back().obstacle != obstacle ||
        violation_end_ != last.distance_m) {
      violations.push_back({piece.from, last.distance_m, 0, obstacle, grade});
    }
    Violation& violation = violations.back();
    violation.length_m += run;
    if (std::abs(grade) > std::abs(violation.steepest_grade)) violation.steepest_grade = grade;
    violation_end_ = route_.points.back().distance_m;
  }

  Obstacle obstacle_on(const Piece& piece, const Stride& stride) {
    if (const auto cell = pricer_.blocked_cell(piece); cell && !cuts_corner(piece)) {
      return trails_ ? trails_->obstacle_on(piece) : pricer_.ground().obstacle(*cell);
    }
    return stride.has_height ? Obstacle::none : Obstacle::hole;
  }

  bool cuts_corner(const Piece& piece) {
    const Cell from = cell_at(piece.from);
    if (!corner_cutting_ || centre_of(from) != piece.from) return false;
    return std::ranges::any_of(corner_cutting_->moves(), [&](const Move& move) {
      return centre_of(from + move.step) == piece.to && !pricer_.ground().blocked(from) &&
             pricer_.is_clear(from, move);
    });
  }

  Pricer pricer_;
  std::optional<MoveSet> corner_cutting_;
  std::optional<TrailPricer> trails_;
  std::optional<Pricer> plain_;
  std::optional<TrailPricer> plain_trails_;
  Breakdown breakdown_;
  double error_m_;
  Route route_;
  RouteFigures leg_;
  std::vector<double> levels_;
  double violation_end_ = -1;
};

}  // namespace

Route measure(const Terrain& terrain, const Traveller& traveller,
              const std::vector<Polyline>& lines, CornerRule corners, double error_m) {
  if (std::ranges::all_of(lines, &Polyline::empty)) throw InputError("the line has no points");
  Surveyor surveyor(terrain, traveller, corners, error_m);
  for (const Polyline& line : lines) {
    for (const GridPoint point : line) {
      if (terrain.size().contains(point)) continue;
      throw InputError(
          fmt::format("the line leaves the DEM at {}", terrain.geography().describe(point)));
    }
    if (!line.empty()) surveyor.walk(line);
  }
  return surveyor.finish();
}

RoutePoint point_along(const Route& route, double metres) {
  const auto after = std::ranges::lower_bound(route.points.begin() + 1, route.points.end() - 1,
                                              metres, {}, &RoutePoint::distance_m);
  const RoutePoint& before = after[-1];
  const double share = std::clamp(
      (metres - before.distance_m) / std::max(after->distance_m - before.distance_m, 1e-9), 0.0,
      1.0);
  return {.at = before.at + (after->at - before.at) * share,
          .height_m = std::lerp(before.height_m, after->height_m, share),
          .distance_m = std::lerp(before.distance_m, after->distance_m, share),
          .cost = std::lerp(before.cost, after->cost, share),
          .grade = after->grade,
          .penalty = std::lerp(before.penalty, after->penalty, share)};
}

}  // namespace switchback
