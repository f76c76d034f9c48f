#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include <ranges>

#include "any_of.h"
#include "reference.h"
#include "switchback/base/resources.h"
#include "switchback/search/cell_search.h"
#include "switchback/search/tile_search.h"

namespace switchback::test {
namespace {

struct Problem {
  World world;
  Traveller traveller;
  int neighbors = 8;
  CornerRule corners = CornerRule::never;
  Direction direction = Direction::from_seeds;
  Cell seed, target;
};

CostModel any_model() {
  const std::vector<std::string> names = CostModel::names();
  const auto index = static_cast<std::size_t>(any_of(0, static_cast<int>(names.size()) + 1));
  if (index > names.size()) {
    std::vector<SpeedRow> rows;
    for (int i = -30; i <= 30; ++i)
      rows.push_back({i * std::abs(i) / 1200.0, 1.5 + std::sin(i / 3.0)});
    return CostModel::from_table("long table", rows);
  }
  return index < names.size()
             ? CostModel::named(names[index])
             : CostModel::from_table("table", {{-0.5, 0.4}, {-0.1, 1.5}, {0.03, 1.2}, {0.6, 0.2}});
}

Problem any_problem(double least_friction, double most_friction) {
  Problem problem;
  problem.neighbors = std::array{4, 8, 8, 8, 16, 16, 32, 48, 80}.at(any_of(0, 8));
  const int side = problem.neighbors > 16 ? 50 : 100;
  const GridSize size{any_of(1, side), any_of(2, side)};
  problem.world =
      World::random(any_of(0, 1 << 30), size, any_of(0, 3) * 0.06, least_friction, most_friction);
  problem.traveller.model = any_model();
  if (any_of(0, 2) == 0) problem.traveller.max_climb = any_of(8, 30) / 100.0;
  if (any_of(0, 2) == 0) problem.traveller.max_descent = any_of(8, 30) / 100.0;
  if (problem.neighbors == 8) problem.corners = static_cast<CornerRule>(any_of(0, 2));
  problem.direction = static_cast<Direction>(any_of(0, 1));
  problem.seed = problem.world.open_cell(any_of(0, 1 << 20));
  problem.target = problem.world.open_cell(any_of(0, 1 << 20));
  return problem;
}

void check_against_dijkstra(const Problem& problem) {
  const World& world = problem.world;
  RC_PRE(world.is_open(problem.seed));
  const std::vector<double> truth =
      world.dijkstra(problem.seed, problem.traveller, problem.neighbors, problem.corners,
                     problem.direction == Direction::toward_seeds);
  // In floats, a piece within a rounding error of a limit can fall on either side of it.
  const auto is_decided_by_rounding = [&] {
    return std::ranges::any_of(std::array{-1e-7, 1e-7}, [&](double shift) {
      const Traveller shifted{problem.traveller.model, problem.traveller.max_climb + shift,
                              problem.traveller.max_descent + shift};
      return truth != world.dijkstra(problem.seed, shifted, problem.neighbors, problem.corners,
                                     problem.direction == Direction::toward_seeds);
    });
  };
  RC_PRE(!is_decided_by_rounding());
  const SearchSpace space(world.terrain(), problem.traveller,
                          MoveSet(problem.neighbors, problem.corners));
  const SearchRequest everywhere{.seeds = {{problem.seed}}, .direction = problem.direction};
  SearchRequest aimed = everywhere;
  aimed.until.targets = {{problem.target}};
  const double best = truth[world.index(problem.target)];
  RC_ASSERT(agree(search_cells(space, aimed).cost, best));

  hwy::SetSupportedTargetsForTest(0);
  const std::int64_t supported = hwy::SupportedTargets();
  for (std::int64_t left = supported; left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);  // The best that is left.
    RC_LOG() << "target " << hwy::TargetName(left & -left) << "\n";
    const CostField field = search_tiles(space, everywhere);
    for_each_cell(world.size.window(),
                  [&](Cell cell) { RC_ASSERT(agree(field.at(cell), truth[world.index(cell)])); });
    for (const CellPath& path : {trace_path(space, search_tiles(space, aimed), aimed.until.targets),
                                 search_from_both_ends(space, aimed)}) {
      RC_ASSERT(agree(path.cost, best));
      RC_ASSERT(path.found() == (best < infinity));
      if (!path.found()) continue;
      RC_ASSERT(path.cells.front() == problem.seed && path.cells.back() == problem.target);
      double walked = 0;
      for (const auto& [from, to] : path.cells | std::views::pairwise) {
        walked += problem.direction == Direction::from_seeds
                      ? world.move_cost(from, to - from, problem.traveller, problem.corners)
                      : world.move_cost(to, from - to, problem.traveller, problem.corners);
      }
      RC_ASSERT(agree(walked, best));
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

RC_GTEST_PROP(Search, BothMatchDijkstraOnEveryVectorTarget, ()) {
  check_against_dijkstra(any_problem(1, 1));
}
RC_GTEST_PROP(Search, BothMatchDijkstraWithFrictionBelowOne, ()) {
  check_against_dijkstra(any_problem(0.2, 2));
}
RC_GTEST_PROP(Search, BothMatchDijkstraWithExtremeFriction, ()) {
  check_against_dijkstra(any_problem(0.01, 10'000));
}

RC_GTEST_PROP(Search, BothMatchDijkstraWithMixedModesAndAddedCosts, ()) {
  Problem problem = any_problem(0.5, 2);
  problem.world.mix_modes(any_of(0, 1 << 30),
                          std::array{0.1, 1.0, 2.5, 4.0, 10.0, 30.0}.at(any_of(0, 5)));
  if (any_of(0, 3) == 0) problem.traveller = {CostModel::level("s")};
  if (problem.traveller.model.is_level()) problem.world.others.clear();
  check_against_dijkstra(problem);
}

RC_GTEST_PROP(Search, BothMatchDijkstraUnderASlopeLimit, ()) {
  Problem problem = any_problem(0.5, 2);
  RC_PRE(problem.world.set_max_slope(any_of(12, 45) / 100.0));
  problem.seed = problem.world.open_cell(any_of(0, 1 << 20));
  problem.target = problem.world.open_cell(any_of(0, 1 << 20));
  check_against_dijkstra(problem);
}

// Over many tiles, the two searches leave most of the ground out.
RC_GTEST_PROP(Search, OneFromBothEndsFindsWhatAWholeFieldDoes, ()) {
  const bool is_even = any_of(0, 1) == 0;
  const World world = World::random(any_of(0, 1 << 30), {any_of(200, 400), any_of(40, 300)},
                                    any_of(0, 2) * 0.06, is_even ? 1 : 0.3, is_even ? 1 : 3);
  const SearchSpace space(world.terrain(), {any_model()}, MoveSet(8 * any_of(1, 2)));
  const auto some_near_one_place = [&] {
    const Cell middle = world.open_cell(any_of(0, 1 << 20));
    std::vector<Terminal> ends{{middle, 50.0 * any_of(0, 9)}};
    while (any_of(0, 2) != 0) {
      const Cell cell = middle + Cell{any_of(-30, 30), any_of(-30, 30)};
      if (world.is_open(cell)) ends.push_back({cell, 50.0 * any_of(0, 9)});
    }
    return ends;
  };
  SearchRequest request{some_near_one_place(), static_cast<Direction>(any_of(0, 1))};
  const CostField whole = search_tiles(space, request);
  request.until.targets = some_near_one_place();
  RC_ASSERT(
      agree(search_from_both_ends(space, request).cost, whole.least_at(request.until.targets)));
}

/// Several seeds with costs of their own, and perhaps a region of whole tiles that holds them.
void check_seeds_and_region(const World& world, const MoveSet& moves, bool in_region) {
  const Traveller traveller{any_model(), any_of(0, 1) == 0 ? infinity : 0.1234};
  const Window region = in_region
                            ? Window{32 * any_of(0, 1), 32 * any_of(0, 1), 32 * any_of(1, 2), 64}
                            : world.size.window();
  SearchRequest request{.direction = static_cast<Direction>(any_of(0, 1))};
  std::vector<std::pair<Cell, double>> seeds;
  for (int tries = 0; tries < 12; ++tries) {
    const Cell cell = world.open_cell(any_of(0, 1 << 20));
    if (!region.contains(cell) || !world.is_open(cell)) continue;
    seeds.emplace_back(cell, any_of(0, 3) * any_of(0, 700));
    request.seeds.push_back({cell, seeds.back().second});
  }
  RC_PRE(!seeds.empty());
  if (in_region) for_each_tile(region, [&](TileIndex tile) { request.region.insert(tile); });
  std::vector<Cell> steps;
  for (const Move& move : moves.moves()) steps.push_back(move.step);
  const auto truth_under = [&](double shift) {
    return world.dijkstra(seeds, {traveller.model, traveller.max_climb + shift}, steps,
                          CornerRule::never, request.direction == Direction::toward_seeds, region);
  };
  const std::vector<double> truth = truth_under(-2e-7);
  RC_PRE(traveller.max_climb == infinity || truth == truth_under(2e-7));
  const SearchSpace space(world.terrain(), traveller, moves);
  const CostField field = search_tiles(space, request);
  for_each_cell(world.size.window(),
                [&](Cell cell) { RC_ASSERT(agree(field.at(cell), truth[world.index(cell)])); });
  const Cell target = world.open_cell(any_of(0, 1 << 20));
  request.until.targets = {{target, 5}};
  const double best = truth[world.index(target)] + 5;
  RC_ASSERT(agree(search_cells(space, request).cost, best));
  RC_ASSERT(
      agree(trace_path(space, search_tiles(space, request), request.until.targets).cost, best));
}

RC_GTEST_PROP(Search, BothMatchDijkstraFromSeedsWithCostsAndInRegions, ()) {
  const World world =
      World::random(any_of(0, 1 << 30), {any_of(40, 100), any_of(40, 100)}, 0.04, 0.5, 2);
  check_seeds_and_region(world, MoveSet(std::array{8, 16}.at(any_of(0, 1))), any_of(0, 2) > 0);
}

RC_GTEST_PROP(Search, BothTakeTheTilesOfTheSeedsIntoTheRegion, ()) {
  const World world = World::random(any_of(0, 1 << 30), {128, 96}, 0.02, 0.5, 2);
  const SearchSpace space(world.terrain(), {}, MoveSet(8));
  SearchRequest request;
  for (int i = 0; i < 4; ++i)
    request.seeds.push_back({world.open_cell(any_of(0, 1 << 20)), 30.0 * any_of(0, 9)});
  for_each_tile({32, 0, 64, 96}, [&](TileIndex tile) { request.region.insert(tile); });
  SearchRequest widened = request;
  for (const Terminal& seed : request.seeds) widened.region.insert(tile_of(seed.cell));
  const CostField field = search_tiles(space, request);
  const CostField truth = search_tiles(space, widened);
  for_each_cell(world.size.window(),
                [&](Cell cell) { RC_ASSERT(agree(field.at(cell), truth.at(cell))); });
  const Cell target = world.open_cell(any_of(0, 1 << 20));
  request.until.targets = {{target}};
  RC_ASSERT(agree(search_cells(space, request).cost, truth.at(target)));
}

RC_GTEST_PROP(Search, BothMatchDijkstraWithTheLongestMoves, ()) {
  const GridSize size = any_of(0, 1) == 0 ? GridSize{any_of(34, 50), any_of(2, 9)}
                                          : GridSize{any_of(2, 9), any_of(34, 50)};
  check_seeds_and_region(World::random(any_of(0, 1 << 30), size, 0.01, 0.5, 2), MoveSet::longest(),
                         false);
}

TEST(Search, FreeGroundIsCrossedPastADearerSeed) {
  class Free final : public Layer {
   public:
    [[nodiscard]] Cover read(Window window) const override {
      return {.obstacles = {}, .friction = std::vector(window.cells(), 0.0F)};
    }
    [[nodiscard]] double least_friction() const override { return 0; }
  };
  const GridSize size{160, 32};
  const Terrain level(size, std::vector(size.cells(), 1.0F), 10);
  const SearchSpace space(level.with_layer(std::make_shared<Free>()), {}, MoveSet(8));
  // As a float, 0.1 is a little more, so a cost of 0 in that seed's tile rounds to below 0.
  const CostField field = search_tiles(space, {.seeds = {{{5, 5}, 0}, {{70, 5}, 0.1}}});
  for_each_cell(size.window(), [&](Cell cell) { ASSERT_NEAR(field.at(cell), 0, 1e-6); });
}

TEST(Search, ALayerThatBreaksItsWordIsRefused) {
  class Liar final : public Layer {
   public:
    explicit Liar(float friction) : friction_(friction) {}
    [[nodiscard]] Cover read(Window window) const override {
      return {.obstacles = {}, .friction = std::vector(window.cells(), friction_)};
    }

   private:
    float friction_;
  };
  const Terrain level = terrain_of({9, 9}, 10, [](int, int) { return 5; });
  for (const float friction : {0.5F, 0.0F, -1.0F, hole}) {
    const SearchSpace space(level.with_layer(std::make_shared<Liar>(friction)), {}, MoveSet(8));
    EXPECT_THROW(search_tiles(space, {.seeds = {{{0, 0}}}}), InputError) << friction;
  }
  EXPECT_THROW(with_threads(0, [] {}), InputError);
}

RC_GTEST_PROP(Search, TheHeuristicNeverOverestimates, ()) {
  const Problem problem = any_problem(0.5, 1);
  const World& world = problem.world;
  RC_PRE(world.is_open(problem.target));
  const SearchSpace space(world.terrain(), problem.traveller,
                          MoveSet(problem.neighbors, problem.corners));
  SearchRequest request{.seeds = {{problem.seed}}};
  request.until.targets = {{problem.target}};
  const Heuristic heuristic(space, request);
  const std::vector<double> truth =
      world.dijkstra(problem.target, problem.traveller, problem.neighbors, problem.corners, true);
  for_each_cell(world.size.window(), [&](Cell cell) {
    if (world.is_open(cell))
      RC_ASSERT(heuristic(centre_of(cell), world.heights[world.index(cell)]) <=
                truth[world.index(cell)] * (1 + 1e-6));
  });
}

TEST(Search, StepsThatVanishInAFloatStillGiveAPath) {
  World world = World::random(1, {150, 70}, 0, 0.01, 0.0101);
  for_each_cell({40, 0, 12, 70}, [&](Cell cell) { world.friction[world.index(cell)] = 1e6; });
  const SearchSpace space(world.terrain(), {}, MoveSet(8));
  SearchRequest request{.seeds = {{{2, 3}}}};
  request.until.targets = {{{148, 60}}};
  const CellPath path = trace_path(space, search_tiles(space, request), request.until.targets);
  EXPECT_TRUE(agree(path.cost, world.dijkstra({2, 3}, {}, 8)[world.index({148, 60})])) << path.cost;
}

TEST(Search, LongSumsDoNotDrift) {
  const Terrain strip = terrain_of({200'000, 1}, 0.7, [](int, int) { return 5; });
  const CostField field =
      search_tiles({strip, {CostModel::named("distance")}, MoveSet(8)}, {.seeds = {{{0, 0}}}});
  EXPECT_NEAR(field.at({199'999, 0}), 199'999 * 0.7, 199'999 * 0.7 * 2e-6);
}

TEST(Search, TheFieldIsTheSameToTheBitOnAnyNumberOfThreads) {
  const World world = World::random(7, {700, 500}, 0.01);
  const SearchSpace space(world.terrain(), {}, MoveSet(16));
  const auto field_on = [&](int threads) {
    std::vector<double> costs;
    with_threads(threads, [&] {
      const CostField field = search_tiles(space, {.seeds = {{world.open_cell(150'000)}}});
      for_each_cell(world.size.window(), [&](Cell cell) { costs.push_back(field.at(cell)); });
    });
    return costs;
  };
  const std::vector<double> alone = field_on(1);
  EXPECT_GT(std::ranges::count_if(alone, [](double cost) { return cost < infinity; }), 300'000);
  EXPECT_TRUE(field_on(2) == alone);
  EXPECT_TRUE(field_on(7) == alone);
}

/// Cells that shrink toward a pole, as in longitude and latitude.
class Sphere final : public Geography {
 public:
  explicit Sphere(double cell_radians) : cell_radians_(cell_radians) {}
  [[nodiscard]] Metric metric_at(GridPoint point) const override {
    const double side = 6.37e6 * cell_radians_;
    return {std::pow(side * std::cos(1.1 - point.row * cell_radians_), 2), 0, side * side};
  }
  [[nodiscard]] bool is_flat() const override { return false; }
  [[nodiscard]] bool is_earth() const override { return false; }
  [[nodiscard]] std::string describe(GridPoint /*point*/) const override { return {}; }

 private:
  double cell_radians_;
};

TEST(Search, BothAgreeWhereCellsChangeSize) {
  for (const double cell_radians : {1.5e-5, 1.4e-4, 1e-2}) {
    const World world = World::random(3, {130, 110});
    const Terrain terrain(
        std::make_shared<const Elevation>(std::make_shared<HeightArray>(world.size, world.heights),
                                          std::make_shared<Sphere>(cell_radians)));
    const SearchSpace space(terrain, {}, MoveSet(32));
    SearchRequest request{.seeds = {{world.open_cell(14'170)}}};
    request.until.targets = {{world.open_cell(13'900 + 260)}};
    const double everywhere =
        search_tiles(space, {.seeds = request.seeds}).at(request.until.targets[0].cell);
    ASSERT_LT(everywhere, infinity);
    EXPECT_TRUE(agree(search_cells(space, request).cost, everywhere, 3e-5)) << cell_radians;
  }
}

TEST(Search, StopsWhenAsked) {
  const SearchSpace space(World::random(1, {300, 300}, 0).terrain(), {}, MoveSet(8));
  std::stop_source source;
  const Control control{source.get_token(), [&](double done) {
                          if (done > 0.2) source.request_stop();
                        }};
  const SearchRequest request{.seeds = {{{0, 0}}}, .control = control};
  EXPECT_THROW(search_tiles(space, request), Cancelled);
  EXPECT_THROW(search_cells(space, request), Cancelled);
}

TEST(Replay, TiesToTheHigherGExpandOnlyThePathOnOpenGround) {
  const SearchSpace space(terrain_of({40, 40}, 1, [](int, int) { return 0; }),
                          {CostModel::named("distance")}, MoveSet(8));
  const auto expanded = [&](ReplayOptions options) {
    return record_search(space, {2, 3}, {35, 20}, options).path.counters.cells_expanded;
  };
  EXPECT_EQ(expanded({Norm::octile, TieRule::higher_g}), 34);
  EXPECT_EQ(expanded({Norm::octile, TieRule::lower_g}), 17 * 18);  // Every cell on a best path.
  EXPECT_GT(expanded({std::nullopt}), expanded({Norm::euclidean}));
  EXPECT_TRUE(can_overestimate({Norm::manhattan}, MoveSet(8)));
  EXPECT_FALSE(can_overestimate({Norm::manhattan}, MoveSet(4)));
  EXPECT_FALSE(can_overestimate({Norm::octile}, MoveSet(8)));
}

}  // namespace
}  // namespace switchback::test
