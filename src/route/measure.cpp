#include <fmt/format.h>

#include <numbers>

#include "switchback/route/route.h"

namespace switchback {
namespace {

/// How far a grade may pass a limit unreported, for the rounding in written coordinates.
constexpr double grade_slack = 5e-4;

/// Drops the vertices that `may_go` and that lie within `tolerance` cells of the line without them.
template <class MayGo>
Polyline straightened(const Polyline& line, double tolerance, MayGo may_go) {
  constexpr std::size_t most_checked = 64;
  Polyline kept{line.front()};
  std::size_t last_kept = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    bool goes = i + 1 < line.size() && may_go(line[i]);
    const std::size_t step = 1 + (i - last_kept) / most_checked;
    for (std::size_t back = 0; goes && back < i - last_kept; back += step)
      goes = grid_distance(line[i - back], kept.back(), line[i + 1]) <= tolerance;
    if (goes) continue;
    kept.push_back(line[i]);
    last_kept = i;
  }
  return kept;
}

/// In cells, from the nearest row or column of centres.
double off_lattice(GridPoint point) {
  return std::min(std::abs(std::remainder(point.col, 1)), std::abs(std::remainder(point.row, 1)));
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

std::string describe(const Violation& violation) {
  if (violation.obstacle != Obstacle::none) return std::string(describe(violation.obstacle));
  return fmt::format("a {} of {:.1f}%, steeper than allowed",
                     violation.steepest_grade > 0 ? "climb" : "descent",
                     std::abs(violation.steepest_grade) * 100);
}

void add_leg(RouteFigures& total, const RouteFigures& leg) {
  total.cost += leg.cost;
  total.length_m += leg.length_m;
  total.length_3d_m += leg.length_3d_m;
  total.ascent_m += leg.ascent_m;
  total.descent_m += leg.descent_m;
  total.max_grade = std::max(total.max_grade, leg.max_grade);
  total.switchbacks += leg.switchbacks;
}

class Surveyor {
 public:
  Surveyor(const Terrain& terrain, const Traveller& traveller, CornerRule corners)
      : pricer_(terrain, traveller) {
    if (corners != CornerRule::never) corner_cutting_.emplace(8, corners);
    route_.model = traveller.model;
  }

  // A vertex on a straight leg is no cut. Those exactly on it go first, so that they move no cut by
  // snapping; the rest go from between two cuts, which stay where they are.
  void walk(const Polyline& given) {
    constexpr double exactly = 2e-5;
    const Polyline line = straightened(
        given, exactly, [](GridPoint vertex) { return off_lattice(vertex) > 5 * exactly; });
    begin_at(snapped(line.front()));
    RouteFigures leg;
    Polyline between_cuts{snapped(line.front())};
    const auto pay_up_to = [&](bool is_cut) {
      const Polyline bends =
          straightened(between_cuts, snap_tolerance, [](GridPoint /*vertex*/) { return true; });
      for (std::size_t i = 1; i < bends.size(); ++i) {
        const Piece piece{bends[i - 1], bends[i], is_cut && i + 1 == bends.size()};
        add_piece(piece, pricer_.stride_of(piece, route_.points.back().height_m), leg);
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
    if (leg.ascent_m + leg.descent_m > 0) {
      leg.switchbacks = count_switchbacks(line, pricer_.ground().metric());
    }
    route_.legs.push_back(leg);
    route_.lines.push_back(given);
    add_leg(route_.total, leg);
  }

  Route finish() {
    std::vector<RoutePoint>& points = route_.points;
    if (points.size() == 1) points.push_back(points.front());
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
                             route_.total.cost, 0, !is_first});
  }

  void add_piece(const Piece& piece, const Stride& stride, RouteFigures& leg) {
    const RoutePoint last = route_.points.back();
    const double run = stride.run;
    const double rise = stride.rise;
    const double grade = stride.grade();
    const double cost = pricer_.piece_cost(run, grade, pricer_.friction(piece));
    add_leg(leg, {cost, run, std::sqrt(run * run + rise * rise), std::max(rise, 0.0),
                  std::max(-rise, 0.0), std::abs(grade)});
    route_.points.push_back({piece.to, stride.height, last.distance_m + run, last.cost + cost,
                             grade, false, piece.ends_at_cut});

    const Obstacle obstacle = obstacle_on(piece, stride);
    if (obstacle == Obstacle::none && pricer_.allows(piece, grade, grade_slack)) return;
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
      return pricer_.ground().obstacle(*cell);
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
  Route route_;
  double violation_end_ = -1;
};

}  // namespace

Route measure(const Terrain& terrain, const Traveller& traveller,
              const std::vector<Polyline>& lines, CornerRule corners) {
  if (std::ranges::all_of(lines, &Polyline::empty)) throw InputError("the line has no points");
  Surveyor surveyor(terrain, traveller, corners);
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

}  // namespace switchback
