#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numbers>

#include "any_of.h"
#include "reference.h"
#include "switchback/analysis/matrix.h"
#include "switchback/analysis/surface.h"
#include "switchback/base/resources.h"

namespace switchback::test {
namespace {

/// Tobler's time on a plane: straight if the limits allow that, else by zigzags at the limit.
double time_on_plane(double run, double rise, const Traveller& traveller) {
  const double grade = std::clamp(rise / run, -traveller.max_descent, traveller.max_climb);
  return (grade == 0 ? run : rise / grade) * 0.6 * std::exp(3.5 * std::abs(grade + 0.05));
}

/// The least and the greatest share by which a surface on a plane of 60% exceeds that time.
std::pair<double, double> errors_on_plane(double bearing, const Traveller& traveller,
                                          Direction direction, std::optional<int> neighbors) {
  constexpr double cell_metres = 30;
  const auto height = [=](int col, int row) {
    return 2000 + 0.6 * cell_metres * (col * std::cos(bearing) + row * std::sin(bearing));
  };
  const Terrain terrain = terrain_of({81, 81}, cell_metres, height);
  const Cell source{40, 40};
  const CostValues surface =
      cost_surface(neighbors ? SearchSpace::free(terrain, traveller, *neighbors)
                             : SearchSpace::free(terrain, traveller),
                   {{"", {source}}}, {direction});
  std::pair errors(infinity, -infinity);
  for_each_cell(terrain.size().window(), [&](Cell cell) {
    const double run = cell_metres * grid_length(centre_of(cell - source));
    if (run < 10 * cell_metres) return;
    const double rise = height(cell.col, cell.row) - height(source.col, source.row);
    const double error =
        surface.at(cell) / time_on_plane(run, rise_sign(direction) * rise, traveller) - 1;
    errors = {std::min(errors.first, error), std::max(errors.second, error)};
  });
  return errors;
}

RC_GTEST_PROP(Fans, GiveTheClosedFormOnASteepPlane, ()) {
  const Traveller traveller{{}, any_of(2, 6) / 100.0, any_of(2, 6) / 100.0};
  const auto [lowest, highest] =
      errors_on_plane(any_of(0, 359) * std::numbers::pi / 180, traveller,
                      any_of(0, 1) == 0 ? Direction::from_seeds : Direction::toward_seeds, {});
  RC_ASSERT(lowest > -0.01);
  RC_ASSERT(highest < 0.1);
}

TEST(Fans, DoWhatMovesAloneCannot) {
  const Traveller traveller{{}, 0.02, 0.02};
  EXPECT_GT(errors_on_plane(0.1, traveller, Direction::from_seeds, 80).second, 0.2);
  EXPECT_LT(errors_on_plane(0.1, traveller, Direction::from_seeds, {}).second, 0.1);
}

RC_GTEST_PROP(Fans, LowerCostsAndCrossNoBarrierOnAnyNumberOfThreads, (unsigned seed)) {
  World world = World::random(seed, {75, 70}, 0.1 * (seed % 4), 1, 1 + seed % 3);
  if (seed % 5 == 0) world.mix_modes(seed, 4);
  const Traveller traveller{{}, 0.02, 0.03};
  const auto surface_on = [&](const SearchSpace& space, int threads) {
    return Resources{threads}.run(
        [&] { return cost_surface(space, {{"", {world.open_cell(seed)}}}); });
  };
  const SearchSpace space = SearchSpace::free(world.terrain(), traveller);
  const CostValues by_moves = surface_on(SearchSpace::free(world.terrain(), traveller, 32), 1);
  const CostValues alone = surface_on(space, 1);
  const CostValues shared = surface_on(space, 3);
  for_each_cell(world.size.window(), [&](Cell cell) {
    RC_ASSERT(std::isnan(alone.at(cell)) == std::isnan(by_moves.at(cell)));
    if (std::isnan(alone.at(cell))) return;
    RC_ASSERT(alone.at(cell) <= by_moves.at(cell) * 1.0001);
    RC_ASSERT(alone.at(cell) == shared.at(cell));
  });
}

TEST(Fans, LeadNearlyEveryCellBackToItsCheapestSource) {
  int cells = 0;
  int misled = 0;
  for (unsigned seed = 100; seed < 160; ++seed) {
    const World world = World::random(seed, {60, 40}, 0.05 * (seed % 2));
    const SearchSpace space = SearchSpace::free(world.terrain(), {{}, 0.02, 0.02});
    const std::vector<Source> sources{{"", {world.open_cell(seed + 1013)}},
                                      {"", {world.open_cell(seed + 2026)}}};
    const std::array own{cost_surface(space, {sources[0]}), cost_surface(space, {sources[1]})};
    const CostValues surface = cost_surface(space, sources);
    const auto nearest = nearest_source(space, sources, surface);
    for_each_cell(world.size.window(), [&](Cell cell) {
      const float number = nearest->at(cell);
      if (std::isnan(surface.at(cell))) return;
      ASSERT_TRUE(number == 1 || number == 2) << seed;
      ++cells;
      misled += static_cast<int>(own.at(number == 1 ? 0 : 1).at(cell) > 1.1 * surface.at(cell));
    });
  }
  EXPECT_LT(misled, cells / 100);
}

}  // namespace
}  // namespace switchback::test
