#include <CLI/CLI.hpp>

#include "common/process.h"
#include "switchback/commands.h"

namespace switchback::app {
namespace {

using Run = int (*)(const Arguments&, const Setup&, const Control&);

/// Declares the commands. Parsing one sets `chosen`.
void add_commands(CLI::App& program, Arguments& a, Run& chosen) {
  const auto add = [&](const std::string& name, Run run, const std::string& help,
                       const std::string& example) -> CLI::App& {
    return *program.add_subcommand(name, help)
                ->callback([&chosen, run] { chosen = run; })
                ->footer("Example, on the sample DEM:\n  switchback " + name + " jacksboro.tif" +
                         example);
  };
  const std::string stops = " --from -84.39,36.70 --to -84.23,36.49";
  const std::string route_formats =
      ".geojson .gpx .kml .gpkg .shp .csv .czml .svg .png [GeoJSON on standard output]";

  CLI::App& route =
      add("route", run_route, "Plan the cheapest route", stops + " -o route.geojson -o route.png");
  add_stop_options(route, a.stops);
  add_option(route, "--pairs", "FILE", a.pairs,
             "Many routes: CSV of from_lon,from_lat,to_lon,to_lat; lines; or .scen");
  add_option(route, "--to-nearest", "FILE", a.to_nearest, "Go to the cheapest feature of a file");
  add_option(route, "--alternatives", "N", a.alternatives, "Up to N routes that really differ");
  add_option(route, "--search", "KIND", a.shared.search,
             "tiles, or the slower reference: cells [tiles]");
  add_option(route, "-o,--output", "FILE", a.outputs, route_formats);

  CLI::App& measure =
      add("measure", run_measure, "Price an existing line", " --track huts.csv --max-grade 20%");
  add_option(measure, "--track", "FILE", a.track,
             "A recorded or drawn line: GPX, GeoJSON, KML, CSV");
  add_option(measure, "-o,--output", "FILE", a.outputs, route_formats);

  CLI::App& surface =
      add("surface", run_surface, "The cost from sources to every cell",
          " --from -84.25,36.59 --isochrones 1h,2h -o cost.tif -o isochrones.geojson");
  add_option(surface, "--from", "P|FILE", a.sources,
             "A source, or a file of them; repeat it for more");
  surface.add_flag("--reverse", a.reverse, "The cost of travel to the sources");
  add_option(surface, "--max-cost", "COST", a.max_cost, "Stop there, such as 3h");
  add_option(surface, "--isochrones", "COSTS", a.isochrones,
             "Polygons for a vector output, such as 30min,1h,2h");
  add_option(surface, "--nearest", "FILE", a.nearest,
             "A .tif of each cell's cheapest source, numbered from 1");
  add_option(surface, "-o,--output", "FILE", a.outputs,
             ".tif; .geojson .gpkg .shp .kml for isochrones; .png");

  CLI::App& corridor = add("corridor", run_corridor, "The cost of the best route through each cell",
                           stops + " --within-pct 5 -o corridor.tif");
  add_option(corridor, "--from", "P", a.stops.from, "The start: longitude,latitude");
  add_option(corridor, "--to", "P", a.stops.to, "The goal");
  add_option(corridor, "--within-pct", "N", a.within_pct,
             "Keep only the ground within N% of the best");
  add_option(corridor, "-o,--output", "FILE", a.outputs,
             ".tif; .geojson .gpkg .shp .kml for polygons; .png");

  CLI::App& matrix = add("matrix", run_matrix, "The costs between all pairs of points",
                         " --points huts.csv -o matrix.csv");
  add_option(matrix, "--points", "FILE", a.stops.points, "CSV, GeoJSON, GPX, KML or GeoPackage");
  add_option(matrix, "--to-points", "FILE", a.to_points,
             "Destinations, if they differ from --points");
  add_option(matrix, "--routes", "FILE", a.routes, "Write the routes too");
  add_option(matrix, "-o,--output", "FILE", a.outputs, ".csv [standard output]");

  add("info", run_info, "Describe a DEM and suggest a route on it", "");
  for (CLI::App* command : program.get_subcommands({})) add_shared_options(*command, a.shared);
}

int run(int argc, char** argv, const Control& control) {
  CLI::App program("Plans routes across real terrain.", "switchback");
  Arguments a;
  Run chosen = nullptr;
  add_commands(program, a, chosen);
  program.require_subcommand(0, 1)->footer(
      "Start with: switchback info DEM\nExit status: 0 done, 1 no route, 2 unusable input, 3 "
      "anything else.");
  if (!parse_arguments(program, argc, argv)) return done;
  if (chosen == nullptr) {
    print_message(program.help());
    return bad_input;
  }
  a.words.assign(argv + 2, argv + argc);
  std::vector<Text> inputs{a.stops.points, a.pairs, a.to_nearest, a.track, a.to_points};
  inputs.insert(inputs.end(), a.sources.begin(), a.sources.end());
  return with_setup(a.shared, inputs,
                    [&](const Setup& setup) { return chosen(a, setup, control); });
}

}  // namespace
}  // namespace switchback::app

int main(int argc, char** argv) {
  return switchback::app::run_program("switchback", [=](const switchback::Control& control) {
    return switchback::app::run(argc, argv, control);
  });
}
