#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numbers>

#include "any_of.h"
#include "reference.h"
#include "switchback/search/heuristic.h"
#include "switchback/search/tile_search.h"

namespace switchback::test {
namespace {

RC_GTEST_PROP(Incline, FallsByNoMoreThanAnyMoveCosts, ()) {
  const World world =
      World::random(any_of(0, 1 << 30), {any_of(2, 40), any_of(2, 40)}, 0.03, 0.5, 1);
  const std::vector<std::string> models = CostModel::names();
  const Traveller traveller{
      CostModel::named(models.at(any_of(0, static_cast<int>(models.size()) - 1)))};
  const MoveSet moves(std::array{4, 8, 16, 32}.at(any_of(0, 3)));
  SearchRequest request{{{world.open_cell(any_of(0, 1 << 20))}},
                        static_cast<Direction>(any_of(0, 1))};
  request.until.targets = {{world.open_cell(any_of(0, 1 << 20))},
                           {world.open_cell(any_of(0, 1 << 20))}};
  request.until.targets.resize(any_of(1, 2));
  const Incline incline(SearchSpace(world.terrain(), traveller, moves), request);
  const auto at = [&](const Incline& one, Cell cell) {
    return one(centre_of(cell), world.heights[world.index(cell)]);
  };
  const double rounding = 1e-6 * incline.span() + 1e-9;
  for_each_cell(world.size.window(), [&](Cell cell) {
    if (!world.is_open(cell)) return;
    RC_ASSERT(std::abs(at(incline, cell) + at(incline.reversed(), cell) - incline.span()) <=
              rounding);
    for (const Move& move : moves.moves()) {
      const Cell next = cell + move.step;
      if (!world.is_open(next)) continue;
      const double cost = request.direction == Direction::from_seeds
                              ? world.move_cost(cell, move.step, traveller, CornerRule::never)
                              : world.move_cost(next, cell - next, traveller, CornerRule::never);
      RC_ASSERT(at(incline, cell) - at(incline, next) <= cost + rounding);
    }
  });
}

/// Cells of a kilometre, which grow narrower from row 300 on, as they do toward a pole.
class Narrowing : public Geography {
 public:
  static double width_at(double row) { return 1000 * std::clamp(1 - (row - 300) / 300, 0.02, 1.0); }
  [[nodiscard]] Metric metric_at(GridPoint point) const override {
    return {std::pow(width_at(point.row), 2), 0, 1e6};
  }
  [[nodiscard]] bool is_flat() const override { return false; }
  [[nodiscard]] bool is_earth() const override { return false; }
  [[nodiscard]] std::string describe(GridPoint /*point*/) const override { return {}; }
};

TEST(Incline, HoldsWhereCellsShrinkFarFromTheEnds) {
  const GridSize size{100, 700};
  const Terrain level(std::make_shared<const Elevation>(
      std::make_shared<HeightArray>(size, std::vector<float>(size.cells(), 5)),
      std::make_shared<Narrowing>()));
  const Traveller traveller{CostModel::level("m")};
  SearchRequest request{.seeds = {{{10, 20}}}};
  request.until.targets = {{{90, 20}}};
  const Incline incline(SearchSpace(level, traveller, MoveSet(16)), request);
  const double pace = traveller.model.pace(0);
  EXPECT_NEAR(incline({10, 20}, 5) - incline({90, 20}, 5), 80'000 * pace, 200 * pace);
  MetricReader metric(level.elevation());
  for_each_cell(size.window(), [&](Cell cell) {
    const double fall = incline(centre_of(cell), 5) - incline(centre_of(cell + Cell{1, 0}), 5);
    ASSERT_LE(std::abs(fall), metric.run(centre_of(cell), centre_of(cell + Cell{1, 0})) * pace)
        << cell.row;
  });
}

// Where a metre costs 1 and the incline takes off e, a search has covered the ellipse in which
// r - e x is under half of (1 - e) times the distance between the ends.
TEST(Incline, KeepsEachSearchWithinAnEllipse) {
  constexpr double e = 0.6;
  constexpr int distance = 1000;
  const GridSize size{1800, 900};
  std::vector<float> friction(size.cells(), 1);
  friction.front() = e;
  const Terrain level =
      terrain_of(size, 30, [](int, int) {
        return 5;
      }).with_layer(std::make_shared<ArrayLayer>(size, friction, std::vector<bool>(size.cells())));
  SearchRequest request{.seeds = {{{400, 450}}}};
  request.until.targets = {{{400 + distance, 450}}};
  const CellPath path = search_from_both_ends({level, {}, MoveSet(32)}, request);
  EXPECT_TRUE(agree(path.cost, distance * 30 * CostModel::named("tobler").pace(0)));
  // With a tile's side more all round, which it may reach into.
  const double major = (1 - e) * distance / 2 / (1 - e * e);
  const double minor = major * std::sqrt(1 - e * e);
  EXPECT_LT(path.counters.tiles_reached,
            2 * std::numbers::pi * (major + tile_side) * (minor + tile_side) / tile_cells);
}

}  // namespace
}  // namespace switchback::test
