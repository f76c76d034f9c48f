#include <gtest/gtest.h>

#include <latch>
#include <map>
#include <thread>

#include "base/parallel.h"
#include "reference.h"
#include "switchback/switchback.h"

namespace switchback {
namespace {

const std::string data = SWITCHBACK_DATA;
const Options ends{{"from", "-84.39,36.70"}, {"to", "-84.23,36.49"}};

Study sample(const Options& options = {}) { return Study({{data + "/jacksboro.tif"}, options}); }

/// Level ground of 10 m cells, where x is 10 times the column and y -10 times the row.
class Plain final : public HeightSource {
 public:
  static Dem dem(int side, std::function<void()> on_read = [] {}) {
    const auto place = std::make_shared<const Georeference>(
        GridSize{side, side}, GeoTransform{-5, 10, 0, 5, 0, -10}, nullptr);
    const auto heights = std::make_shared<Plain>(side, std::move(on_read));
    return {Terrain(std::make_shared<const Elevation>(heights, place)), place};
  }

  Plain(int side, std::function<void()> on_read) : side_(side), on_read_(std::move(on_read)) {}
  [[nodiscard]] GridSize size() const override { return {side_, side_}; }
  void read(Window window, float* heights, std::ptrdiff_t stride) const override {
    on_read_();
    for (int row = 0; row < window.rows; ++row)
      std::fill_n(heights + row * stride, window.cols, 7.F);
  }

 private:
  int side_;
  std::function<void()> on_read_;
};

template <class Work>
Error error_of(const Work& work) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

TEST(Study, EveryCommandGivesItsResultInMemory) {
  const Study study(Plain::dem(101), {{"model", "distance"}});
  const Options across{{"from", "0,0"}, {"to", "300,-400"}};
  EXPECT_NEAR(study.route(across).plans.at(0).route.value().total.cost, 500, 1e-6);
  const CorridorResult corridor = study.corridor({{"from", "0,0"}, {"to", "400,0"}});
  EXPECT_NEAR(corridor.best.route.value().total.cost, 400, 1e-6);
  EXPECT_NEAR(corridor.corridor.costs.at({20, 20}), 400 * std::sqrt(2), 1e-3);

  const SurfaceResult surface =
      study.surface({{"from", "500,-500"}, {"from", "0,0"}, {"isochrones", "100m"}});
  EXPECT_NEAR(surface.costs.at({50, 80}), 300, 1e-3);
  EXPECT_EQ(study.nearest_source(surface)->at({3, 3}), 2);
  const std::vector<Polygon> rings = study.isochrones(surface).at(0).polygons;
  ASSERT_EQ(rings.size(), 2);
  const Polygon& round =
      std::ranges::max(rings, {}, [](const Polygon& one) { return one[0].size(); });
  for (const GridPoint point : round.at(0))
    EXPECT_NEAR(grid_length(point - GridPoint{50, 50}), 10, 0.2);
  EXPECT_EQ(study.info().heights.highest, 7);

  const CostMatrix matrix = sample().matrix({{"points", data + "/huts.csv"}}).matrix;
  const double measured =
      sample().measure({{"track", data + "/huts.csv"}}).plans.at(0).route.value().total.cost;
  EXPECT_LT(matrix.at(0, matrix.to.size() - 1), measured);
}

TEST(Study, TheDefaultsInTheTableAreTheOnesThatHold) {
  const auto cost = [](const Options& options) {
    return sample(options).route(ends).plans.at(0).route.value().total.cost;
  };
  const std::map<std::string, Options> needs{{"critical_grade", {{"model", "wheeled"}}},
                                             {"body_mass", {{"model", "pandolf"}}},
                                             {"load", {{"model", "pandolf"}}},
                                             {"cut_corners", {{"neighbors", "8"}}}};
  for (const OptionInfo& row : study_options()) {
    if (row.fallback.empty() || row.name == "off_trail") continue;
    const Options base = needs.contains(row.name) ? needs.at(row.name) : Options{};
    EXPECT_EQ(cost(Options(base).add(row.name, row.fallback)), cost(base)) << row.name;
  }
  const auto off_trail = std::ranges::find(study_options(), "off_trail", &OptionInfo::name);
  EXPECT_EQ(parse_factor(off_trail->fallback, ""), LayerFiles{}.off_trail);
}

TEST(Study, ErrorsCarryACodeAndTheirOption) {
  using enum ErrorCode;
  const std::vector<std::tuple<Options, Options, ErrorCode, std::string>> cases{
      {{{"max_grade", "8"}}, ends, bad_option, "max_grade"},
      {{{"max_grad", "8%"}}, ends, bad_option, "max_grad"},
      {{{"snap", "1m"}, {"snap", "2m"}}, ends, bad_option, "snap"},
      {{{"allow_sea", "yes please"}}, ends, bad_option, "allow_sea"},
      {{{"model", "sprinter"}}, ends, bad_option, "model"},
      {{{"clearance", "5m"}}, ends, bad_option, "clearance"},
      {{{"avoid", "missing.gpkg"}}, ends, bad_input, "avoid"},
      {{}, {{"points", "missing.csv"}}, bad_input, "points"},
      {{}, {{"from", "-84.39,36.70"}, {"to", "10,50"}}, stop_outside, "to"},
      {{{"max_elevation", "10"}}, ends, stop_blocked, "snap"},
  };
  for (const auto& one : cases) {
    const Error error = error_of([&] { return sample(std::get<0>(one)).route(std::get<1>(one)); });
    EXPECT_EQ(error.code(), std::get<2>(one)) << error.what();
    EXPECT_EQ(error.option(), std::get<3>(one)) << error.what();
    EXPECT_EQ(std::string(error.what()).find("--"), std::string::npos) << error.what();
  }
}

TEST(Study, AFrontEndSpellsOptionsItsOwnWayAndLeavesOtherTextAlone) {
  const Spelling loud([](const std::string& name) { return "<" + name + ">"; });
  EXPECT_EQ(loud("raise `max_grade` at `camp` or ` `snap`, `"),
            "raise <max_grade> at `camp` or ` <snap>, `");
  const Study study({{data + "/jacksboro.tif"}, {{"max_grade", "0.1%"}, {"neighbors", "8"}}}, loud);
  EXPECT_NE(study.route(ends).plans.at(0).failure.reason.find("raise <max_grade>"),
            std::string::npos);
}

TEST(Study, TwoStudiesDoNotShareAThreadLimit) {
  std::latch both_are_running(2);
  std::array<std::size_t, 2> seen{};
  const auto run = [&](int which, const std::string& threads) {
    const auto note = [&, which, waited = false]() mutable {
      if (std::exchange(waited, true)) return;
      both_are_running.arrive_and_wait();
      seen.at(which) = thread_count();
    };
    static_cast<void>(Study(Plain::dem(40, note), {{"threads", threads}}).info());
  };
  std::jthread(run, 0, "1"), std::jthread(run, 1, "3");
  EXPECT_EQ(seen, (std::array<std::size_t, 2>{1, 3}));
}

TEST(Study, TwoStudiesDoNotShareAMemoryBudget) {
  const Options coarse{{"model", "distance"}, {"neighbors", "4"}, {"memory", "150MB"}};
  const Options corner{{"from", "0,0"}};
  // Each surface takes over half of what such a budget leaves for results.
  const Study first(Plain::dem(2200), coarse);
  const SurfaceResult held = first.surface(corner);
  EXPECT_EQ(error_of([&] { return first.surface(corner); }).code(), ErrorCode::memory_limit);
  EXPECT_EQ(Study(Plain::dem(2200), coarse).surface(corner).costs.at({10, 0}), 100);
}

}  // namespace
}  // namespace switchback
