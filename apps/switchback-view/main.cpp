#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "common/process.h"
#include "common/setup.h"
#include "switchback/view/viewer.h"

namespace switchback::app {
namespace {

struct Arguments {
  SharedArguments shared;
  StopArguments stops;
  std::vector<std::string> routes;
  Text output, imagery, costs, isochrones, surface, exaggeration, camera, look_at, size, screenshot;
  Text replay, heuristic, ties;
  bool no_panel = false;
};

void add_options(CLI::App& program, Arguments& a) {
  add_stop_options(program, a.stops);
  add_option(program, "--route", "FILE", a.routes,
             "A route or track to show; repeat it to compare");
  add_option(program, "-o,--output", "FILE", a.output, "Where Save writes [route.geojson]");
  const auto option = [&](const std::string& name, const std::string& value, Text& text,
                          const std::string& help) {
    add_option(program, name, value, text, help, "View");
  };
  option("--surface", "KIND", a.surface,
         "elevation, slope, blocked, contours or imagery [elevation]");
  option("--imagery", "FILE", a.imagery, "A georeferenced picture to drape");
  option("--costs", "FILE", a.costs, "A surface or corridor raster to drape");
  option("--isochrones", "COSTS", a.isochrones, "Lines from the start, such as 30min,1h,2h");
  option("--exaggeration", "N", a.exaggeration, "Vertical scale [1]");
  option("--camera", "VIEW", a.camera, "top, or HEADING,PITCH[,DISTANCE] such as 30,40,5km");
  option("--look-at", "P", a.look_at, "The point in the middle of the view");
  option("--replay", "N|end", a.replay, "Open on the replay of A*, after N cells");
  option("--heuristic", "KIND", a.heuristic,
         "For --replay: octile, euclidean, manhattan or none [octile]");
  option("--ties", "RULE", a.ties, "For --replay: higher-g, lower-g or newest [higher-g]");
  option("--size", "WxH", a.size, "In pixels [1280x800]");
  option("--screenshot", "FILE.png", a.screenshot, "Render one fully loaded frame and exit");
  program.add_flag("--no-panel", a.no_panel, "Start with the panel hidden")->group("View");
  add_shared_options(program, a.shared);
  program.footer(
      "Example, on the sample DEM:\n  switchback-view jacksboro.tif --from -84.39,36.70 --to "
      "-84.23,36.49");
}

view::CameraSettings camera_from(const Arguments& a, const Setup& setup) {
  view::CameraSettings camera;
  if (a.look_at) camera.look_at = setup.places->point(*a.look_at, "--look-at");
  if (setup.dem.is_board) camera.pitch_deg = 65;
  if (!a.camera) return camera;
  const std::vector<std::string> parts =
      CLI::detail::split(*a.camera == "top" ? "0,90" : *a.camera, ',');
  const auto angles = parts.size() == 2 || parts.size() == 3
                          ? parse_point(parts[0] + "," + parts[1])
                          : std::nullopt;
  if (!angles || std::abs(angles->x) > 360 || angles->y < 1 || angles->y > 90) {
    throw InputError(
        fmt::format("--camera is '{}'; give top, or a heading and a pitch from 1 to 90 in degrees, "
                    "and perhaps a distance: 30,40,5km",
                    *a.camera));
  }
  camera.heading_deg = angles->x;
  camera.pitch_deg = angles->y;
  if (parts.size() == 3) camera.distance_m = parse_distance(parts[2], "the distance in --camera");
  return camera;
}

void add_replay(const Arguments& a, view::ViewerSettings& settings) {
  if (!a.replay) {
    if (a.heuristic || a.ties)
      throw InputError("--heuristic and --ties have no effect without --replay");
    return;
  }
  constexpr int most_steps = std::numeric_limits<int>::max();
  settings.replay_steps =
      *a.replay == "end" ? most_steps : parse_count(*a.replay, "--replay", 0, most_steps);
  const std::size_t heuristic = parse_choice(a.heuristic.value_or("octile"), "--heuristic",
                                             {"euclidean", "octile", "manhattan", "none"});
  settings.replay.heuristic =
      heuristic == 3 ? std::nullopt : std::optional(static_cast<Norm>(heuristic));
  settings.replay.ties = static_cast<TieRule>(
      parse_choice(a.ties.value_or("higher-g"), "--ties", {"higher-g", "lower-g", "newest"}));
}

view::ViewerSettings settings_from(const Arguments& a, const Setup& setup) {
  const Planner checked(setup.terrain, setup.options);
  view::ViewerSettings settings(setup.dem, setup.terrain);
  settings.options = checked.options();
  settings.title = std::filesystem::path(a.shared.dems.front()).filename();
  settings.stops = setup.stops(a.stops);
  if (a.stops.to && !a.stops.from) throw InputError("--to needs --from");
  for (const std::string& path : a.routes) {
    for (Plan& plan : setup.measure_tracks(path)) {
      if (plan.name.empty()) plan.name = std::filesystem::path(path).filename();
      settings.routes.push_back(std::move(plan));
    }
  }
  settings.surface = static_cast<view::Surface>(
      parse_choice(a.surface.value_or(a.imagery ? "imagery" : "elevation"), "--surface",
                   {"elevation", "slope", "blocked", "contours", "imagery"}));
  if (settings.surface == view::Surface::imagery && !a.imagery)
    throw InputError("--surface imagery needs --imagery FILE");
  if (a.imagery) settings.imagery = open_imagery(*a.imagery, setup.dem.georeference);
  if (a.costs) settings.costs = open_cost_raster(*a.costs, setup.dem.georeference);
  if (a.isochrones)
    settings.isochrones =
        parse_costs(*a.isochrones, setup.options.traveller.model.unit(), "--isochrones");
  if (a.exaggeration) settings.exaggeration = parse_factor(*a.exaggeration, "--exaggeration");
  if (settings.exaggeration < 0.01 || settings.exaggeration > 1000)
    throw InputError("--exaggeration must be from 0.01 to 1000");
  settings.camera = camera_from(a, setup);
  settings.show_panel = !a.no_panel;
  settings.save_path = a.output.value_or("");
  settings.inputs = setup.inputs;
  add_replay(a, settings);
  return settings;
}

int open_viewer(const Arguments& a, const Setup& setup, view::Display& display,
                const Control& control) {
  view::ViewerSettings settings = settings_from(a, setup);
  print_notes(setup.notes);
  if (!a.screenshot) {
    if (a.output)
      check_format(setup.reserve({*a.output}).front(), setup.georeference(), {Content::routes});
    view::show(display, std::move(settings), control);
    return done;
  }
  if (a.output)
    throw InputError(
        "-o is for Save in the window; with --screenshot, write the route with 'switchback route'");
  std::vector<std::string> notes;
  std::vector<Stop> stops = settings.stops;
  place_stops(setup.terrain, stops, setup.options.snap_m, notes);
  std::vector<OutputFile> files = setup.reserve({*a.screenshot});
  check_format(files.front(), setup.georeference(), {Content::map});
  const std::string failure =
      view::take_screenshot(display, std::move(settings), files.front(), control);
  if (!failure.empty()) print_message(fmt::format("switchback-view: {}\n", failure));
  commit(files, control);
  return failure.empty() ? done : no_route;
}

int run(int argc, char** argv, const Control& control) {
  CLI::App program(
      "Shows terrain and routes in 3D, plans routes as you click, and replays the search.",
      "switchback-view");
  Arguments a;
  add_options(program, a);
  if (!parse_arguments(program, argc, argv)) return done;
  const std::string size = a.size.value_or("1280x800");
  const std::size_t by = size.find_first_of("xX");
  // Before the files, which shut the process off from the network: the display may be remote.
  view::Display display(parse_count(size.substr(0, by), "the width in --size", 400, 8192),
                        parse_count(by == std::string::npos ? "" : size.substr(by + 1),
                                    "the height in --size", 200, 8192),
                        a.screenshot.has_value());
  std::vector<Text> inputs{a.stops.points, a.imagery, a.costs};
  inputs.insert(inputs.end(), a.routes.begin(), a.routes.end());
  return with_setup(a.shared, inputs,
                    [&](const Setup& setup) { return open_viewer(a, setup, display, control); });
}

}  // namespace
}  // namespace switchback::app

int main(int argc, char** argv) {
  return switchback::app::run_program("switchback-view", [=](const switchback::Control& control) {
    return switchback::app::run(argc, argv, control);
  });
}
