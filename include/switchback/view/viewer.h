#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "switchback/layers/overlays.h"
#include "switchback/search/cell_search.h"
#include "switchback/study/commands.h"

namespace switchback::view {

/// What the ground is coloured by.
enum class Surface : std::uint8_t { elevation, slope, blocked, contours, imagery };
inline constexpr Names<Surface, 5> surfaces{{{Surface::elevation, "elevation", "Elevation"},
                                             {Surface::slope, "slope", "Slope"},
                                             {Surface::blocked, "blocked", "Blocked ground"},
                                             {Surface::contours, "contours", "Contours"},
                                             {Surface::imagery, "imagery", "Imagery"}}};

struct CameraSettings {
  double heading_deg = 0;  ///< Clockwise from grid north.
  double pitch_deg = 42;   ///< 90 looks straight down.
  /// Both are fitted to the route unless set.
  std::optional<double> distance_m;
  std::optional<GridPoint> look_at;
};

/// What the viewer opens with.
struct ViewerSettings {
  explicit ViewerSettings(Study opened) : study(std::move(opened)) {}

  Study study;
  std::string title;
  std::vector<Stop> stops;
  /// Files of routes to show beside the one that is planned. If there are no stops and only one
  /// file, a route that Switchback saved gives the stops, and the options that the study was not
  /// given.
  std::vector<std::string> route_files;
  /// If it has a `standard`, the line through the stops is a design with these options.
  Options design;

  Surface surface = Surface::elevation;
  double exaggeration = 1;

  CostRaster costs;
  /// Costs from the start to draw lines at.
  std::vector<double> isochrones;
  CameraSettings camera;
  bool show_panel = true;
  /// If set, opens on the replay of A*, paused after this many cells.
  std::optional<std::int64_t> replay_steps;
  ReplayOptions replay;

  /// Where Save writes. If empty, it suggests a name and asks before replacing a file.
  std::string save_path;
  /// Gets what the user should know about `route_files`.
  std::function<void(const std::vector<std::string>& notes)> say_notes;
  /// Files that Save must never replace.
  std::vector<std::string> inputs;
};

/// A window, or a picture of that size off the screen. Throws ResourceError if there is no display.
class Display {
 public:
  Display(int width, int height, bool off_screen);
  /// As the options of command() ask.
  explicit Display(const Options& options);
  ~Display();

  struct Graphics;
  [[nodiscard]] Graphics& graphics() const { return *graphics_; }

 private:
  std::unique_ptr<Graphics> graphics_;
};

/// Runs until the user closes the window.
void show(Display& display, ViewerSettings settings, const Control& control = {});

/// Renders one fully loaded frame as a PNG. Returns why there is no route, if there is none.
std::string take_screenshot(Display& display, ViewerSettings settings, const OutputFile& file,
                            const Control& control = {});

/// The viewer's options and their help. It is run by run_viewer(), since it needs a display.
const Command& command();
/// Shows the study, or takes the screenshot that the options ask for.
Outcome run_viewer(Display& display, const Study& study, const Options& options,
                   const Console& console, const Control& control = {});

}  // namespace switchback::view
