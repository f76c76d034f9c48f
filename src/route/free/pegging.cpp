#include "route/free/pegging.h"

#include <numbers>
#include <unordered_map>
#include <utility>

#include "search/best_first.h"
#include "switchback/cost/least_cost.h"

namespace switchback {
namespace {

/// The grade that gains or loses (`sign` 1 or -1) height at the least cost per metre of height.
double best_grade(const CostModel& model, GradeRange allowed, double sign) {
  constexpr int samples = 400;
  constexpr double inside = 0.998;  // Leaves room to straighten the line later.
  const double steepest = inside * std::min(sign > 0 ? allowed.highest : -allowed.lowest, 2.0);
  double best = steepest;
  for (int i = 1; i < samples; ++i) {
    const double grade = steepest * i / samples;
    if (model.pace(sign * grade) / grade < model.pace(sign * best) / best) best = grade;
  }
  return sign * best;
}

struct Peg {
  GridPoint at;
  double height = 0;
  double cost = 0;
  double charged = 0;  ///< With the turn charges.
  int parent = -1;
  double f = 0;
  std::uint64_t bin = 0;
};

// Pegs as a SearchProblem. Of those on the same part of a side that head the same way, only the
// first to be expanded goes on.
class Pegging {
 public:
  using State = int;  ///< A position in pegs_.
  struct Priority {
    double f;
    [[nodiscard]] bool reaches(double cost) const { return f >= cost; }
    bool operator<(Priority other) const { return f < other.f; }
  };

  Pegging(const Terrain& terrain, const Traveller& traveller, const Polyline& rough,
          double reversal_cost, int parts)
      : pricer_(terrain, traveller),
        least_cost_(terrain, traveller),
        allowed_(allowed_grades(traveller, terrain.rules())),
        grades_{best_grade(traveller.model, allowed_, 1),
                best_grade(traveller.model, allowed_, -1)},
        metric_(pricer_.ground().metric().at(rough.front())),
        goal_(snapped(rough.back())),
        goal_height_(pricer_.ground().height(goal_)),
        reversal_cost_(reversal_cost),
        parts_(parts) {
    for (std::size_t i = 0; i < grades_.size(); ++i) {
      cost_per_rise_[i] = terrain.least_friction() * traveller.model.pace(grades_[i]) / grades_[i];
    }
    for (std::size_t i = 1; i < rough.size(); ++i) {
      for_each_piece(rough[i - 1], rough[i], [&](const Piece& piece) {
        for_each_cell(window_of(patch_of(piece.to)).grown(patches_around),
                      [&](Cell patch) { region_.insert(patch); });
        return true;
      });
    }
    const GridPoint start = snapped(rough.front());
    pegs_.push_back({start, pricer_.ground().height(start)});
  }

  PricedLine run(const Control& control) {
    const Cheapest<int> best = best_first(*this, control);
    return best.cost < infinity ? line_to(best.end) : PricedLine{};
  }

  static void start(const auto& reach) { reach(0, 0); }
  static Priority priority(double f, double /*g*/) { return {f}; }
  [[nodiscard]] double estimate(int peg) const { return pegs_[peg].f - pegs_[peg].charged; }
  [[nodiscard]] double final_cost(int peg) const {
    return is_goal(peg) ? pegs_[peg].charged : infinity;
  }
  bool close(int peg) { return is_goal(peg) || std::exchange(least_f_[pegs_[peg].bin], -1) >= 0; }

  void expand(int peg, const auto& reach) {
    constexpr std::size_t most_pegs = 1'000'000;
    constexpr std::size_t bytes_per_peg = 176;  // With its bin and its place in the open set.
    const std::size_t known = pegs_.size();
    if (is_goal(peg) || known >= most_pegs) return;
    offer_around(peg);
    for (auto i = known; i < pegs_.size(); ++i) reach(static_cast<int>(i), pegs_[i].charged);
    if (known / 1024 != pegs_.size() / 1024) charge_.add(1024 * bytes_per_peg);
  }

 private:
  static constexpr int patch_bits = 3;
  static constexpr int patches_around = 4;
  [[nodiscard]] bool is_goal(int peg) const { return peg > 0 && pegs_[peg].at == goal_; }

  static Cell patch_of(GridPoint point) {
    return {floor_to_int(point.col) >> patch_bits, floor_to_int(point.row) >> patch_bits};
  }

  /// Only a narrow fan of legs can reach the goal on a steep slope, so bins near it are finer.
  [[nodiscard]] std::uint64_t bin_of(GridPoint at, GridPoint heading) const {
    const int parts = grid_length(goal_ - at) <= 2 ? 16 : parts_;
    const CutSides sides = sides_of(at);
    const Cell place = sides.low - cell_at(goal_) + Cell{1 << 24, 1 << 24};
    const auto field = [](auto value, unsigned shift) {
      return static_cast<std::uint64_t>(value) << shift;
    };
    return field(place.col, 36) | field(place.row, 8) | field(sides.weight * parts, 4) |
           field(sides.high.col != sides.low.col, 3) | field(sides.high.row != sides.low.row, 2) |
           field(heading.col > 0, 1) | field(heading.row > 0, 0);
  }

  void offer_around(int index) {
    constexpr double finishing_cells = 3;
    const Peg peg = pegs_[index];
    if (!region_.contains(patch_of(peg.at))) return;
    const GridPoint heading = peg.parent < 0 ? GridPoint{} : peg.at - pegs_[peg.parent].at;
    if (grid_length(goal_ - peg.at) <= finishing_cells) offer(index, heading, goal_, goal_height_);
    // The sides of the one, two or four squares that the peg stands in.
    const Cell first{-floor_to_int(-peg.at.col) - 1, -floor_to_int(-peg.at.row) - 1};
    const Cell last{floor_to_int(peg.at.col) + 1, floor_to_int(peg.at.row) + 1};
    for (int col = first.col; col < last.col; ++col) {
      try_side(index, heading, {col, first.row}, {1, 0});
      try_side(index, heading, {col + 1, last.row}, {-1, 0});
    }
    for (int row = first.row; row < last.row; ++row) {
      try_side(index, heading, {last.col, row}, {0, 1});
      try_side(index, heading, {first.col, row + 1}, {0, -1});
    }
  }

  /// Offers pegs on the side that runs from the centre of `corner` one `step` on.
  void try_side(int index, GridPoint heading, Cell corner, Cell step) {
    const Peg peg = pegs_[index];
    const double low = pricer_.ground().height(corner);
    const double climb = pricer_.ground().height(corner + step) - low;
    const GridPoint start = centre_of(corner) - peg.at;
    const GridPoint along = centre_of(step);
    const auto offer_at = [&](double t) {
      if (t >= 0 && t < 1)
        offer(index, heading, snapped(centre_of(corner) + along * t), low + climb * t);
    };
    offer_at(0);
    offer_at(0.5);
    for (const GridPoint way : {heading, goal_ - peg.at}) {
      const double t =
          (start.row * way.col - start.col * way.row) / (along.col * way.row - along.row * way.col);
      const GridPoint to = start + along * t;
      if (to.col * way.col + to.row * way.row > 0) offer_at(t);
    }
    // Where rise squared equals grade squared times run squared.
    const double rise = low - peg.height;
    for (const double grade : grades_) {
      const double a = climb * climb - grade * grade * metric_.dot(along, along);
      const double b = rise * climb - grade * grade * metric_.dot(start, along);
      const double c = rise * rise - grade * grade * metric_.dot(start, start);
      const double root = std::sqrt(b * b - a * c);
      for (const double t : {(-b - root) / a, (-b + root) / a}) {
        if ((rise + climb * t) * grade > 0) offer_at(t);
      }
    }
  }

  void offer(int parent, GridPoint heading, GridPoint to, double height) {
    const Peg& from = pegs_[parent];
    const GridPoint step = to - from.at;
    const double run = metric_.length(step);
    const double grade = (height - from.height) / run;
    if (!allowed_.widened(0.002).contains(grade) || grid_length(step) < 0.01) return;
    const double turn =
        from.parent < 0 ? 0 : reversal_cost_ * turn_weight(metric_.angle(heading, step));
    const double f_without_leg = from.charged + turn + still_to_pay(to, height);
    const std::uint64_t bin = to == goal_ ? 0 : bin_of(to, step);
    double& least_f = least_f_.try_emplace(bin, infinity).first->second;
    if (to != goal_ && f_without_leg + least_cost_.per_metre() * run >= least_f) return;
    const double cost = pricer_.cautious_leg_cost(from.at, to);
    if (f_without_leg + cost >= (to == goal_ ? infinity : least_f)) return;
    least_f = f_without_leg + cost;
    pegs_.push_back(
        {to, height, from.cost + cost, from.charged + turn + cost, parent, least_f, bin});
  }

  [[nodiscard]] double still_to_pay(GridPoint at, double height) const {
    constexpr double greed = 1.03;
    const double rise = goal_height_ - height;
    return greed * std::max(least_cost_(metric_.length(goal_ - at), rise),
                            rise * cost_per_rise_[rise > 0 ? 0 : 1]);
  }

  [[nodiscard]] PricedLine line_to(int end) const {
    PricedLine line{{}, pegs_[end].cost};
    for (int i = end; i >= 0; i = pegs_[i].parent) line.points.push_back(pegs_[i].at);
    std::ranges::reverse(line.points);
    return line;
  }

  Pricer pricer_;
  LeastCost least_cost_;
  GradeRange allowed_;
  std::array<double, 2> grades_;  ///< Up, then down.
  std::array<double, 2> cost_per_rise_{};
  Metric metric_;
  GridPoint goal_;
  double goal_height_;
  double reversal_cost_;
  int parts_;  ///< Bins to a side, up to 16.
  CellSet region_;
  std::vector<Peg> pegs_;
  MemoryCharge charge_;
  /// For each bin; -1 once it has been expanded.
  std::unordered_map<std::uint64_t, double> least_f_;
};

}  // namespace

double turn_weight(double radians) {
  const double share = radians / std::numbers::pi;
  return std::min(1.0, 2.5 * share * share * share);
}

PricedLine peg_line(const Terrain& terrain, const Traveller& traveller, const Polyline& rough,
                    double reversal_cost, const Control& control) {
  const PricedLine line = Pegging(terrain, traveller, rough, reversal_cost, 1).run(control);
  // A gap between cliffs may leave room only for legs that are less than a cell apart.
  return line.points.empty() ? Pegging(terrain, traveller, rough, reversal_cost, 6).run(control)
                             : line;
}

}  // namespace switchback
