#include <gtest/gtest.h>

#include <numbers>

#include "reference.h"
#include "switchback/cost/pricer.h"
#include "switchback/route/route.h"

namespace switchback::test {
namespace {

TEST(Models, MatchTheirCheckValues) {
  struct Row {
    const char* name;
    bool is_speed;
    std::array<double, 3> at;  // Grades of -0.2, 0 and 0.2.
  };
  for (const Row& row :
       std::initializer_list<Row>{{"tobler", true, {0.985926, 1.399095, 0.694770}},
                                  {"naismith", false, {0.320040, 0.72, 1.92}},
                                  {"irmischer-clarke", true, {0.992497, 1.096207, 0.816648}},
                                  {"minetti", false, {1.086720, 2.5, 7.877440}},
                                  {"herzog", false, {1.206126, 1.64, 8.062984}},
                                  {"llobera-sluckin", false, {1.051128, 2.635, 7.656248}},
                                  {"wheeled", false, {3.777778, 1, 3.777778}},
                                  {"distance", false, {1.019804, 1, 1.019804}}}) {
    for (int i = 0; i < 3; ++i) {
      const double pace = CostModel::named(row.name).pace(0.2 * (i - 1));
      EXPECT_NEAR(row.is_speed ? 1 / pace : pace, row.at[i], 1e-6) << row.name << " " << i;
    }
  }
  EXPECT_NEAR(1 / CostModel::named("campbell").pace(0), 1.144797, 1e-6);
}

TEST(Models, TheLaterOnesMatchTheirFormulas) {
  for (const double s : {-0.5, -0.2, -0.05, -0.01, 0.0, 0.03, 0.2, 0.5}) {
    const double percent = 100 * s;
    const double degrees = std::atan(s) * 180 / std::numbers::pi;
    const auto speed = [s](const char* name) { return 1 / CostModel::named(name).pace(s); };
    EXPECT_NEAR(3.6 * speed("marquez-perez"), 4.8 * std::exp(-5.3 * std::abs(0.7 * s + 0.03)),
                1e-9);
    EXPECT_NEAR(speed("irmischer-clarke-offpath"),
                0.11 + 0.67 * std::exp(-std::pow(percent + 2, 2) / 1800), 1e-9);
    EXPECT_NEAR(speed("campbell-2017"), 1.662 - 0.005191 * degrees - 0.001127 * degrees * degrees,
                1e-9);
    const double downhill =
        percent * 100 * 1.5 / 3.5 - 100 * std::pow(percent + 6, 2) / 80 + 25 - 2.25;
    const double watts =
        120 + 200 * 0.0625 + 100 * (1.5 * 2.25 + 0.35 * 1.5 * percent) - (s < 0 ? downhill : 0);
    EXPECT_NEAR(CostModel::named("pandolf").with_masses(80, 20).with_level_speed(1.5).pace(s),
                watts / 1.5, 1e-9);
  }
}

TEST(Models, ACyclistKeepsTheSamePowerUpToTwiceTheSpeed) {
  for (const double speed : {0.5, 1.67, 4.17, 8.0, 14.0}) {
    const CostModel bicycle = CostModel::named("bicycle").with_level_speed(speed);
    for (int i = -400; i <= 1000; ++i)
      EXPECT_TRUE(agree(bicycle.pace(i / 1000.0), bicycle_pace(i / 1000.0, speed), 2e-5))
          << speed << " " << i;
  }
}

TEST(Models, ArePositiveAtEveryGradeTheyAllow) {
  for (const std::string& name : CostModel::names()) {
    for (int i = -1570; i <= 1570; ++i)
      EXPECT_GT(CostModel::named(name).pace(std::tan(i / 1000.0)), 0) << name;
  }
  EXPECT_FALSE(CostModel::named("minetti").grades().contains(-0.46));
}

TEST(Models, NaismithJumpsJustPastItsEdge) {
  EXPECT_NEAR(CostModel::named("naismith").pace(-0.2125), 0.295, 1e-3);
  EXPECT_NEAR(CostModel::named("naismith").pace(-0.21252), 1.145, 1e-3);
}

TEST(Models, ALongTableIsLinearBetweenRowsHoweverTheyAreSpaced) {
  std::vector<SpeedRow> rows;
  for (int i = -40; i <= 40; ++i)
    rows.push_back({i * (2e-5 + std::pow(i / 20.0, 4) / 100), 1.0 + (i + 40) % 3});
  const CostModel table = CostModel::from_table("t", rows);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    for (const double share : {0.0, 0.3, 1.0}) {
      EXPECT_NEAR(1 / table.pace(std::lerp(rows[i - 1].grade, rows[i].grade, share)),
                  std::lerp(rows[i - 1].metres_per_second, rows[i].metres_per_second, share), 1e-9);
    }
  }
}

TEST(Models, ATableIsLinearInSpeedAndCanBeScaled) {
  const CostModel table = CostModel::from_table("t", {{0.2, 1}, {-0.2, 3}, {0, 2}});
  EXPECT_DOUBLE_EQ(table.pace(0.1), 1 / 1.5);
  EXPECT_FALSE(table.grades().contains(0.21));
  EXPECT_DOUBLE_EQ(table.with_level_speed(4).pace(0.1), 1 / 3.0);
  EXPECT_THROW(CostModel::from_table("t", {{0, 1}, {0, 2}}), InputError);
  EXPECT_THROW(static_cast<void>(CostModel::named("distance").with_level_speed(1)), InputError);
}

TEST(Moves, AreCountedAndCutAsTheRuleSays) {
  for (const int count : {4, 8, 16, 32, 48, 80}) EXPECT_EQ(MoveSet(count).size(), count);
  const MoveSet longest = MoveSet::longest();
  for (const Move& move : longest.moves()) {
    const int cuts =
        std::max(std::abs(move.step.col) - 1, 0) + std::max(std::abs(move.step.row) - 1, 0);
    EXPECT_EQ(std::ssize(move.parts), cuts + 1);
    EXPECT_EQ(std::ranges::count(longest.moves(), Cell{} - move.step, &Move::step), 1);
  }
  EXPECT_THROW(MoveSet(12), InputError);
  EXPECT_THROW(MoveSet(16, CornerRule::one), InputError);
}

TEST(LegRule, LegsBetweenCentresCostWhatTheReferenceSays) {
  const World world = World::random(5, {40, 40}, 0.02, 0.5, 4);
  Pricer pricer(world.terrain(), {});
  const MoveSet moves = MoveSet::longest();
  for_each_cell({16, 16, 6, 6}, [&](Cell cell) {
    for (const Move& move : moves.moves()) {
      const double truth = world.move_cost(cell, move.step, {}, CornerRule::never);
      EXPECT_TRUE(
          agree(pricer.leg_cost(centre_of(cell), centre_of(cell + move.step)), truth, 1e-9));
    }
  });
}

TEST(LegRule, RoundingMakesNoSlivers) {
  int pieces = 0;
  for_each_piece({0.0004, -0.0007}, {3.0006, 2.9995}, [&](const Piece&) { return ++pieces > 0; });
  EXPECT_EQ(pieces, 3);
}

TEST(LegRule, ALegMayNotTouchTheCornerOfABlockedCell) {
  Pricer pricer(
      terrain_of({5, 5}, 1, [](int col, int row) { return col == 2 && row == 1 ? hole : 0; }), {});
  EXPECT_EQ(pricer.leg_cost({1, 1}, {2, 2}), infinity);
  EXPECT_LT(pricer.leg_cost({1, 1.1}, {1.9, 2}), infinity);
}

TEST(LegRule, ARampTakesLongerUpThanDown) {
  const Terrain ramp = terrain_of({11, 3}, 10, [](int col, int) { return 2 * col; });
  EXPECT_NEAR(measure(ramp, {}, {{{0, 1}, {10, 1}}}).total.cost, 143.93, 0.005);
  EXPECT_NEAR(measure(ramp, {}, {{{10, 1}, {0, 1}}}).total.cost, 101.43, 0.005);
}

TEST(LegRule, WholeMetresThatHitALimitExactlyAreAllowed) {
  const Terrain ramp = terrain_of({9, 1}, 30, [](int col, int) { return 4000 + 3 * col; });
  EXPECT_LT(Pricer(ramp, {{}, 0.1}).leg_cost({0, 0}, {8, 0}), infinity);
  EXPECT_EQ(Pricer(ramp, {{}, 0.0999}).leg_cost({0, 0}, {8, 0}), infinity);
}

TEST(Measure, SaysWhereALineBreaksTheRule) {
  const Terrain terrain = terrain_of(
      {30, 3}, 10, [](int col, int) { return col == 20 ? hole : 3.0 * std::clamp(col - 5, 0, 4); });
  const Route route = measure(terrain, {{}, 0.2}, {{{0, 1}, {29, 1}}});
  ASSERT_EQ(route.violations.size(), 2U);
  EXPECT_EQ(route.violations[0].obstacle, Obstacle::none);
  EXPECT_DOUBLE_EQ(route.violations[0].distance_m, 50);
  EXPECT_DOUBLE_EQ(route.violations[0].length_m, 40);
  EXPECT_EQ(route.violations[1].obstacle, Obstacle::hole);
  EXPECT_DOUBLE_EQ(route.total.ascent_m, 12);
}

}  // namespace
}  // namespace switchback::test
