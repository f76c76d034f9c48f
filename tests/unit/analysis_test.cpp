#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "reference.h"
#include "switchback/analysis/alternatives.h"
#include "switchback/analysis/matrix.h"
#include "switchback/analysis/surface.h"

namespace switchback::test {
namespace {

double or_infinity(float value) { return std::isnan(value) ? infinity : value; }

RC_GTEST_PROP(Analysis, SurfacesMatricesAndCorridorsEqualRoutes, (unsigned seed)) {
  const World world = World::random(seed, {70, 45}, 0.05, 1, seed % 2 == 0 ? 1 : 5);
  const RouteOptions options{.neighbors = std::array{8, 16, 32}.at(seed % 3)};
  const SearchSpace space = analysis_space(world.terrain(), options);
  const Cell a = world.open_cell(seed);
  const Cell b = world.open_cell(seed * 17 + 1000);
  const auto route_cost = [&](Cell from, Cell to) {
    const Plan plan = Planner(world.terrain(), options).plan({{centre_of(from)}, {centre_of(to)}});
    return plan.route ? plan.route->total.cost : infinity;
  };
  const double there = route_cost(a, b);
  const double back = route_cost(b, a);
  RC_ASSERT(agree(or_infinity(cost_surface(space, {{"", {a}}}).at(b)), there));
  RC_ASSERT(
      agree(or_infinity(cost_surface(space, {{"", {a}}}, {Direction::toward_seeds}).at(b)), back));
  const std::vector<Stop> both{{centre_of(a)}, {centre_of(b)}};
  RC_ASSERT(agree(cost_matrix(space, both, both).at(0, 1), there));
  const CostMatrix by_column = cost_matrix(space, both, {both[0]}, true);
  RC_ASSERT(agree(by_column.at(1, 0), back));
  if (a != b && back < infinity)
    RC_ASSERT(agree(by_column.routes.at(0).route.value().total.cost, back));

  const Corridor corridor = find_corridor(space, a, b, 0.05);
  RC_ASSERT(agree(corridor.best_cost, there));
  const std::vector<double> out = world.dijkstra(a, {}, *options.neighbors);
  const std::vector<double> in = world.dijkstra(b, {}, *options.neighbors, CornerRule::never, true);
  double least = infinity;
  for_each_cell(world.size.window(), [&](Cell cell) {
    const double through = out[world.index(cell)] + in[world.index(cell)];
    const double value = or_infinity(corridor.costs.at(cell));
    least = std::min(least, value);
    if (!agree(through, there * 1.05))
      RC_ASSERT(agree(value, through < there * 1.05 ? through : infinity));
  });
  RC_ASSERT(agree(least, there));
}

RC_GTEST_PROP(Analysis, TheNearestSourceIsTheCheapest, (unsigned seed)) {
  const World world =
      World::random(seed, {70, 45}, 0.05, seed % 2 == 0 ? 1 : 0.01, seed % 2 == 0 ? 1 : 10'000);
  const bool toward = seed % 3 == 0;
  const SearchSpace space = analysis_space(world.terrain(), {.neighbors = 16});
  std::vector<Source> sources;
  std::vector<std::vector<double>> truths;
  for (unsigned i = 1; i <= 3; ++i) {
    sources.push_back({"", {world.open_cell(seed + 1013 * i)}});
    truths.push_back(world.dijkstra(sources.back().cells[0], {}, 16, CornerRule::never, toward));
  }
  const CostValues surface =
      cost_surface(space, sources, {toward ? Direction::toward_seeds : Direction::from_seeds});
  const auto nearest = nearest_source(space, sources, surface);
  for_each_cell(world.size.window(), [&](Cell cell) {
    const std::size_t i = world.index(cell);
    const double least = std::min({truths[0][i], truths[1][i], truths[2][i]});
    const float label = nearest->at(cell);
    RC_ASSERT(agree(
        std::isnan(label) ? infinity : truths.at(static_cast<std::size_t>(label) - 1)[i], least));
  });
}

TEST(Analysis, MaxCostLimitsBothTheValuesAndTheSearch) {
  const SearchSpace space = analysis_space(terrain_of({2000, 2000}, 10, [](int, int) { return 0; }),
                                           {{CostModel::named("distance")}});
  const CostValues surface = cost_surface(space, {{"", {{1000, 1000}}}}, {.max_cost = 405});
  EXPECT_NEAR(surface.at({1040, 1000}), 400, 1e-3);
  EXPECT_TRUE(std::isnan(surface.at({1041, 1000})));
  EXPECT_LE(surface.field().counters.tiles_reached, 16);
}

TEST(Analysis, TheDefaultIsFreeDirectionsUnderALimit) {
  const Terrain terrain = terrain_of({4, 4}, 1, [](int, int) { return 0; });
  EXPECT_EQ(analysis_space(terrain, {}).moves().size(), 32);
  EXPECT_FALSE(analysis_space(terrain, {}).free_traveller());
  EXPECT_TRUE(analysis_space(terrain, {{{}, 0.5}}).has_fans());
  EXPECT_TRUE(analysis_space(terrain, {{CostModel::named("minetti")}}).has_fans());
  EXPECT_EQ(analysis_space(terrain, {{{}, 0, 0.5}}).moves().size(), 80);
}

TEST(Analysis, AlternativesGoRoundTheOtherSideOfALake) {
  const Terrain terrain = terrain_of({200, 120}, 10, [](int col, int row) {
    return std::hypot(col - 100, row - 57) < 35 ? hole : 0;
  });
  const Planner planner(terrain);
  const std::vector<Plan> plans =
      find_alternatives(planner, planner.plan({{{5, 60}}, {{195, 60}}}).route.value(), 2);
  ASSERT_EQ(plans.size(), 2U);
  const Route best = plans[0].route.value();
  const Route other = plans[1].route.value();
  EXPECT_GT(best.points[best.points.size() / 2].at.row, 90);
  EXPECT_LT(other.points[other.points.size() / 2].at.row, 25);
  EXPECT_NEAR(other.comparison.value().extra_cost, other.total.cost / best.total.cost - 1, 1e-12);
  EXPECT_LT(other.comparison.value().extra_cost, 0.05);
  EXPECT_LT(other.comparison.value().shared, 0.1);
}

}  // namespace
}  // namespace switchback::test
