// Needs a display; CTest runs it under Xvfb.

#include <gtest/gtest.h>

#include "reference.h"
#include "view/frame_loop.h"

namespace switchback::view {
namespace {

template <class Height>
ViewerSettings settings_for(GridSize size, double cell, double northing, Height height) {
  const auto place = std::make_shared<const Georeference>(
      size, GeoTransform{500'000, cell, 0, northing, 0, -cell}, nullptr);
  const Terrain terrain(std::make_shared<const Elevation>(
      std::make_shared<HeightArray>(size, test::heights_of(size, height)), place));
  ViewerSettings settings(Study(Dem{terrain, place}));
  settings.show_panel = false;
  return settings;
}

Color pixel_at(const osg::Image& image, const osg::Vec3d& at) {
  const unsigned char* rgb =
      image.data(static_cast<unsigned>(at.x()), image.t() - 1 - static_cast<unsigned>(at.y()));
  return {rgb[0], rgb[1], rgb[2]};
}

int difference(Color a, Color b) {
  return std::abs(a.red - b.red) + std::abs(a.green - b.green) + std::abs(a.blue - b.blue);
}

double hills(int col, int row) {
  return 500 + 90 * std::sin(col / 23.0) * std::cos(row / 31.0) +
         2.5 * std::sin(col * 1.3 + row * 0.7);
}

TEST(Viewer, ARouteIsVisibleAlongItsWholeLengthNearAndFar) {
  Display display(800, 600, true);
  ViewerSettings settings = settings_for({900, 700}, 30, 4e6, hills);
  settings.stops = {{{60, 80}}, {{820, 610}}};
  FrameLoop loop(display, settings, {});
  loop.settle({});
  GroundScene& scene = loop.workspace().scene;
  Editor& editor = loop.workspace().editor;
  const Route route = editor.plan().route.value();
  for (const auto& [distance, pitch, exaggeration] :
       std::initializer_list<std::array<double, 3>>{{150'000, 45, 1},
                                                    {50'000, 35, 1},
                                                    {50'000, 90, 10},
                                                    {6000, 40, 1},
                                                    {6000, 80, 4},
                                                    {250, 40, 1},
                                                    {250, 90, 4}}) {
    scene.set_exaggeration(exaggeration);
    scene.camera.target = scene.on_ground(route.points[route.points.size() / 2].at);
    scene.camera.distance = distance;
    scene.camera.pitch_deg = pitch;
    editor.clear_stops();
    loop.settle({});
    const osg::ref_ptr<osg::Image> bare = loop.capture();
    editor.undo();
    loop.settle({});
    const osg::ref_ptr<osg::Image> image = loop.capture();
    int seen = 0;
    for (int i = 0; i <= 20'000; ++i) {
      const GridPoint place = point_along(route, route.total.length_m * i / 20'000).at;
      const osg::Vec3d at = scene.camera.to_screen(scene.on_ground(place)).value_or(osg::Vec3d());
      const auto is_under_pin = [&](const Stop& stop) {
        const osg::Vec3d foot =
            scene.camera.to_screen(scene.on_ground(stop.point)).value_or(osg::Vec3d());
        return std::hypot(at.x() - foot.x(), at.y() - foot.y() + 15) < 22;
      };
      const bool is_under_card =
          (at.x() > 590 && (at.y() > 465 || at.y() < 80)) || (at.x() < 320 && at.y() > 565);
      if (at.x() < 1 || at.x() > 799 || at.y() < 1 || at.y() > 599 || is_under_card ||
          std::ranges::any_of(settings.stops, is_under_pin))
        continue;
      ++seen;
      ASSERT_GT(difference(pixel_at(*image, at), pixel_at(*bare, at)), 25)
          << "from " << distance << " m, at pixel " << at.x() << "," << at.y();
      // The ground under that pixel is the route's own place, so the line does not float.
      if (i % 50 == 0) {
        ASSERT_LT(grid_length(scene.frame.to_grid(scene.pick({at.x(), at.y()}).value()) - place),
                  0.05);
      }
    }
    EXPECT_GT(seen, 30) << distance;
    EXPECT_EQ(pixel_at(*image, {100, 500, 0}), pixel_at(*bare, {100, 500, 0}));
  }
}

TEST(Viewer, PatchesOfDifferentSizesLeaveNoCracks) {
  Display display(800, 600, true);
  FrameLoop loop(display, settings_for({2000, 2000}, 30, 4e6, hills), {});
  loop.settle({});
  GroundScene& scene = loop.workspace().scene;
  scene.set_exaggeration(3);
  for (const double heading : {0.0, 130.0, 250.0}) {
    scene.camera.target = scene.on_ground({1000, 1000});
    std::tie(scene.camera.distance, scene.camera.pitch_deg, scene.camera.heading_deg) =
        std::tuple(9000.0, 28.0, heading);
    loop.settle({});
    std::set<int> spans;
    for (const Patch* patch : scene.patches.visible()) spans.insert(patch->key.span);
    ASSERT_GT(spans.size(), 1U);
    const osg::ref_ptr<osg::Image> image = loop.capture();
    const Color sky{213, 221, 229};
    int cracks = 0;
    for_each_cell({0, 90, 580, 475}, [&](Cell at) {
      const Color color = pixel_at(*image, osg::Vec3d(at.col, at.row, 0));
      cracks += static_cast<int>(difference(color, sky) <= 3);
    });
    EXPECT_LE(cracks, 2) << heading;  // The rasteriser may drop a pixel where two meshes meet.
  }
}

TEST(Viewer, NothingShowsThroughAHole) {
  Display display(600, 400, true);
  // The plain behind a ridge lies in line with a hole in its near side.
  const auto ridge = [](int col, int row) {
    if (std::abs(col - 100) < 20 && std::abs(row - 160) < 8) return static_cast<double>(test::hole);
    return std::max(0.0, 900 - 30.0 * std::abs(row - 150));
  };
  FrameLoop loop(display, settings_for({200, 200}, 30, 4e6, ridge), {});
  loop.settle({});
  GroundScene& scene = loop.workspace().scene;
  scene.camera.target = scene.frame.to_scene({100, 160}, 600);
  std::tie(scene.camera.distance, scene.camera.pitch_deg) = std::pair(4000.0, 14.0);
  loop.settle({});
  EXPECT_LE(difference(pixel_at(*loop.capture(), {300, 200, 0}), {213, 221, 229}), 3);
}

TEST(Viewer, FramingKeepsTheStopsClearOfTheCards) {
  Display display(900, 600, true);
  ViewerSettings settings = settings_for({300, 300}, 30, 4e6, hills);
  settings.stops = {{{10, 140}}, {{150, 10}}, {{290, 290}}};
  FrameLoop loop(display, settings, {});
  loop.settle({});
  const GroundScene& scene = loop.workspace().scene;
  for (const Stop& stop : settings.stops) {
    const osg::Vec3d at = scene.camera.to_screen(scene.on_ground(stop.point)).value();
    EXPECT_TRUE(at.x() > 20 && at.x() < 900 - 200 && at.y() > 60 && at.y() < 600 - 55)
        << at.x() << "," << at.y();
  }
}

class CountedHills final : public HeightSource {
 public:
  explicit CountedHills(int side) : side_(side) {}

  [[nodiscard]] GridSize size() const override { return {side_, side_}; }
  void read(Window window, float* heights, std::ptrdiff_t stride) const override {
    cells_read += window.cells();
    for_each_cell(window, [&](Cell at) {
      heights[(at.row - window.row) * stride + at.col - window.col] =
          static_cast<float>(500 + std::abs(at.col % 512 - 256) + std::abs(at.row % 64 - 32));
    });
  }
  mutable std::atomic<std::size_t> cells_read = 0;

 private:
  int side_;
};

ViewerSettings settings_on(const std::shared_ptr<CountedHills>& source) {
  const auto place = std::make_shared<const Georeference>(
      source->size(), GeoTransform{0, 30, 0, 0, 0, -30}, nullptr);
  return ViewerSettings(
      Study(Dem{Terrain(std::make_shared<const Elevation>(source, place)), place}));
}

TEST(Viewer, ARouteOnAHugeDemReadsOnlyTheGroundNearIt) {
  Display display(900, 600, true);
  const auto source = std::make_shared<CountedHills>(50'000);
  ViewerSettings settings = settings_on(source);
  settings.stops = {{{31'000, 17'000}}, {{31'200, 17'150}}};
  FrameLoop loop(display, settings, {});
  loop.settle({});
  EXPECT_LT(source->cells_read, 20'000'000U);
  EXPECT_NEAR(loop.workspace().scene.on_ground({31'100, 17'100}).z(), 500 + 124 + 20, 4);
}

TEST(Viewer, TheSketchOfALargeDemBecomesItsTrueHeights) {
  Display display(900, 600, true);
  const auto source = std::make_shared<CountedHills>(5200);
  FrameLoop loop(display, settings_on(source), {});
  EXPECT_LT(source->cells_read, 1'000'000U);
  loop.settle({});
  for (const Patch* patch : loop.workspace().scene.patches.visible())
    EXPECT_TRUE(patch->unread.empty());
  for (const int col : {1024, 1280, 4096})
    EXPECT_NEAR(loop.workspace().scene.on_ground({1.0 * col, 2000}).z(),
                516 + std::abs(col % 512 - 256), 30);
}

// Float coordinates would be half a metre apart here, or two cells.
TEST(Viewer, FineCellsFarFromTheOriginDoNotJitter) {
  Display display(600, 400, true);
  ViewerSettings settings = settings_for(
      {30'000, 40}, 0.25, 5e6, [](int col, int) { return col == 29'950 ? test::hole : 2000; });
  FrameLoop loop(display, settings, {});
  loop.settle({});
  GroundScene& scene = loop.workspace().scene;
  for (int millimetres = 0; millimetres < 60; millimetres += 7) {
    scene.camera.target = scene.frame.to_scene({29'950 + millimetres / 250.0, 20}, 2000);
    std::tie(scene.camera.distance, scene.camera.pitch_deg) = std::pair(1.5, 90.0);
    loop.settle({});
    const osg::ref_ptr<osg::Image> image = loop.capture();
    int edge = 100;
    while (edge < 599 && difference(pixel_at(*image, osg::Vec3d(edge, 200, 0)),
                                    pixel_at(*image, {100, 200, 0})) < 20)
      ++edge;
    static const double first = edge;
    EXPECT_NEAR(edge, first - millimetres / 1000.0 / 1.5 * scene.camera.focal_pixels(), 1.01)
        << millimetres;
    EXPECT_NEAR(edge,
                scene.camera.to_screen(scene.frame.to_scene({29'949.5, 20}, 2000)).value().x(), 2);
  }
}

TEST(Viewer, ZoomingKeepsTheGroundUnderTheCursor) {
  MapCamera camera{
      .target = {10, 20, 30}, .distance = 500, .heading_deg = 40, .width = 800, .height = 600};
  const osg::Vec3d point = camera.eye() + camera.ray({620, 130}) * 700;
  camera.zoom(point, 0.5);
  EXPECT_NEAR(camera.to_screen(point).value().x(), 620, 1e-6);
  camera.pan(point, {100, 400});
  EXPECT_NEAR(camera.to_screen(point).value().y(), 400, 1e-6);
}

TEST(Viewer, ANewerRequestCancelsAnOlderOne) {
  LatestJob<int> job;
  std::atomic<bool> started = false;
  job.request([&](const Control& control) -> int {
    for (started = true;;) control.check();
  });
  while (!started) std::this_thread::yield();
  job.request([](const Control&) { return 2; });
  std::optional<LatestJob<int>::Outcome> outcome;
  while (!outcome) outcome = job.take();
  EXPECT_EQ(outcome->result, 2);
}

}  // namespace
}  // namespace switchback::view
