#include "route/free/pegging.h"

#include <deque>
#include <memory_resource>
#include <numbers>
#include <unordered_map>

#include "search/best_first.h"
#include "switchback/cost/least_cost.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

/// Up or down, as `steepest` is.
double pegging_grade(const CostModel& model, double steepest) {
  constexpr double inside = 0.998;  // Leaves room to straighten the line later.
  return model.best_grade(inside * std::clamp(steepest, -2.0, 2.0));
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

/// A line one cell long that pegs can stand on: a side of a square of centres, or one across it. It
/// runs along a row or a column, so its height changes evenly.
struct Rail {
  GridPoint start;
  GridPoint along;
  double height = 0;  ///< At its start.
  double climb = 0;
};

/// A number for each bin, which starts as infinity. Each patch of ground has a table of its own,
/// so that those in use stay in the cache.
class BinTable {
 public:
  /// A bin's bits hold a column from `col_shift` up, and a row from `row_shift` up.
  static constexpr unsigned col_shift = 42, row_shift = 20;

  double& operator[](std::uint64_t bin) {
    constexpr std::uint64_t within = 7ULL << col_shift | ((8ULL << row_shift) - 1);
    if (last_ == nullptr || last_->first != (bin & ~within))
      last_ = &*patches_.try_emplace(bin & ~within).first;
    return last_->second.try_emplace(bin, infinity).first->second;
  }

 private:
  using Patches =
      std::pmr::unordered_map<std::uint64_t, std::pmr::unordered_map<std::uint64_t, double>>;

  std::pmr::monotonic_buffer_resource memory_;
  Patches patches_{&memory_};
  Patches::value_type* last_ = nullptr;
};

// Pegs as a SearchProblem. Of those on the same part of a rail that head the same way, only the
// best goes on.
class Pegging {
 public:
  using State = int;  ///< A position in pegs_.
  struct Priority {
    /// With a beam, what the line has cost so far, rounded down; else 0.
    double stage;
    double f;
    bool has_beam;
    [[nodiscard]] bool reaches(double cost) const { return (has_beam ? stage : f) >= cost; }
    bool operator<(Priority other) const {
      return stage != other.stage ? stage < other.stage : f < other.f;
    }
  };

  Pegging(const Terrain& terrain, const Traveller& traveller, const PegRequest& request)
      : request_(&request),
        pricer_(terrain, traveller),
        least_cost_(terrain, traveller),
        allowed_(allowed_grades(traveller, terrain.rules())),
        grades_{pegging_grade(traveller.model, allowed_.highest),
                pegging_grade(traveller.model, allowed_.lowest)},
        metric_(pricer_.ground().metric().at(request.start)),
        start_(snapped(request.start)),
        goal_(snapped(request.goal.value_or(request.start))),
        goal_height_(pricer_.ground().height(goal_)),
        cell_cost_(metric_.cell_size() * traveller.model.pace(0)),
        zigzag_rise_(2 * metric_.cell_size() * std::max(grades_[0], -grades_[1])) {
    for (std::size_t i = 0; i < grades_.size(); ++i)
      cost_per_rise_[i] = terrain.least_friction() * traveller.model.pace(grades_[i]) / grades_[i];
    pegs_.push_back({start_, pricer_.ground().height(start_)});
  }

  Pegged run(const Control& control) {
    const Cheapest<int> best = best_first(*this, control);
    if (best.cost < infinity) return {line_to(best.end), true};
    const auto nearest = std::ranges::min_element(
        pegs_, {}, [this](const Peg& peg) { return metric_.length(goal_ - peg.at); });
    return {line_to(static_cast<int>(nearest - pegs_.begin())), false};
  }

  static void start(const auto& reach) { reach(0, 0); }
  [[nodiscard]] Priority priority(double f, double cost) const {
    return {stage_of(cost), f, request_->beam > 0};
  }
  [[nodiscard]] double estimate(int peg) const { return pegs_[peg].f - pegs_[peg].cost; }
  [[nodiscard]] double final_cost(int peg) const {
    return is_goal(peg) ? pegs_[peg].charged : infinity;
  }

  bool close(int index) {
    if (is_goal(index)) return true;
    const Peg& peg = pegs_[index];
    if (stage_of(peg.cost) != stage_)
      std::tie(stage_, in_stage_) = std::pair(stage_of(peg.cost), 0);
    double& least_f = least_f_[peg.bin];
    if (least_f < peg.f) return false;
    if (request_->beam > 0 && in_stage_ >= request_->beam) {
      least_f = infinity;  // A later line may come this way.
      return false;
    }
    least_f = -1;
    ++in_stage_;
    return true;
  }

  void expand(int peg, const auto& reach) {
    constexpr std::size_t most_without_beam = 1'000'000;
    constexpr std::size_t bytes_per_peg = 176;  // With its bin and its place in the open set.
    const std::size_t known = pegs_.size();
    if (is_goal(peg) || (request_->beam == 0 && known >= most_without_beam)) return;
    offer_around(peg);
    for (auto i = known; i < pegs_.size(); ++i) reach(static_cast<int>(i), pegs_[i].cost);
    if (known / 1024 != pegs_.size() / 1024) charge_.add(1024 * bytes_per_peg);
  }

 private:
  /// The peg that is being expanded.
  struct From : Peg {
    int index = 0;
    GridPoint heading{};
  };

  [[nodiscard]] bool is_goal(int peg) const {
    return peg > 0 && (request_->goal ? pegs_[peg].at == goal_ : !is_near_stop(pegs_[peg].at));
  }
  [[nodiscard]] bool is_near_stop(GridPoint at) const {
    return std::min(grid_length(goal_ - at), grid_length(start_ - at)) <= 2;
  }
  [[nodiscard]] double stage_of(double cost) const {
    return request_->beam > 0 ? std::floor(cost / cell_cost_) * cell_cost_ : 0;
  }

  void offer_around(int index) {
    constexpr double finishing_cells = 3;
    From from{pegs_[index], index};
    if (from.parent >= 0) from.heading = from.at - pegs_[from.parent].at;
    if (request_->goal && grid_length(goal_ - from.at) <= finishing_cells)
      offer(from, goal_, goal_height_, 0);
    // The one, two or four squares that the peg stands in.
    const Cell first{-floor_to_int(-from.at.col) - 1, -floor_to_int(-from.at.row) - 1};
    const Cell last{floor_to_int(from.at.col) + 1, floor_to_int(from.at.row) + 1};
    const Window squares{first.col, first.row, last.col - first.col, last.row - first.row};
    Ground& ground = pricer_.ground();
    bool is_cramped = false;
    for_each_cell({first.col, first.row, squares.cols + 1, squares.rows + 1},
                  [&](Cell corner) { is_cramped = is_cramped || ground.blocked(corner); });
    is_cramped = is_cramped && request_->squeezes;
    const auto try_side = [&](Cell corner, Cell step) {
      const double height = ground.height(corner);
      try_rail(from,
               {centre_of(corner), centre_of(step), height, ground.height(corner + step) - height},
               is_cramped);
    };
    for (int col = first.col; col < last.col; ++col) {
      try_side({col, first.row}, {1, 0});
      try_side({col + 1, last.row}, {-1, 0});
    }
    for (int row = first.row; row < last.row; ++row) {
      try_side({last.col, row}, {0, 1});
      try_side({first.col, row + 1}, {0, -1});
    }
    if (is_cramped) for_each_cell(squares, [&](Cell square) { try_within(from, square); });
  }

  /// Beside a blocked cell, a line may have to turn before it reaches the next side.
  void try_within(const From& from, Cell square) {
    for (const double inset : {0.49, 0.51}) {
      for (const GridPoint along : {GridPoint{1, 0}, GridPoint{0, 1}}) {
        const GridPoint start = centre_of(square) + GridPoint{along.row, along.col} * inset;
        const double height = pricer_.ground().height(start);
        try_rail(from, {start, along, height, pricer_.ground().height(start + along) - height},
                 true);
      }
    }
  }

  void try_rail(const From& from, const Rail& rail, bool is_cramped) {
    if (std::isnan(rail.climb)) return;
    const GridPoint start = rail.start - from.at;
    const GridPoint along = rail.along;
    const double rise = rail.height - from.height;
    const double farthest =
        std::sqrt(std::max(metric_.dot(start, start), metric_.dot(start + along, start + along)));
    if (!(std::min(rise, rise + rail.climb) <= allowed_.highest * farthest &&
          std::max(rise, rise + rail.climb) >= allowed_.lowest * farthest))
      return;
    // A rail has a bin for each height that one zigzag can gain. Only a narrow fan of legs can
    // reach a stop on a steep slope, so bins near one are the finest.
    const double wanted = request_->beam == 0 && request_->goal
                              ? 1
                              : 1 + std::abs(rail.climb) / zigzag_rise_ * (is_cramped ? 4 : 1);
    const int parts =
        static_cast<int>(std::min(is_near_stop(from.at) ? std::max(wanted, 16.0) : wanted, 255.0));
    const auto offer_at = [&](double t) {
      if (t >= 0 && t < 1)
        offer(from, snapped(rail.start + along * t), rail.height + rail.climb * t, parts);
    };
    offer_at(0);
    offer_at(0.5);
    for (const GridPoint way : {from.heading, goal_ - from.at}) {
      const double t =
          (start.row * way.col - start.col * way.row) / (along.col * way.row - along.row * way.col);
      const GridPoint to = start + along * t;
      if (to.col * way.col + to.row * way.row > 0) offer_at(t);
    }
    // Where rise squared equals grade squared times run squared.
    const auto offer_grade = [&](double grade) {
      const double a = rail.climb * rail.climb - grade * grade * metric_.dot(along, along);
      const double b = rise * rail.climb - grade * grade * metric_.dot(start, along);
      const double c = rise * rise - grade * grade * metric_.dot(start, start);
      const double root = std::sqrt(b * b - a * c);
      for (const double t : {(-b - root) / a, (-b + root) / a}) {
        if ((rise + rail.climb * t) * grade > 0) offer_at(t);
      }
    };
    for (const double grade : grades_) {
      offer_grade(grade);
      if (request_->beam > 0) offer_grade(0.4 * grade);  // For ground that needs no zigzag.
    }
  }

  [[nodiscard]] std::uint64_t bin_of(GridPoint at, GridPoint heading, int parts) const {
    const Cell square{floor_to_int(at.col), floor_to_int(at.row)};
    const GridPoint within = at - centre_of(square);
    const Cell place = square - cell_at(goal_);
    const auto field = [](auto value, unsigned bits, unsigned shift) {
      return (static_cast<std::uint64_t>(static_cast<int>(value)) & ((1U << bits) - 1)) << shift;
    };
    return field(place.col, 22, BinTable::col_shift) | field(place.row, 22, BinTable::row_shift) |
           field(within.col * parts, 8, 12) | field(within.row * parts, 8, 4) |
           field(within.col > 0, 1, 3) | field(within.row > 0, 1, 2) |
           field(heading.col > 0, 1, 1) | field(heading.row > 0, 1, 0);
  }

  void offer(const From& from, GridPoint to, double height, int parts) {
    const GridPoint step = to - from.at;
    const double run = metric_.length(step);
    if (!allowed_.widened(0.002).contains((height - from.height) / run) || grid_length(step) < 0.01)
      return;
    const bool ends = request_->goal && to == goal_;
    const double least_to_pay = request_->goal ? this->least_to_pay(to, height) : 0;
    const double to_pay = ends ? 0 : request_->estimate(to, height, least_to_pay);
    if (to_pay == infinity || from.cost + least_to_pay > request_->max_cost) return;
    const std::uint64_t bin = ends ? 0 : bin_of(to, step, parts);
    double& least_f = least_f_[bin];
    const double to_beat = ends ? infinity : least_f - from.charged - to_pay;
    if (least_cost_.per_metre() * run >= to_beat) return;
    const double turn = from.parent < 0 ? 0
                                        : request_->reversal_cells * cell_cost_ *
                                              turn_weight(metric_.angle(from.heading, step));
    if (turn + least_cost_.per_metre() * run >= to_beat) return;
    const double cost = pricer_.cautious_leg_cost(from.at, to);
    if (turn + cost >= to_beat || (request_->forbids && is_forbidden(from, to))) return;
    const double charged = from.charged + turn + cost;
    least_f = charged + to_pay;
    pegs_.push_back({to, height, from.cost + cost, charged, from.index, charged + to_pay, bin});
  }

  [[nodiscard]] bool is_forbidden(const From& from, GridPoint to) const {
    constexpr int steps_back = 12;
    int end = from.parent;
    for (int step = 0; step < steps_back && end > 0; ++step, end = pegs_[end].parent) {
      if (crossing({pegs_[pegs_[end].parent].at, pegs_[end].at}, {from.at, to})) return true;
    }
    return request_->forbids(from.at, to);
  }

  [[nodiscard]] double least_to_pay(GridPoint at, double height) const {
    const double rise = goal_height_ - height;
    return std::max(least_cost_(metric_.length(goal_ - at), rise),
                    rise * cost_per_rise_[rise > 0 ? 0 : 1]);
  }

  [[nodiscard]] PricedLine line_to(int end) const {
    PricedLine line{{}, pegs_[end].cost};
    for (int i = end; i >= 0; i = pegs_[i].parent) line.points.push_back(pegs_[i].at);
    std::ranges::reverse(line.points);
    return line;
  }

  const PegRequest* request_;
  Pricer pricer_;
  LeastCost least_cost_;
  GradeRange allowed_;
  std::array<double, 2> grades_;  ///< Up, then down.
  std::array<double, 2> cost_per_rise_{};
  Metric metric_;
  GridPoint start_, goal_;
  double goal_height_;
  double cell_cost_;
  double zigzag_rise_;  ///< Across a cell and back.
  double stage_ = 0;
  int in_stage_ = 0;
  std::deque<Peg> pegs_;
  MemoryCharge charge_;
  /// For each bin; -1 once it has been expanded.
  BinTable least_f_;
};

}  // namespace

double turn_weight(double radians) {
  const double share = radians / std::numbers::pi;
  return std::min(1.0, 2.5 * share * share * share);
}

Pegged peg_line(const Terrain& terrain, const Traveller& traveller, const PegRequest& request,
                const Control& control) {
  return Pegging(terrain, traveller, request).run(control);
}

}  // namespace switchback
