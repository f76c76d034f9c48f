#include "switchback/design/design.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "design/breaks.h"
#include "design/polish/band_matrix.h"
#include "design/polish/piece.h"

namespace switchback {
namespace {

const Standard road{.width_m = 4,
                    .cut_slope = 1,
                    .fill_slope = 1.5,
                    .reach_m = 15,
                    .max_cut_m = 3,
                    .max_fill_m = 3,
                    .min_radius_m = 12,
                    .max_climb = 0.1,
                    .max_descent = 0.1,
                    .vertical_curve_k = 1,
                    .cost_per_m = 30,
                    .cost_per_m3_cut = 8,
                    .cost_per_m3_fill = 6,
                    .cost_per_turn_deg = 10,
                    .cost_per_grade_change_pct = 20};
const Plane ten_metre_cells([](PlanePoint at) { return GridPoint{at.x / 10, -at.y / 10}; }, {},
                            500);

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  double operator()(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }

 private:
  std::mt19937 engine_;
};

/// A saddle, which bilinear heights follow exactly.
Terrain saddle() {
  std::vector<float> heights;
  for_each_cell({0, 0, 41, 41}, [&](Cell at) {
    heights.push_back(100 + 0.75F * at.col + (at.col - 20) * (at.row - 20) / 16.0F);
  });
  return {{41, 41}, heights, 10};
}

Profile random_profile(Dice& roll) {
  Profile profile{{0, 100, roll(-0.07, 0.07)}};
  for (int i = 0; i < 12; ++i) {
    const Knot last = profile.back();
    const double run = std::pow(10, roll(-0.3, 2.3));
    const double grade =
        roll(0, 1) < 0.4 ? last.grade : roll(-0.07, 0.07) * (roll(0, 1) < 0.3 ? 0.1 : 1);
    profile.push_back(
        {last.station_m + run, last.height_m + run * (last.grade + grade) / 2, grade});
  }
  return profile;
}

RC_GTEST_PROP(Breaks, LeaveNoRunTooLongAndTheProfileWhole, (unsigned seed, bool reverses)) {
  Dice roll(seed);
  const Profile smooth = random_profile(roll);
  const Breaks breaks = reverses ? Breaks{0, 40, 2, -0.03, 0.8} : Breaks{0.05, 40, 2, 0.02, 0.8};
  Profile profile = smooth;
  cut_in(breaks, profile);
  RC_ASSERT(std::abs(profile.back().height_m - smooth.back().height_m) < 1e-6);
  constexpr double step = 0.1;
  double run = 0;
  double rest = 0;
  Knot last = profile.front();
  for (int i = 1; i * step < smooth.back().station_m; ++i) {
    const Knot at = knot_at(profile, i * step);
    RC_ASSERT(std::abs(at.height_m - last.height_m - step * at.grade) < 0.01);
    RC_ASSERT(std::abs(at.height_m - knot_at(smooth, i * step).height_m) <
              1.3 * breaks.swing_m(0.07));
    RC_ASSERT(breaks.mean_grade(std::abs(at.grade)) < 0.07 + 1e-9);
    rest = std::abs(at.grade) <= breaks.above ? rest + step : 0;
    const bool is_broken = reverses ? at.grade * last.grade < 0 : rest >= breaks.length_m - step;
    run = is_broken ? 0 : run + (rest == 0 ? step : 0);
    RC_ASSERT(run <= breaks.spacing_m);
    last = at;
  }
}

RC_GTEST_PROP(BandMatrix, SolvesWhatItWasMultipliedBy, (unsigned seed)) {
  constexpr int width = 5;
  Dice roll(seed);
  const int size = static_cast<int>(roll(1, 30));
  BandMatrix<width> matrix(size);
  std::vector<double> wanted(size), product(size);
  for (double& value : wanted) value = roll(-1, 1);
  for (int row = 0; row < size; ++row) {
    for (int col = row; col < std::min(size, row + width); ++col) {
      matrix.at(row, col) = roll(-1, 1) + (col == row ? 2 * width : 0);
      product[row] += matrix.at(row, col) * wanted[col];
      if (col != row) product[col] += matrix.at(row, col) * wanted[row];
    }
  }
  matrix.solve(product);
  for (int i = 0; i < size; ++i) RC_ASSERT(std::abs(product[i] - wanted[i]) < 1e-12);
}

RC_GTEST_PROP(Polish, APiecesGradientIsThatOfItsCost, (unsigned seed)) {
  Dice roll(seed);
  Site site(saddle(), ten_metre_cells);
  const Rules rules(road, 10, 0);
  const PiecePricer pricer(site, rules, nullptr, 50);
  std::vector<Joint> joints;
  for (int i = 0; i < 5; ++i) {
    const PlanePoint at{100 + 50.0 * i, -200 + roll(-25, 25)};
    joints.push_back({{at, site.height(at) + roll(-3, 3), roll(3, 20)}});
  }
  joints[2].via = joints[2].bend.at;
  pricer.prepare(joints, 2);
  const auto cost_after = [&](int number, double move) {
    std::vector<Joint> moved = joints;
    Bend& bend = moved[number / numbers_per_bend].bend;
    *std::array{&bend.at.x, &bend.at.y, &bend.height_m,
                &bend.tangent_m}[number % numbers_per_bend] += move;
    PieceCost cost;
    pricer.price(moved, 2, cost);
    return cost;
  };
  const Dual::Slopes gradient = cost_after(0, 0).gradient;
  const double largest = std::max(std::ranges::max(gradient), -std::ranges::min(gradient));
  for (int number = 0; number < piece_numbers; ++number) {
    const double measured =
        (cost_after(number, 1e-6).value - cost_after(number, -1e-6).value) / 2e-6;
    RC_ASSERT(std::abs(gradient[number] - measured) < 1e-3 * largest);
  }
}

TEST(Plane, FollowsACurvedMappingBothWays) {
  const auto exact = [](PlanePoint at) {
    constexpr double radius = 6.4e6;
    return GridPoint{at.x / 30 / std::cos(0.8 + at.y / radius),
                     -at.y / 30 + at.x * at.x / radius / 60};
  };
  const Plane plane(exact, {2000, -1000}, 10'000);
  for (const PlanePoint at : {PlanePoint{11'000, 8000}, {-7000, -10'000}, {0, 0}}) {
    EXPECT_LT(grid_length(plane.to_grid(at) - exact(at)) * 30, 1e-3);
    EXPECT_LT(length(plane.to_plane(exact(at)) - at), 1e-3);
  }
}

TEST(Design, HasNoCornersAndCanBeStopped) {
  const Brief brief{road, ten_metre_cells, {{{{5, 32}}}, {{{33, 30}}}}};
  const std::vector<Design> designs = design(saddle(), brief).designs;
  ASSERT_EQ(designs.size(), 1U);
  const std::vector<Element>& elements = designs[0].alignment.elements;
  ASSERT_GT(elements.size(), 2U);
  for (std::size_t i = 1; i < elements.size(); ++i) {
    const Element& last = elements[i - 1];
    EXPECT_LT(length(elements[i].start - last.end()), 1e-5);
    EXPECT_LT(length(towards(elements[i].heading) - towards(last.heading_after(last.length_m))),
              1e-9);
    EXPECT_GE(elements[i].radius_m(), road.min_radius_m);
  }
  EXPECT_LT(length(elements.back().end() - PlanePoint{330, -300}), 1e-5);
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(design(saddle(), brief, {source.get_token()}), Cancelled);
}

}  // namespace
}  // namespace switchback
