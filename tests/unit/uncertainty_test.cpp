#include <gtest/gtest.h>

#include "switchback/analysis/uncertainty.h"

namespace switchback::test {
namespace {

constexpr GridSize plain_size{700, 600};

/// Level ground whose cells are 10 m across and 15 m down.
Terrain plain() {
  return Terrain(std::make_shared<const Elevation>(std::make_shared<LevelGround>(plain_size, false),
                                                   std::make_shared<FlatGeography>(10, 15)));
}

std::vector<float> draw(const DemError& error, std::uint32_t run) {
  return with_error(plain(), error, run).elevation().read(plain_size.window());
}

double mean_product(const std::vector<float>& a, const std::vector<float>& b, Cell apart) {
  const Window whole = plain_size.window();
  const Window pairs{0, 0, whole.cols - apart.col, whole.rows - apart.row};
  double sum = 0;
  for_each_cell(
      pairs, [&](Cell cell) { sum += a[whole.index_of(cell)] * b[whole.index_of(cell + apart)]; });
  return sum / static_cast<double>(pairs.cells());
}

TEST(DemError, HasTheDeviationAndTheRangeThatWereAskedFor) {
  for (const double range : {0.0, 60.0, 120.0, 300.0}) {
    const int runs = range > 200 ? 8 : 2;
    std::vector<Cell> lags{{0, 0}};
    for (const double share : {0.25, 0.5, 1.0, 2.0}) {
      const double metres = std::max(share * range, 15.0);
      lags.insert(lags.end(),
                  {{static_cast<int>(metres / 10), 0}, {0, static_cast<int>(metres / 15)}});
    }
    lags.push_back({2, 2});
    std::vector<double> products(lags.size());
    double mean = 0;
    for (int run = 0; run < runs; ++run) {
      const std::vector<float> error = draw({5, range}, run);
      mean += mean_product(error, std::vector<float>(error.size(), 1), {}) / runs;
      for (std::size_t i = 0; i < lags.size(); ++i)
        products[i] += mean_product(error, error, lags[i]) / runs;
    }
    EXPECT_NEAR(mean, 0, 0.2);
    EXPECT_NEAR(std::sqrt(products[0]), 5, 0.1) << range;
    for (std::size_t i = 1; i < lags.size(); ++i) {
      const double metres = std::hypot(10 * lags[i].col, 15 * lags[i].row);
      EXPECT_NEAR(products[i] / products[0], std::exp(-3 * std::pow(metres / range, 2)), 0.03)
          << metres << " m of " << range;
    }
  }
}

TEST(DemError, IsTheSameInAnyWindowAndNewInEachRun) {
  const DemError error{1, 90, 7};
  const std::vector<float> first = draw(error, 0);
  const Window part{251, 249, 13, 11};
  std::vector<float> alone(part.cells());
  with_error(plain(), error, 0).elevation().source().read(part, alone.data(), part.cols);
  for_each_cell(part, [&](Cell cell) {
    EXPECT_NEAR(alone[part.index_of(cell)], first[plain_size.window().index_of(cell)], 1e-5);
  });
  EXPECT_NEAR(mean_product(first, draw(error, 1), {}), 0, 0.03);
  EXPECT_NEAR(mean_product(first, draw({1, 90, 8}, 0), {}), 0, 0.03);
}

TEST(DemError, TheSpreadLeavesOutRunsWithNoRoute) {
  const CostSpread spread = Uncertainty{{}, {40, infinity, 10, 20, 30, 100}}.spread();
  EXPECT_EQ(std::pair(spread.runs, spread.failed), std::pair(6, 1));
  EXPECT_DOUBLE_EQ(spread.mean, 40);
  EXPECT_DOUBLE_EQ(spread.deviation, std::sqrt(1250));
  EXPECT_DOUBLE_EQ(spread.low, 12);
  EXPECT_DOUBLE_EQ(spread.median, 30);
  EXPECT_DOUBLE_EQ(spread.high, 88);
}

}  // namespace
}  // namespace switchback::test
