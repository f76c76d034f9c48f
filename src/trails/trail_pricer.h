#pragma once

#include <optional>

#include "switchback/cost/pricer.h"
#include "trails/profile.h"
#include "trails/square_pricer.h"

namespace switchback {

/// A point on a link.
struct Foothold {
  int link = 0;
  double share = 0;  ///< Of the link's length.
  GridPoint at;
  int segment = 0;  ///< Of the link's shape.
  double metres_away = 0;
};

/// Prices the links of a terrain's trails, and the short legs that join them to the ground. Both
/// meet barriers as shapes, not as cells. Use one per thread.
class TrailPricer {
 public:
  /// `on_ground` may be the zigzagging stand-in for the traveller.
  TrailPricer(const Terrain& terrain, const Traveller& traveller, const Traveller& on_ground);
  TrailPricer(const Terrain& terrain, const Traveller& traveller)
      : TrailPricer(terrain, traveller, traveller) {}
  TrailPricer(const TrailPricer&) = delete;
  TrailPricer& operator=(const TrailPricer&) = delete;

  [[nodiscard]] const TrailNetwork& network() const { return *network_; }
  [[nodiscard]] Ground& ground() { return pricer_.ground(); }
  [[nodiscard]] TrailProfile& profile() { return profile_; }

  /// Along the link, and then against it. Infinity where it is closed or too steep.
  [[nodiscard]] std::array<double, 2> link_costs(int link);
  /// The cost of a metre of it at a grade, whatever closes it.
  [[nodiscard]] double pace(int link, double grade);
  [[nodiscard]] bool allows(double grade, double slack = 0) const {
    return grades_.widened(slack).contains(grade);
  }
  [[nodiscard]] Obstacle obstacle_on(int link);

  /// What closes a piece off the trails.
  [[nodiscard]] Obstacle obstacle_on(const Piece& piece, double clearance = 0);
  [[nodiscard]] bool touches_blocked_cell(GridPoint from, GridPoint to);
  /// Of a leg off the trails, and then of the way back.
  [[nodiscard]] std::array<double, 2> leg_costs(GridPoint from, GridPoint to);

  /// The same to each centre of the square around a point, if none of those is blocked.
  using CornerCosts = std::array<std::array<double, 2>, square_corners.size()>;
  [[nodiscard]] std::optional<CornerCosts> open_square_costs(GridPoint point);
  /// For the same, many at a time.
  [[nodiscard]] SquarePricer new_square_pricer() { return SquarePricer(stand_in_); }

  [[nodiscard]] Foothold foot_on(int link, GridPoint point);
  /// The nearest point of each link within so many metres, the nearest first.
  [[nodiscard]] std::vector<Foothold> all_footholds(GridPoint point, double within_m);
  /// Those of open links. Bridges and tunnels count only for a point that is on one: see
  /// stands_on().
  [[nodiscard]] std::vector<Foothold> footholds(GridPoint point, double within_m);
  /// Whether a point on the line of a bridge or tunnel is on that, not on the ground there.
  [[nodiscard]] bool stands_on(int link, GridPoint point);

 private:
  /// Adds the blocked cells that it touches to `cells_`.
  void collect_blocked(const Piece& piece, double clearance = 0);
  /// True if no tile that it meets has a blocked cell.
  bool lies_in_open_tiles(Window window);
  /// What blocks a cell apart from the layers.
  Obstacle natural_obstacle(Cell cell);

  const TrailNetwork* network_;
  Pricer pricer_;
  Pricer stand_in_;
  TrailProfile profile_;
  GradeRange grades_;
  /// Some layer may change what a trail costs.
  bool is_covered_;
  /// Every trail costs what the model says.
  bool is_plain_;
  std::vector<Cell> cells_;
  Window open_;  ///< The last tiles that were found to be open.
};

}  // namespace switchback
