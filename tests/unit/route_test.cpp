#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numbers>

#include "reference.h"
#include "route/free/loops.h"
#include "simple_line.h"
#include "switchback/route/planner.h"

namespace switchback::test {
namespace {

Route route_on(const Terrain& terrain, GridPoint from, GridPoint to,
               const RouteOptions& options = {}) {
  const Plan plan = Planner(terrain, options).plan({{from}, {to}});
  if (!plan.route) throw std::runtime_error(plan.failure.reason);
  return *plan.route;
}

Terrain plane(double grade) {
  return terrain_of({121, 61}, 10, [grade](int, int row) { return 100 + grade * 10 * row; });
}

RC_GTEST_PROP(FreeRoute, IsLegalAndNoDearerThanTheGrid, (unsigned seed, bool limited)) {
  const World world = World::random(seed, {60, 50}, 0.02, 1, seed % 2 == 0 ? 1 : 3);
  const std::vector<std::string> names = CostModel::names();
  Traveller traveller{CostModel::named(names[seed % names.size()])};
  if (limited) traveller.max_climb = traveller.max_descent = 0.12;
  const Cell start = world.open_cell(seed);
  const Cell goal = world.open_cell(seed * 31 + 1500);
  const double grid = world.dijkstra(start, traveller, limited ? 80 : 16)[world.index(goal)];
  const Plan plan =
      Planner(world.terrain(), {traveller}).plan({{centre_of(start)}, {centre_of(goal)}});
  RC_ASSERT(plan.route.has_value() || grid == infinity);
  if (!plan.route) return;
  RC_ASSERT(plan.route->total.cost <= grid * 1.0052);
  // Walk the line in small steps, with the reference's own heights.
  const std::vector<RoutePoint>& points = plan.route->points;
  RC_ASSERT(points.front().at == centre_of(start) && points.back().at == centre_of(goal));
  for (std::size_t i = 1; i < points.size(); ++i) {
    const GridPoint step = points[i].at - points[i - 1].at;
    for (int part = 0; part <= 50; ++part)
      RC_ASSERT(world.is_open(cell_at(points[i - 1].at + step * (part / 50.0))));
    const double rise = world.height_at(points[i].at) - world.height_at(points[i - 1].at);
    RC_ASSERT(!limited || !(std::abs(rise) > 0.1201 * std::hypot(step.col * world.col_metres,
                                                                 step.row * world.row_metres)));
  }
}

TEST(FreeRoute, LosesEveryLoopAndGainsNoBendElsewhere) {
  const Polyline curled{{2, 30},  {22, 30}, {22, 31}, {21, 31},   {21.3, 29},
                        {90, 29}, {90, 28}, {89, 28}, {89.3, 31}, {89.3, 55}};
  const Polyline line = without_loops(plane(0), {}, curled, {});
  EXPECT_TRUE(is_simple(line) && !is_simple(curled));
  EXPECT_TRUE(line.front() == curled.front() && line.back() == curled.back());
  EXPECT_TRUE(std::ranges::none_of(line, [](GridPoint at) { return at.col > 30 && at.col < 80; }));
}

RC_GTEST_PROP(Planner, GoesToTheCheapestOfSomeCells, (unsigned seed)) {
  const World world = World::random(seed, {40, 40}, 0.05, 1, 3);
  const Cell start = world.open_cell(seed);
  const std::vector goals{world.open_cell(seed + 401), world.open_cell(seed + 977)};
  RC_PRE(!std::ranges::contains(goals, start));
  const std::vector<double> costs = world.dijkstra(start, {}, 16);
  const double least = std::min(costs[world.index(goals[0])], costs[world.index(goals[1])]);
  const Plan plan =
      Planner(world.terrain(), {.neighbors = 16}).plan_to_nearest({centre_of(start)}, goals);
  RC_ASSERT(plan.route.has_value() == (least < infinity));
  if (!plan.route) return;
  const double cost = plan.route->total.cost;
  RC_ASSERT(std::abs(cost / least - 1) < 1e-4);
}

TEST(FreeRoute, IsStraightOnLevelGround) {
  for (const double degrees : {13.3, 22.5, 1.0, 44.0}) {
    const GridPoint start{3.3, 2.8};
    const GridPoint goal = start + GridPoint{std::cos(degrees * std::numbers::pi / 180),
                                             std::sin(degrees * std::numbers::pi / 180)} *
                                       75;
    const Route route = route_on(plane(0), start, goal);
    EXPECT_EQ(route.lines.front(), (Polyline{start, goal}));
    EXPECT_NEAR(route.total.length_m, 750, 0.01);
  }
}

TEST(FreeRoute, DoesNotClipABlockedCell) {
  const Terrain terrain =
      terrain_of({3, 3}, 10, [](int col, int row) { return col == 1 && row == 0 ? hole : 0; });
  const Route route = route_on(terrain, {0, 0}, {1, 1});
  EXPECT_GT(route.total.length_m, 10 * std::numbers::sqrt2);
  EXPECT_LT(route.total.length_m, 20.001);
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    for (int part = 0; part <= 1000; ++part) {
      const GridPoint at =
          route.points[i - 1].at + (route.points[i].at - route.points[i - 1].at) * (part / 1000.0);
      EXPECT_GT(std::max(std::abs(at.col - 1), std::abs(at.row)), 0.5009);
    }
  }
}

TEST(FreeRoute, SwitchesBackInAFewLongLegs) {
  for (const double limit : {0.10, 0.05}) {
    RouteOptions options{{{}, limit, limit}};
    const Route route = route_on(plane(0.3), {60, 5}, {60, 55}, options);
    EXPECT_LE(route.total.max_grade, limit + 1e-4);
    EXPECT_NEAR(route.total.length_m, 150 / limit, 0.02 * 150 / limit);
    EXPECT_GE(route.total.switchbacks, 1);
    EXPECT_LE(route.total.switchbacks, 0.5 / limit);
    options.neighbors = limit == 0.10 ? 16 : 80;
    const Plan on_grid = Planner(plane(0.3), options).plan({{{60, 5}}, {{60, 55}}});
    EXPECT_FALSE(on_grid.route.has_value());
    EXPECT_NE(on_grid.failure.reason.find("`max_grade`"), std::string::npos)
        << on_grid.failure.reason;
  }
}

TEST(FreeRoute, AStopARoundingErrorFromACentreIsOnIt) {
  const RouteOptions options{{{}, 0.03, 0.03}};
  const double exact = route_on(plane(0.3), {60, 25}, {60, 35}, options).total.cost;
  for (const double error : {-1e-9, 1e-9}) {
    EXPECT_NEAR(route_on(plane(0.3), {60 + error, 25 + error}, {60 - error, 35 + error}, options)
                    .total.cost,
                exact, 1e-6 * exact);
  }
}

TEST(FreeRoute, ClimbsASteepPlaneAtTheAnalyticGrade) {
  for (const auto& [model, grade] :
       {std::pair(CostModel::named("tobler"), 1 / 3.5),
        std::pair(CostModel::named("wheeled"), 0.12),
        std::pair(CostModel::named("wheeled").with_critical_grade(0.2), 0.2)}) {
    const Route route = route_on(plane(0.5), {60, 5}, {60, 55}, {{model}});
    EXPECT_NEAR(route.total.ascent_m / route.total.length_m, grade, 0.04 * grade) << model.name();
    EXPECT_NEAR(route.total.cost, 250 * model.pace(grade) / grade, 0.003 * route.total.cost)
        << model.name();
    EXPECT_LE(route.total.switchbacks, 8) << model.name();
  }
}

TEST(FreeRoute, ClimbAndDescentHaveTheirOwnLimits) {
  const RouteOptions options{{{}, 0.1, infinity}};
  const Plan plan = Planner(plane(0.2), options).plan({{{60, 5}}, {{60, 55}}, {{60, 5}}});
  const std::vector<RouteFigures> legs = plan.route.value().legs;
  EXPECT_NEAR(legs.at(0).length_m, 1000, 15);
  EXPECT_NEAR(legs.at(1).length_m, 500, 0.1);
}

TEST(Stops, OnABlockedCellAreRefusedOrSnapped) {
  const Terrain terrain = terrain_of({20, 20}, 30, [](int col, int) { return col < 3 ? hole : 0; });
  EXPECT_THROW(route_on(terrain, {0, 5}, {15, 5}), StopError);
  EXPECT_THROW(route_on(terrain, {0, 5}, {15, 5}, {.snap_m = 89}), StopError);
  const Route route = route_on(terrain, {0, 5}, {15, 5}, {.snap_m = 100});
  EXPECT_EQ(route.points.front().at, (GridPoint{3, 5}));
  EXPECT_NE(route.notes.at(0).find("moved 90.0 m"), std::string::npos);
}

TEST(Stops, OneThatNoLegJoinsMovesToItsCentre) {
  const Terrain terrain = terrain_of({9, 5}, 30, [](int col, int) { return col == 0 ? hole : 0; });
  const Route route = route_on(terrain, {0.5, 2}, {7, 2});  // On the hole's border.
  EXPECT_EQ(route.points.front().at, (GridPoint{1, 2}));
  EXPECT_EQ(route.notes.size(), 1U);
}

TEST(NoRoute, SaysHowNearItCameAndWhatIsInTheWay) {
  const auto reason = [](const Terrain& terrain) {
    return Planner(terrain).plan({{{2, 10}}, {{25, 10}}}).failure.reason;
  };
  const std::string cut =
      reason(terrain_of({30, 20}, 10, [](int col, int) { return col == 15 ? hole : 0; }));
  EXPECT_NE(cut.find("within 110 m of the goal, at 14,10"), std::string::npos) << cut;
  EXPECT_NE(cut.find("no height"), std::string::npos) << cut;
  const auto step = [](int col, int) { return col > 15 ? 100 : 0; };
  EXPECT_NE(reason(terrain_of({30, 20}, 10, step)).find("`max_slope`"), std::string::npos);
  const auto ridge = [](int col, int) { return 10 - std::abs(col - 15); };
  EXPECT_NE(reason(terrain_of({30, 20}, 10, ridge, {.max_elevation = 8})).find("`max_elevation`"),
            std::string::npos);
}

}  // namespace
}  // namespace switchback::test
