#include "switchback/analysis/best_order.h"

#include <fmt/format.h>

#include <set>

#include "analysis/sites/spread.h"
#include "analysis/sites/tour.h"
#include "switchback/analysis/matrix.h"

namespace switchback {
namespace {

Source as_one(const StopChoices& choices) {
  if (choices.size() == 1) return choices.front();
  Source all{.is_point = false};
  for (const Source& one : choices) all.cells.append_range(one.cells);
  return all;
}

/// A journey as a tour, whose leg back to place 0 stands for the leg to the finish.
class Journeys {
 public:
  Journeys(CostMatrix matrix, Finish finish)
      : matrix_(std::move(matrix)),
        finish_(finish),
        legs_{matrix_.from.size() - (finish == Finish::at_last ? 1 : 0), {}} {
    for (const double cost : matrix_.costs)
      impossible_ = cost < infinity ? std::max(impossible_, cost) : impossible_;
    impossible_ *= 2 * static_cast<double>(legs_.size);
    legs_.costs.resize(legs_.size * legs_.size);
  }

  const TourCosts& estimated(double share) {
    for (std::size_t from = 0; from < legs_.size; ++from) {
      for (std::size_t to = 0; to < legs_.size; ++to) {
        if (is_travelled(to)) set(from, to, share * matrix_.at(from, stop_of(to)));
      }
    }
    return legs_;
  }

  /// A graph only estimates free routes. So legs start at well under their estimates, and those of
  /// the best tour are planned, until it has no others.
  Tour best_for(const Planner& planner, double least_share, const Control& control) {
    estimated(least_share);
    std::set<std::pair<std::size_t, std::size_t>> planned;
    while (true) {
      Tour tour = exact_tour(legs_);
      std::vector<std::pair<std::size_t, std::size_t>> due;
      std::vector<std::vector<Stop>> ends;
      for (std::size_t i = 0; i < tour.size(); ++i) {
        const std::pair leg(tour[i], tour[(i + 1) % tour.size()]);
        if (!is_travelled(leg.second) || !planned.insert(leg).second) continue;
        due.push_back(leg);
        ends.push_back({matrix_.from[leg.first], matrix_.from[stop_of(leg.second)]});
      }
      if (due.empty()) return tour;
      const std::vector<Plan> plans = planner.plan_each(ends, control);
      for (std::size_t i = 0; i < due.size(); ++i) {
        const std::optional<Route>& route = plans[i].route;
        set(due[i].first, due[i].second, route ? route->total.cost : infinity);
      }
    }
  }

 private:
  [[nodiscard]] bool is_travelled(std::size_t to) const {
    return to != 0 || finish_ != Finish::anywhere;
  }
  [[nodiscard]] std::size_t stop_of(std::size_t to) const {
    return to == 0 && finish_ == Finish::at_last ? legs_.size : to;
  }
  void set(std::size_t from, std::size_t to, double cost) {
    legs_.at(from, to) = std::min(cost, impossible_);
  }

  CostMatrix matrix_;
  Finish finish_;
  TourCosts legs_;
  /// Dearer than any whole tour.
  double impossible_ = 1;
};

}  // namespace

StopOrder best_order(const SearchSpace& space, const Planner& planner,
                     const std::vector<StopChoices>& stops, Finish finish, const Control& control) {
  constexpr std::size_t most_stops = 2000;
  if (stops.size() > most_stops) {
    throw InputError(fmt::format("`best_order` takes up to {} stops, and there are {}", most_stops,
                                 stops.size()));
  }
  if (stops.size() < 2) return {std::vector<std::size_t>(stops.size()), true};
  std::vector<Source> places(stops.size());
  std::ranges::transform(stops, places.begin(), as_one);
  Journeys journeys(cost_matrix_between(space, places, places, false, control.part(0, 0.8)),
                    finish);
  const bool is_small = stops.size() <= most_for_exact_tour;
  StopOrder order{{}, is_small && std::ranges::all_of(stops, is_one_point)};
  if (order.is_exact && space.free_traveller()) {
    order.positions = journeys.best_for(planner, least_share_of_estimate(space), control.silent());
  } else {
    const TourCosts& legs = journeys.estimated(1);
    order.positions = is_small ? exact_tour(legs) : good_tour(legs, control.part(0.8, 1));
  }
  if (finish == Finish::at_last) order.positions.push_back(stops.size() - 1);
  return order;
}

}  // namespace switchback
