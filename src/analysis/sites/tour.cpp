#include "analysis/sites/tour.h"

#include <numeric>
#include <random>

#include "switchback/terrain/coordinates.h"

namespace switchback {
namespace {

/// Improves a tour by reversing a stretch, or by swapping two that follow each other.
class Improver {
 public:
  explicit Improver(const TourCosts& costs)
      : costs_(&costs),
        size_(costs.size),
        nearest_(size_),
        position_(size_),
        forward_(size_ + 1),
        backward_(size_ + 1) {
    const auto tried = static_cast<std::ptrdiff_t>(std::min<std::size_t>(10, size_ - 1));
    for (std::size_t from = 0; from < size_; ++from) {
      Tour others(size_);
      std::iota(others.begin(), others.end(), std::size_t{0});
      std::erase(others, from);
      std::ranges::partial_sort(others, others.begin() + tried, {},
                                [&](std::size_t to) { return std::pair(costs.at(from, to), to); });
      nearest_[from].assign(others.begin(), others.begin() + tried);
    }
  }

  /// Makes moves at the `due` places, and at those that they affect, until none gains. Returns the
  /// cost.
  double settle(Tour& tour, std::vector<std::size_t> due) {
    tour_ = &tour;
    due_ = std::move(due);
    index();
    while (!due_.empty()) {
      start_ = position_[due_.back()];
      due_.pop_back();
      if (move()) index();
    }
    return forward_.back();
  }

 private:
  void index() {
    const Tour& tour = *tour_;
    for (std::size_t i = 0; i < size_; ++i) {
      const std::size_t next = tour[i + 1 == size_ ? 0 : i + 1];
      position_[tour[i]] = i;
      forward_[i + 1] = forward_[i] + costs_->at(tour[i], next);
      backward_[i + 1] = backward_[i] + costs_->at(next, tour[i]);
    }
  }

  // Steps count along the tour from `start_`.
  [[nodiscard]] std::size_t wrapped(std::size_t i) const { return i < size_ ? i : i - size_; }
  [[nodiscard]] std::size_t place(std::size_t step) const {
    return (*tour_)[wrapped(start_ + step)];
  }
  /// From 1 to the size.
  [[nodiscard]] std::size_t step_of(std::size_t place) const {
    return wrapped(position_[place] + size_ - 1 - start_) + 1;
  }
  [[nodiscard]] double cost(std::size_t from, std::size_t to) const {
    return costs_->at(place(from), place(to));
  }
  [[nodiscard]] double saved_by_reversing(std::size_t first, std::size_t last) const {
    const auto up_to = [&](std::size_t step) {
      const std::size_t at = start_ + step;
      return forward_[wrapped(at)] - backward_[wrapped(at)] +
             (at < size_ ? 0 : forward_.back() - backward_.back());
    };
    return up_to(last) - up_to(first);
  }
  /// Makes steps positions, and returns the first.
  Tour::iterator begin_change(std::initializer_list<std::size_t> steps) {
    for (const std::size_t step : steps) due_.push_back(place(step));
    std::rotate(tour_->begin(), tour_->begin() + static_cast<std::ptrdiff_t>(start_), tour_->end());
    return tour_->begin();
  }

  bool move() {
    const double rounding = 1e-11 * std::max(forward_.back(), backward_.back());
    const auto at = [](std::size_t step) { return static_cast<std::ptrdiff_t>(step); };
    for (const std::size_t near : nearest_[place(0)]) {
      const std::size_t c = step_of(near);
      if (c == 1) continue;
      const double gain = cost(0, 1) - cost(0, c);
      if (gain + cost(c, c + 1) - cost(1, c + 1) + saved_by_reversing(1, c) > rounding) {
        const auto first = begin_change({0, 1, c, c + 1});
        std::reverse(first + 1, first + at(c + 1));
        return true;
      }
      if (gain <= 0) continue;
      for (const std::size_t beyond : nearest_[place(c - 1)]) {
        const std::size_t e = step_of(beyond);
        if (e <= c ||
            gain + cost(c - 1, c) + cost(e - 1, e) - cost(e - 1, 1) - cost(c - 1, e) <= rounding)
          continue;
        const auto first = begin_change({0, 1, c - 1, c, e - 1, e});
        std::rotate(first + 1, first + at(c), first + at(e));
        return true;
      }
    }
    return false;
  }

  const TourCosts* costs_;
  std::size_t size_;
  std::vector<Tour> nearest_;
  std::vector<std::size_t> position_;
  /// The cost up to each position, and of the same stretch walked the other way.
  std::vector<double> forward_;
  std::vector<double> backward_;
  Tour* tour_ = nullptr;
  std::vector<std::size_t> due_;
  std::size_t start_ = 0;
};

Tour always_to_the_nearest(const TourCosts& costs) {
  Tour tour(costs.size);
  std::iota(tour.begin(), tour.end(), std::size_t{0});
  for (auto next = tour.begin() + 1; next != tour.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, tour.end(), {}, [&](std::size_t to) {
                     return costs.at(next[-1], to);
                   }));
  }
  return tour;
}

/// Puts three stretches in the opposite order, which no one move undoes. Returns their ends.
std::vector<std::size_t> kick(Tour& tour, std::mt19937& random) {
  const auto below = [&](std::size_t limit) {
    return static_cast<std::ptrdiff_t>(random() % limit);
  };
  std::rotate(tour.begin(), tour.begin() + below(tour.size()), tour.end());
  std::array<Tour::iterator, 4> cuts{tour.begin() + 1};
  std::vector<std::size_t> ends{tour[0], tour[1]};
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    cuts.at(i) = cuts.at(i - 1) + 1 + below(std::min<std::size_t>(50, (tour.size() - 2) / 3));
    ends.insert(ends.end(), {cuts.at(i)[-1], cuts.at(i)[0]});
    std::reverse(cuts.at(i - 1), cuts.at(i));
  }
  std::reverse(cuts.front(), cuts.back());
  return ends;
}

}  // namespace

Tour exact_tour(const TourCosts& costs) {
  // Place p is bit p - 1. `least` is the cost from place 0 through a set, ending at one of it.
  const std::size_t others = costs.size - 1;
  const auto bit = [](std::size_t place) { return std::size_t{1} << (place - 1); };
  std::vector<double> least(costs.size << others, infinity);
  const auto best_before = [&](std::size_t set, std::size_t next) {
    std::pair<double, std::size_t> best{set == 0 ? costs.at(0, next) : infinity, 0};
    for (std::size_t last = 1; last <= others; ++last)
      if ((set & bit(last)) != 0)
        best = std::min(best, {least[set * costs.size + last] + costs.at(last, next), last});
    return best;
  };
  const std::size_t all = bit(costs.size) - 1;
  for (std::size_t set = 1; set <= all; ++set) {
    for (std::size_t last = 1; last <= others; ++last) {
      if ((set & bit(last)) != 0)
        least[set * costs.size + last] = best_before(set ^ bit(last), last).first;
    }
  }
  Tour tour(costs.size);
  for (std::size_t i = others, set = all; i > 0; set ^= bit(tour[i--]))
    tour[i] = best_before(set, tour[(i + 1) % costs.size]).second;
  return tour;
}

Tour good_tour(const TourCosts& costs, const Control& control) {
  const std::size_t kicks = std::min(100 * costs.size, 40'000'000 / costs.size);
  Improver improver(costs);
  Tour best = always_to_the_nearest(costs);
  double least = improver.settle(best, best);
  std::mt19937 random(1);
  Tour held = best;
  double held_cost = least;
  for (std::size_t i = 0; i < kicks; ++i) {
    const double done = static_cast<double>(i) / static_cast<double>(kicks);
    if (i % 256 == 0) control.report(done);
    Tour tried = held;
    std::vector<std::size_t> ends = kick(tried, random);
    const double cost = improver.settle(tried, std::move(ends));
    // A slightly dearer tour may lead on to a cheaper one.
    if (cost > held_cost + 0.3 * (1 - done) * least / static_cast<double>(costs.size)) continue;
    held = std::move(tried);
    held_cost = cost;
    if (cost < least) std::tie(best, least) = std::pair(held, cost);
  }
  std::rotate(best.begin(), std::ranges::find(best, 0), best.end());
  return best;
}

}  // namespace switchback
