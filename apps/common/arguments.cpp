#include "common/arguments.h"

#include <CLI/CLI.hpp>

#include "common/process.h"
#include "switchback/base/error.h"
#include "switchback/cost/model.h"

namespace switchback::app {
namespace {

/// --classes and --factor belong to the --friction before them, or to the first if they lead.
void add_friction_options(CLI::App& command, std::vector<FrictionFile>& files,
                          const std::string& group) {
  const auto add = [&](const std::string& name, const std::string& value,
                       std::string FrictionFile::*member, const std::string& help) {
    const auto store = [&files, member, name](const std::string& text) {
      if (text.empty()) throw CLI::ValidationError(name, "needs a value");
      const bool starts_next =
          member == &FrictionFile::path && !files.empty() && !files.back().path.empty();
      if (files.empty() || starts_next) files.emplace_back();
      if (!(files.back().*member).empty())
        throw CLI::ValidationError(name, "given twice for one --friction file");
      files.back().*member = text;
    };
    command.add_option_function<std::string>(name, store, help)
        ->type_name(value)
        ->trigger_on_parse()
        ->group(group);
  };
  add("--friction", "FILE", &FrictionFile::path,
      "Cost multipliers or land cover; several multiply");
  add("--classes", "TABLE", &FrictionFile::classes,
      "For that --friction: a CSV of value,factor; or nlcd, worldcover");
  add("--factor", "N|NAME", &FrictionFile::factor,
      "For a vector --friction: one factor, or an attribute");
}

}  // namespace

void add_option(CLI::App& command, const std::string& names, const std::string& value, Text& text,
                const std::string& help, const std::string& group) {
  command
      .add_option_function<std::string>(
          names,
          [&text, names](const std::string& given) {
            if (given.empty()) throw CLI::ValidationError(names, "needs a value");
            text = given;
          },
          help)
      ->type_name(value)
      ->group(group);
}

void add_option(CLI::App& command, const std::string& names, const std::string& value,
                std::vector<std::string>& texts, const std::string& help,
                const std::string& group) {
  command.add_option(names, texts, help)->type_name(value)->allow_extra_args(false)->group(group);
}

void add_shared_options(CLI::App& command, SharedArguments& a) {
  std::string group = "Traveller";
  const auto option = [&](const std::string& name, const std::string& value, auto& target,
                          const std::string& help) {
    add_option(command, name, value, target, help, group);
  };
  command.add_option("DEM", a.dems, "Elevation files, read as one mosaic; or a Moving AI .map")
      ->required()
      ->type_name("");

  option(
      "--model", "NAME|FILE", a.model,
      CLI::detail::join(CostModel::names(), ", ") + ", or a CSV of grade_pct,speed_kmh [tobler]");
  option("--speed", "SPEED", a.speed, "Your speed on the level, such as 4km/h");
  option("--critical-grade", "GRADE", a.critical_grade, "For --model wheeled [12%]");
  option("--max-grade", "GRADE", a.max_grade, "Steepest climb or descent, such as 12% or 7deg");
  option("--max-climb", "GRADE", a.max_climb, "Steepest climb, where it differs");
  option("--max-descent", "GRADE", a.max_descent, "Steepest descent, where it differs");
  option("--neighbors", "N|any", a.neighbors, "4, 8, 16, 32, 48 or 80 moves, or any direction");
  option("--cut-corners", "RULE", a.cut_corners, "never, one or always, with 8 neighbors [never]");

  group = "Ground";
  option("--max-slope", "GRADE", a.max_slope,
         "Steeper cells are cliffs; 90deg turns it off [45deg]");
  command.add_flag("--allow-sea", a.allow_sea, "Open level ground at 0 m")->group(group);
  command.add_flag("--avoid-level", a.avoid_level, "Block level ground at any height, as lakes")
      ->group(group);
  option("--min-elevation", "HEIGHT", a.min_elevation, "Block lower ground");
  option("--max-elevation", "HEIGHT", a.max_elevation, "Block higher ground");
  option("--snap", "DISTANCE", a.snap, "Move a stop on a blocked cell this far at most");

  group = "Layers (FILE:NAME picks a layer; each can be repeated)";
  option("--avoid", "FILE", a.layers.avoid,
         "Polygons, lines, points or non-zero cells to keep out of");
  option("--clearance", "DISTANCE", a.clearance, "Keep this far from every --avoid");
  option("--within", "FILE", a.layers.within, "Stay inside these polygons or non-zero cells");
  add_friction_options(command, a.layers.friction, group);
  option("--trails", "FILE", a.layers.trails, "Lines to prefer");
  option("--off-trail", "FACTOR", a.off_trail, "The cost of all other ground [5/3]");
  option("--trails-open", "FILE", a.layers.opened_by_trails,
         "A layer whose closed areas trails may pass through");

  group = "Files and machine";
  option("--crs", "CRS|dem", a.crs, "The system that points are given in [longitude,latitude]");
  option("--dem-crs", "CRS|local", a.dem_crs, "Supply or correct the DEM's system");
  option("--z-unit", "m|ft|us-ft", a.z_unit, "Supply or correct the DEM's height unit");
  option("--threads", "N", a.threads, "Results do not depend on it [all cores]");
  option("--memory", "SIZE", a.memory, "Such as 2GB [most of what there is]");
  command
      .add_flag("--allow-network", a.allow_network,
                "Let local files, such as a VRT, name remote sources")
      ->group(group);
}

void add_stop_options(CLI::App& command, StopArguments& a) {
  add_option(command, "--from", "P", a.from, "The start: longitude,latitude");
  add_option(command, "--via", "P", a.vias, "A stop on the way; repeat it for more");
  add_option(command, "--to", "P", a.to, "The goal");
  add_option(command, "--points", "FILE", a.points,
             "The stops in order: CSV, GeoJSON, GPX, KML, GeoPackage");
  command.add_flag("--round-trip", a.round_trip, "Plan the way back to the start too");
}

bool parse_arguments(CLI::App& program, int argc, char** argv) {
  program.set_version_flag("--version", program.get_name() + " " SWITCHBACK_VERSION);
  try {
    program.parse(argc, argv);
    return true;
  } catch (const CLI::Success& asked) {
    std::ostringstream text;
    program.exit(asked, text);
    print_result(text.str());
    return false;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string text = error.what();
    throw InputError(text.substr(0, text.find(':')) +
                     " takes one value, and was given none or several");
  } catch (const CLI::ParseError& error) {
    const auto commands = program.get_subcommands();
    const std::string command =
        program.get_name() + (commands.empty() ? "" : " " + commands[0]->get_name());
    throw InputError(std::string(error.what()) + "; see '" + command + " --help'");
  }
}

}  // namespace switchback::app
