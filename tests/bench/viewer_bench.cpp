// Times the viewer at 1280 x 800, and prints JSON. Needs a display.
//
//     viewer_bench DEM

#include <fmt/format.h>

#include "view/frame_loop.h"

namespace switchback::view {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double orbit(FrameLoop& loop) {
  constexpr int frames = 90;
  const Clock::time_point start = Clock::now();
  for (int i = 0; i < frames; ++i) {
    loop.workspace().scene.camera.heading_deg += 360.0 / frames;
    loop.update();
    loop.draw();
  }
  return frames / seconds_since(start);
}

/// From moving the goal of a route about 300 cells long to the frame that shows the new route.
double drag(FrameLoop& loop, GridPoint middle) {
  Editor& editor = loop.workspace().editor;
  editor.add_stop(middle - GridPoint{120, 90});
  editor.add_stop(middle + GridPoint{120, 90});
  loop.settle({});
  loop.workspace().frame_routes();
  loop.settle({});
  std::vector<double> delays;
  for (int i = 1; i <= 15; ++i) {
    const Clock::time_point start = Clock::now();
    editor.move_stop(1, middle + GridPoint{120.0 - 2 * i, 90});
    loop.settle({});
    loop.draw();
    if (editor.plan().route) delays.push_back(seconds_since(start));
  }
  std::ranges::sort(delays);
  return delays.at(delays.size() / 2);
}

void measure_viewer(const std::string& path) {
  const Clock::time_point start = Clock::now();
  Display display(1280, 800, false);
  const Dem dem = open_dem({path});
  ViewerSettings settings(Study(dem, {{"snap", "1km"}}));
  FrameLoop loop(display, settings, {});
  loop.settle({});
  loop.draw();
  fmt::print(R"({{"first_frame_s": {:.3f}, )", seconds_since(start));
  fmt::print(R"("orbit_fps": {:.1f}, )", orbit(loop));
  fmt::print(R"("drag_s": {:.4f}, )", drag(loop, dem.terrain.size().centre()));
  fmt::print(R"("near_orbit_fps": {:.1f}}})"
             "\n",
             orbit(loop));
}

}  // namespace
}  // namespace switchback::view

int main(int argc, char** argv) try {
  switchback::view::measure_viewer(argc > 1 ? argv[1] : "");
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
