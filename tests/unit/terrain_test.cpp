#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "reference.h"
#include "switchback/route/planner.h"

namespace switchback::test {
namespace {

/// Gentle hills of any size, that counts what is read and fails east of a column.
class Endless final : public HeightSource {
 public:
  explicit Endless(GridSize size, int broken_from = std::numeric_limits<int>::max())
      : size_(size), broken_from_(broken_from) {}
  [[nodiscard]] GridSize size() const override { return size_; }
  void read(Window window, float* heights, std::ptrdiff_t stride) const override {
    if (window.end_col() > broken_from_) throw InputError("a broken block");
    cells_read += static_cast<std::int64_t>(window.cells());
    for_each_cell(window, [&](Cell cell) {
      heights[(cell.row - window.row) * stride + cell.col - window.col] =
          static_cast<float>((cell.col ^ cell.row) & 3);
    });
  }
  mutable std::atomic<std::int64_t> cells_read = 0;

 private:
  GridSize size_;
  int broken_from_;
};

Terrain terrain_from(std::shared_ptr<const HeightSource> source) {
  return Terrain(std::make_shared<const Elevation>(std::move(source),
                                                   std::make_shared<FlatGeography>(30, 30)));
}

double cost_between(const Terrain& terrain, GridPoint from, GridPoint to,
                    const RouteOptions& options = {}) {
  return Planner(terrain, options).plan({{from}, {to}}).route.value().total.cost;
}

TEST(Terrain, ReadsOnlyWhatASearchReaches) {
  const auto source = std::make_shared<Endless>(GridSize{90'000'000, 90'000'000});
  const double far_out = cost_between(terrain_from(source), {80'000'000, 80'000'000},
                                      {80'000'100, 80'000'040}, {.neighbors = 16});
  EXPECT_LE(source->cells_read, 4 * 256 * 256);
  EXPECT_NEAR(far_out,
              cost_between(terrain_from(source), {256, 256}, {356, 296}, {.neighbors = 16}), 1e-3);
}

TEST(Terrain, ABrokenBlockIsAnErrorOnlyWhereItIsUsed) {
  const Terrain terrain = terrain_from(std::make_shared<Endless>(GridSize{2000, 2000}, 512));
  EXPECT_GT(cost_between(terrain, {100, 10}, {100, 1900}), 0);
  EXPECT_THROW(cost_between(terrain, {100, 10}, {900, 10}), InputError);
}

TEST(Terrain, DropsHeightsAtTheMemoryLimitAndThenRefuses) {
  const auto source = std::make_shared<Endless>(GridSize{3000, 3000});
  const auto plan = [&] {
    return cost_between(terrain_from(source), {0, 0}, {2999, 1500}, {.neighbors = 4});
  };
  const double unlimited = plan();
  const std::int64_t read_once = source->cells_read.exchange(0);
  set_memory_limit(146 << 20);
  EXPECT_EQ(plan(), unlimited);
  EXPECT_GT(source->cells_read, read_once);
  set_memory_limit(120 << 20);
  EXPECT_THROW(plan(), ResourceError);
  set_memory_limit(available_memory());
}

TEST(Terrain, OnePlannerServesManyThreads) {
  const World world = World::random(2, {400, 300}, 0.01);
  const auto plan = [&](const Planner& planner, int i) {
    return planner
        .plan({{centre_of(world.open_cell(7919 * i + 900))},
               {centre_of(world.open_cell(104'729 * i + 60'000))}})
        .route.value()
        .total.cost;
  };
  const Planner shared(world.terrain());
  std::array<double, 6> costs{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(costs.size());
    for (int i = 0; i < 6; ++i) threads.emplace_back([&, i] { costs[i] = plan(shared, i); });
  }
  for (int i = 0; i < 6; ++i) EXPECT_EQ(costs[i], plan(Planner(world.terrain()), i));
}

TEST(Terrain, HornsSlopeIsOneSidedAtTheRimAndBesideHoles) {
  for (const double slope : {0.99, 1.01}) {
    Ground ground(terrain_of({40, 35}, 10, [slope](int col, int row) {
      return col == 9 && row == 9 ? hole : slope * (6 * col + 8 * row);
    }));
    for (const Cell cell :
         {Cell{0, 0}, Cell{39, 34}, Cell{20, 0}, Cell{10, 9}, Cell{8, 8}, Cell{31, 32}}) {
      EXPECT_NEAR(ground.slope(cell), slope, 1e-5);
      EXPECT_EQ(ground.obstacle(cell), slope > 1 ? Obstacle::cliff : Obstacle::none);
    }
  }
}

TEST(Terrain, LevelCellsAreThoseInAnyLevelBlockOfFiveByFive) {
  const GridSize size{75, 70};
  std::mt19937 generator(4);
  const std::vector<float> heights =
      heights_of(size, [&](int col, int) { return generator() % 25 == 0 ? 1 : col / 40; });
  std::vector<bool> level(heights.size());
  for_each_cell({0, 0, size.cols - 4, size.rows - 4}, [&](Cell corner) {
    std::set<float> seen;
    for_each_cell({corner.col, corner.row, 5, 5},
                  [&](Cell cell) { seen.insert(heights[size.window().index_of(cell)]); });
    if (seen.size() == 1)
      for_each_cell({corner.col, corner.row, 5, 5},
                    [&](Cell cell) { level[size.window().index_of(cell)] = true; });
  });
  Ground ground(Terrain(size, heights, 30, {.avoid_level = true}));
  for_each_cell(size.window(), [&](Cell cell) {
    ASSERT_EQ(ground.blocked(cell), level[size.window().index_of(cell)])
        << cell.col << "," << cell.row;
  });
}

TEST(Terrain, HeightsBesideHolesDropTheMissingCorners) {
  Ground ground(Terrain({2, 2}, {10, 20, hole, 40}, 100));
  EXPECT_DOUBLE_EQ(ground.height(GridPoint{0.5, 0.5}), 70.0 / 3);
  EXPECT_DOUBLE_EQ(ground.height(GridPoint{0.25, -0.4}), 12.5);
}

TEST(Terrain, WallsLeaveTheSharedTerrainAsItWas) {
  const Terrain open = terrain_of({9, 9}, 1, [](int, int) { return 0; });
  const Terrain walled = open.with_layer(std::make_shared<Walls>(CellSet{{4, 4}}));
  EXPECT_TRUE(Ground(walled).blocked({4, 4}));
  EXPECT_FALSE(Ground(open).blocked({4, 4}));
}

}  // namespace
}  // namespace switchback::test
