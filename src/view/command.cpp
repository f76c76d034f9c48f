// The viewer's options, and the settings that they make.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "study/job.h"
#include "switchback/layers/standards.h"
#include "switchback/places/saved_routes.h"
#include "switchback/route/stops.h"
#include "switchback/text/quantities.h"
#include "switchback/view/viewer.h"

namespace switchback::view {
namespace {

constexpr const char* usual_size = "1280x800";

OptionTable make_options() {
  using enum OptionKind;
  const auto listed = [](const auto& table) {
    return fmt::to_string(fmt::join(names_in(table), ", "));
  };
  OptionTable table = stop_options();
  table.push_back({"route", input, "FILE",
                   "A saved route to go on with, or a line to show; repeat it to compare", "",
                   true});
  table.push_back({"standard", input, "NAME|FILE", "Design a road or trail through the stops"});
  table.push_back({"output", output, "FILE", "Where Save writes", "route.geojson"});
  for (OptionInfo& row :
       OptionTable{{"surface", value, "KIND", listed(surfaces), "elevation"},

                   {"costs", input, "FILE", "A surface or corridor raster to drape"},
                   {"isochrones", value, "COSTS", "Lines from the start, such as 30min,1h,2h"},
                   {"exaggeration", value, "N", "Vertical scale", "1"},
                   {"camera", value, "VIEW", "top, or HEADING,PITCH[,DISTANCE] such as 30,40,5km"},
                   {"look_at", point, "P", "The point in the middle of the view"},
                   {"replay", value, "N|end", "Open on the replay of A*, after N cells"},
                   {"heuristic", value, "KIND", "For `replay`: " + listed(heuristics), "octile"},
                   {"ties", value, "RULE", "For `replay`: " + listed(tie_rules), "higher-g"},
                   {"size", value, "WxH", "In pixels", usual_size},
                   {"screenshot", output, "FILE.png", "Render one fully loaded frame and exit"},
                   {"no_panel", flag, "", "Start with the panel hidden"}}) {
    row.group = "View";
    table.push_back(std::move(row));
  }
  return table;
}

/// The width, or the height.
int side_from(const Options& options, bool is_width) {
  const std::string size = options.text("size").value_or(usual_size);
  const std::size_t by = std::min(size.find_first_of("xX"), size.size());
  return is_width ? parse_count(size.substr(0, by), "the width in `size`", 400, 8192)
                  : parse_count(size.substr(std::min(by + 1, size.size())), "the height in `size`",
                                200, 8192);
}

CameraSettings camera_from(const Options& options, const Study& study) {
  CameraSettings camera;
  if (const auto at = options.text("look_at"))
    camera.look_at = study.places().point(*at, "`look_at`");
  if (study.dem().is_board) camera.pitch_deg = 65;
  const std::optional<std::string> given = options.text("camera");
  if (!given) return camera;
  const std::string text = *given == "top" ? "0,90" : *given;
  const std::size_t last_comma = text.find(',', text.find(',') + 1);
  const auto angles = parse_point(text.substr(0, last_comma));
  if (!angles || std::abs(angles->x) > 360 || angles->y < 1 || angles->y > 90) {
    throw OptionError(
        fmt::format("`camera` is '{}'; give top, or a heading and a pitch from 1 to 90 in degrees, "
                    "and perhaps a distance: 30,40,5km",
                    text));
  }
  camera.heading_deg = angles->x;
  camera.pitch_deg = angles->y;
  if (last_comma != std::string::npos)
    camera.distance_m = parse_distance(text.substr(last_comma + 1), "the distance in `camera`");
  return camera;
}

void add_replay(const Options& options, ViewerSettings& settings) {
  constexpr int most_steps = std::numeric_limits<int>::max();
  if (const auto steps = options.text("replay")) {
    settings.replay_steps =
        *steps == "end" ? most_steps : parse_count(*steps, "`replay`", 0, most_steps);
  } else if (options.has("heuristic") || options.has("ties")) {
    throw OptionError("`heuristic` and `ties` have no effect without `replay`");
  }
  if (const auto name = options.text("heuristic"))
    settings.replay.heuristic = parse_choice(*name, "`heuristic`", heuristics);
  if (const auto name = options.text("ties"))
    settings.replay.ties = parse_choice(*name, "`ties`", tie_rules);
}

void add_drapes(const Options& options, ViewerSettings& settings) {
  const auto& dem = settings.study.dem().georeference;
  if (settings.study.imagery()) settings.surface = Surface::imagery;
  if (const auto name = options.text("surface"))
    settings.surface = parse_choice(*name, "`surface`", surfaces);
  if (settings.surface == Surface::imagery && !settings.study.imagery())
    throw OptionError("`surface` imagery needs `imagery` FILE");
  if (const auto path = options.text("costs")) settings.costs = open_cost_raster(*path, dem);
  if (const auto costs = options.text("isochrones"))
    settings.isochrones =
        parse_costs(*costs, settings.study.options().traveller.model.unit(), "`isochrones`");
}

ViewerSettings settings_from(const Job& job) {
  const Study& study = job.study;
  const Options& options = job.options;
  const Planner checked(study.terrain(), study.options());
  ViewerSettings settings(study);
  if (!job.inputs().empty())
    settings.title = std::filesystem::path(job.inputs().front()).filename();
  std::vector<std::string> notes;
  settings.route_files = options.all("route");
  // As points, a saved route would be a via at each vertex.
  if (const auto path = options.text("points"); path && !read_saved_routes(*path).empty()) {
    settings.route_files.insert(settings.route_files.begin(), *path);
  } else {
    settings.stops = study.stops(options, &notes);
  }
  job.say_notes(notes);
  settings.say_notes = [&job](const std::vector<std::string>& more) { job.say_notes(more); };
  if (options.has("to") && !options.has("from")) throw OptionError("`to` needs `from`");
  if (const auto standard = options.text("standard")) {
    concerning("standard", [&] { return load_standard(*standard); });
    settings.design = {{"standard", *standard}};
  }
  add_drapes(options, settings);
  settings.exaggeration = options.parsed("exaggeration", parse_factor).value_or(1);
  if (settings.exaggeration < 0.01 || settings.exaggeration > 1000)
    throw OptionError("`exaggeration` must be from 0.01 to 1000");
  settings.camera = camera_from(options, study);
  settings.show_panel = !options.is_on("no_panel");
  settings.save_path = options.text("output").value_or("");
  settings.inputs = job.inputs();
  add_replay(options, settings);
  return settings;
}

Outcome open_on(Display& display, const Job& job) {
  const Study& study = job.study;
  ViewerSettings settings = settings_from(job);
  job.say_notes(study.notes());
  if (!job.options.has("screenshot")) {
    // Save itself refuses to replace a route that it did not restore.
    for (const OutputFile& file : reserve_outputs(study, job.options.all("output")))
      check_format(file, study.georeference(), {Content::routes, Content::designs});
    show(display, std::move(settings), job.control);
    return {};
  }
  if (job.options.has("output")) {
    throw OptionError(
        "`output` is for Save in the window; with `screenshot`, write the route with "
        "'switchback route'");
  }
  std::vector<std::string> notes;
  std::vector<Stop> stops = settings.stops;
  place_stops(study.terrain(), stops, study.options().snap_m, notes);
  std::vector<OutputFile> files = job.reserve(job.options.all("screenshot"));
  if (files.front().extension() != ".png")
    throw InputError(files.front().path() + ": a screenshot is a .png");
  std::string failure = take_screenshot(display, std::move(settings), files.front(), job.control);
  job.commit(files);
  return {failure.empty(), std::move(failure)};
}

}  // namespace

Display::Display(const Options& options)
    : Display(side_from(options, true), side_from(options, false), options.has("screenshot")) {}

const Command& command() {
  static const Command viewer{
      "view",
      "Shows terrain and routes in 3D, plans routes as you click, and replays the search.",
      make_options(),
      {{"from", "-84.39,36.70"}, {"to", "-84.23,36.49"}},
      {},
      {"from", "to", "route", "standard", "max_grade", "screenshot"}};
  return viewer;
}

Outcome run_viewer(Display& display, const Study& study, const Options& options,
                   const Console& console, const Control& control) {
  Command on_display = command();
  on_display.run = [&display](const Job& job) { return open_on(display, job); };
  return run_command(on_display, study, options, console, control);
}

}  // namespace switchback::view
