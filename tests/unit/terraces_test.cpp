#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "reference.h"

namespace switchback::test {
namespace {

template <class Height>
Elevation smoothed(GridSize size, Height height) {
  const auto rounded = [&](int col, int row) { return std::round(height(col, row)); };
  return {std::make_shared<const Elevation>(
              std::make_shared<HeightArray>(size, heights_of(size, rounded)),
              std::make_shared<FlatGeography>(1, 1)),
          1};
}

RC_GTEST_PROP(Terraces, NoHeightMovesByOverHalfAStepWhicheverWindowIsRead, ()) {
  const double scale = *rc::gen::inRange(1, 60);
  const GridSize size{*rc::gen::element(3, 70, 400), 40};
  const Elevation elevation = smoothed(size, [&](int col, int row) {
    return (col * 7 + row * 3) % 211 == 0 ? hole : 9 * std::sin(col / scale / 3) + row / scale;
  });
  const std::vector<float> stored = elevation.as_stored().read(size.window());
  const std::vector<float> heights = elevation.read(size.window());
  for (std::size_t i = 0; i < stored.size(); ++i)
    RC_ASSERT((std::isnan(stored[i]) ? std::isnan(heights[i])
                                     : std::abs(heights[i] - stored[i]) <= 0.5F));
  const Cell cell{*rc::gen::resize(100, rc::gen::inRange(0, size.cols)), 17};
  float alone = 0;
  elevation.source().read(window_of(cell), &alone, 1);
  RC_ASSERT(!(std::abs(alone - heights[size.window().index_of(cell)]) > 1e-6F));
}

TEST(Terraces, APlaneComesBackAsThatPlane) {
  const GridSize size{300, 200};
  for (const GridPoint slope : {GridPoint{0.05, 0}, {0.03, -0.04}, {0.2, 0.13}, {1, 0}, {3, 2}}) {
    const auto plane = [&](int col, int row) { return 0.01 + slope.col * col + slope.row * row; };
    const std::vector<float> heights = smoothed(size, plane).read(size.window());
    double worst = 0;
    for_each_cell(size.window().grown(-40), [&](Cell cell) {
      worst = std::max(worst,
                       std::abs(heights[size.window().index_of(cell)] - plane(cell.col, cell.row)));
    });
    EXPECT_LT(worst, 0.03) << slope.col << ", " << slope.row;
  }
}

}  // namespace
}  // namespace switchback::test
