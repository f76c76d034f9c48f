#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>
#include <random>

#include "analysis/sites/tour.h"
#include "switchback/terrain/coordinates.h"

namespace switchback::test {
namespace {

double cost_of(const Tour& tour, const TourCosts& costs) {
  Tour all(costs.size);
  std::iota(all.begin(), all.end(), std::size_t{0});
  if (tour.at(0) != 0 || !std::ranges::is_permutation(tour, all)) return infinity;
  double sum = 0;
  for (std::size_t i = 0; i < tour.size(); ++i)
    sum += costs.at(tour[i], tour[(i + 1) % tour.size()]);
  return sum;
}

/// Distances, each made dearer by up to the share `skew`.
TourCosts between(const std::vector<GridPoint>& points, double skew, std::mt19937& random) {
  TourCosts costs{points.size(), {}};
  for (const GridPoint from : points) {
    for (const GridPoint to : points)
      costs.costs.push_back(grid_length(to - from) *
                            (1 + skew * static_cast<double>(random() % 100) / 100));
  }
  return costs;
}

TourCosts scattered(unsigned seed, std::size_t count) {
  std::mt19937 random(seed);
  std::vector<GridPoint> points(count);
  for (GridPoint& point : points)
    point = {static_cast<double>(random() % 1000), static_cast<double>(random() % 1000)};
  return between(points, seed % 3, random);
}

RC_GTEST_PROP(Tour, TheExactOneIsTheBestOfAllOrders, (unsigned seed)) {
  const TourCosts costs = scattered(seed, 1 + seed % 8);
  Tour order(costs.size);
  std::iota(order.begin(), order.end(), std::size_t{0});
  double least = cost_of(order, costs);
  while (std::next_permutation(order.begin() + 1, order.end()))
    least = std::min(least, cost_of(order, costs));
  RC_ASSERT(cost_of(exact_tour(costs), costs) <= least + 1e-9);
}

TEST(Tour, AGoodOneIsAlmostTheExactOne) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const TourCosts costs = scattered(seed, 14);
    EXPECT_LE(cost_of(good_tour(costs), costs), 1.005 * cost_of(exact_tour(costs), costs));
  }
}

TEST(Tour, AGoodOneRoundALatticeTakesAlmostOnlyUnitSteps) {
  std::vector<GridPoint> points;
  for_each_cell({0, 0, 14, 14}, [&](Cell cell) { points.push_back(centre_of(cell)); });
  std::mt19937 random(3);
  std::ranges::shuffle(points, random);
  const TourCosts costs = between(points, 0, random);
  EXPECT_LE(cost_of(good_tour(costs), costs), 1.005 * 14 * 14);
}

}  // namespace
}  // namespace switchback::test
